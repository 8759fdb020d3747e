use std::time::Duration;

use godot::classes::Engine;
use godot::prelude::*;
use surefoot::net::{Reach, Settings};

use crate::placement::Across;
use crate::report::Outcome;

/// Declares the class, and how its properties fill the library's settings.
macro_rules! net_settings {
    ($($(#[doc = $help:literal])+ $name:ident: $type:ident [$($hint:tt)*] = $($field:ident).+, $form:ident;)+) => {
        /// The settings of a `SurefootNet`, read when a match starts. The defaults suit metres: in a game of pixels, raise
        /// `space_size`, `interest_radius` and `snap_distance`. The tick rate is the project's physics rate.
        #[derive(GodotClass)]
        #[class(init, tool, base = Resource)]
        pub(crate) struct SurefootNetSettings {
            $($(#[doc = $help])+ #[export($($hint)*)] #[init(val = $form::show(Settings::default().$($field).+))] $name: $type,)+
            /// The middle of the cube that holds every position, in the world's units: metres in 3D, and pixels in 2D.
            #[export]
            space_centre: Vector3,
            /// Sends every entity to every client, however far away.
            #[export]
            unlimited_reach: bool,
            /// In 3D, withholds the entities that walls hide from a player. It costs the server much time.
            #[export]
            pub(crate) line_of_sight: bool,
            /// For `line_of_sight`: how many metres a third-person camera gets from the head.
            #[export(range = (0.0, 20.0, 0.01))]
            pub(crate) sight_camera_distance: f32,
            /// For `line_of_sight`: what is within this many metres is sent through any wall.
            #[export(range = (0.0, 100.0, 0.01))]
            #[init(val = surefoot::SightSettings::default().hearing)]
            pub(crate) sight_hearing: f32,
        }

        impl SurefootNetSettings {
            pub(crate) fn settings(&self) -> Outcome<Settings> {
                let mut settings = Settings::default();
                $(settings.$($field).+ = $form::take(self.$name).map_err(|refusal| refusal.of(stringify!($name)))?;)+
                settings.space.centre = self.space_centre.across();
                settings.tick_rate = Engine::singleton().get_physics_ticks_per_second().try_into()?;
                if self.unlimited_reach {
                    settings.reach = Reach::Everything;
                }
                Ok(settings)
            }
        }
    };
}

net_settings! {
    /// Raise it when your steps give new results. The handshake compares it.
    simulation_revision: i64 [range = (0.0, 1000.0, or_greater)] = simulation_revision, Count;
    /// Ticks from one snapshot to the next. At 60 ticks a second, 3 gives 20 snapshots a second.
    ticks_per_snapshot: i64 [range = (1.0, 120.0)] = ticks_per_snapshot, Count;
    /// The side of the cube that holds every position, in the world's units: metres in 3D, and pixels in 2D.
    space_size: f32 [range = (1.0, 200000.0, 1.0)] = space.size, Real;
    /// The step between the positions that others are sent, in the world's units.
    space_resolution: f32 [range = (0.0001, 1.0, 0.0001, or_greater)] = space.resolution, Real;
    /// The largest velocity that others are sent, along an axis, in the world's units a second.
    max_speed: f32 [range = (1.0, 10000.0, 1.0, or_greater)] = space.max_speed, Real;
    /// The most entities at one time. A despawned one counts for 32 more snapshots.
    max_entities: i64 [range = (1.0, 65536.0)] = max_entities, Count;
    /// Seconds that a player waits for a missing input. Less brings corrections; more lets others see longer pauses.
    input_wait: f64 [range = (0.0, 0.5, 0.001)] = input_wait, Seconds;
    /// Seconds for which others go on moving when their snapshots stop.
    max_extrapolation: f64 [range = (0.0, 1.0, 0.001)] = max_extrapolation, Seconds;
    /// The largest message, in bytes. It also bounds a solid that the server adds in mid-match.
    max_message: i64 [range = (1024.0, 16777216.0)] = max_message, Count;
    /// Bytes a second of a client's messages.
    upload_budget: i64 [range = (1000.0, 1000000.0, or_greater)] = upload_budget, Count;
    /// The most bytes in a datagram, before the transport's own.
    max_datagram: i64 [range = (256.0, 1200.0)] = max_datagram, Count;
    /// Seconds of silence after which a peer is gone.
    timeout: f64 [range = (2.0, 120.0, 0.1)] = timeout, Seconds;
    /// The most clients at one time. UDP takes at most 1,024.
    max_clients: i64 [range = (1.0, 65536.0)] = max_clients, Count;
    /// How many clients are sent a snapshot without waiting for a turn.
    stagger_above: i64 [range = (1.0, 65536.0)] = stagger_above, Count;
    /// Bytes a second to each client.
    budget: i64 [range = (1000.0, 1000000.0, or_greater)] = budget, Count;
    /// The most seconds that a change waits for the budget.
    max_update_wait: f64 [range = (0.0, 60.0, 0.01)] = max_update_wait, Seconds;
    /// A client is sent the entities that are this near to its own, in the world's units.
    interest_radius: f32 [range = (1.0, 10000.0, 1.0, or_greater)] = interest_radius, Real;
    /// Seconds after which a client's interest is worked out anew.
    interest_refresh: f64 [range = (0.0, 10.0, 0.01)] = interest_refresh, Seconds;
    /// The most seconds that a shot is rewound by. 0 turns lag compensation off.
    max_rewind: f64 [range = (0.0, 1.0, 0.001)] = max_rewind, Seconds;
    /// The least by which others are shown late, in snapshots.
    interpolation_snapshots: f32 [range = (1.0, 8.0, 0.1)] = interpolation_snapshots, Real;
    /// Seconds that a correction takes to fade.
    smoothing: f64 [range = (0.0, 1.0, 0.001)] = smoothing, Seconds;
    /// A correction of more than this many of the world's units shows at once.
    snap_distance: f32 [range = (0.0, 1000.0, 0.01, or_greater)] = snap_distance, Real;
}

struct Count;
struct Real;
struct Seconds;

impl Count {
    fn show(value: impl TryInto<i64>) -> i64 {
        value.try_into().unwrap_or(i64::MAX)
    }

    fn take<T: TryFrom<i64>>(value: i64) -> Outcome<T> {
        T::try_from(value).map_err(|_| format!("{value} is out of range").into())
    }
}

impl Real {
    fn show(value: f32) -> f32 {
        value
    }

    fn take(value: f32) -> Outcome<f32> {
        Ok(value)
    }
}

impl Seconds {
    fn show(value: Duration) -> f64 {
        value.as_secs_f64()
    }

    /// In whole microseconds, so that 0.1 is what a Rust end calls 100 ms.
    fn take(value: f64) -> Outcome<Duration> {
        Duration::try_from_secs_f64(value)?;
        Ok(Duration::from_micros((value * 1e6).round() as u64))
    }
}
