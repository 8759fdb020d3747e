//! Controllers that scripts write. Each collides through a kinematic one.

use godot::prelude::*;
use surefoot::collide::{Body, Body2d, Queries, Queries2d};
use surefoot::motion::{
    Character, Character2d, Controller, Controller2d, Drive, Drive2d, Events, Events2d, Fingerprint, Kinematic,
    Kinematic2d, Look,
};

use crate::characters::{read_slot, write_slot};
use crate::loan::{Lendable, Loan};
use crate::placement::{Across, found, matrix};
use crate::report::{Outcome, Refusal, call_script, logged, refuse};
use crate::rules::fingerprint_of_script;

/// How many numbers a controller can remember.
const SLOTS: usize = 12;
/// The radius of the ball that stands for a ray, in metres.
const PROBE: f32 = 0.01;
const NO_TICK: &str = "`_activate` is outside any tick: it has no command, and cannot move or probe";

pub(super) struct Scripted<K> {
    /// An id, as a controller must be fit for any thread. The add-on uses only the main one.
    script: InstanceId,
    exported: Fingerprint,
    kinematic: K,
}

impl<K> Scripted<K> {
    pub(super) fn new(script: Gd<Object>, kinematic: K) -> Outcome<Self> {
        // The editor runs no script that is not a tool, and so cannot tell.
        if !script.has_method("_drive") && !crate::report::is_editing() {
            return refuse("it needs a script with `_drive`");
        }
        Ok(Self { script: script.instance_id(), exported: fingerprint_of_script(&script), kinematic })
    }
}

macro_rules! scripted {
    (
        $class:ident, $lent:ident, $controller:ident, $kinematic:ident, $character:ident, $drive:ident, $events:ident,
        $body:ident, $vector:ident, { $($methods:tt)* }
    ) => {
        /// What a scripted controller moves its character with. It works only during the call that it was given to.
        #[derive(GodotClass)]
        #[class(no_init)]
        pub(crate) struct $class {
            /// Setting it is a teleport, through anything.
            #[var(get, set)]
            position: PhantomVar<$vector>,
            /// In units a second.
            #[var(get, set)]
            velocity: PhantomVar<$vector>,
            loan: Loan<Self>,
        }

        pub(crate) struct $lent<'a> {
            character: &'a mut $character,
            /// `_activate` has none.
            tick: Option<$drive<'a>>,
            kinematic: &'a $kinematic,
            events: Option<$events>,
        }

        impl $lent<'_> {
            fn advance(&mut self) {
                match (&self.events, &self.tick) {
                    (Some(_), _) => Refusal::from("a controller moves its character at most once in a tick").log(),
                    (None, Some(tick)) => {
                        // A freeze has emptied the command already, and must not stop what the script made of that.
                        let frozen = std::mem::take(&mut self.character.frozen);
                        self.events = Some(self.kinematic.drive(self.character, tick));
                        self.character.frozen = frozen;
                    }
                    (None, None) => Refusal::from(NO_TICK).log(),
                }
            }
        }

        impl $class {
            fn in_tick<R: Default>(&self, work: impl FnOnce(&$drive, &$kinematic) -> R) -> R {
                self.loan.with(|lent| {
                    let tick = logged(lent.tick.as_ref().ok_or(NO_TICK.into()));
                    tick.map(|tick| work(tick, lent.kinematic)).unwrap_or_default()
                })
            }
        }

        impl Scripted<$kinematic> {
            fn call(&self, method: &str, character: &mut $character, tick: Option<$drive>) -> Option<$events> {
                let mut lent = $lent { character, tick, kinematic: &self.kinematic, events: None };
                let script = Gd::try_from_instance_id(self.script).ok()?;
                Loan::during(&mut lent, |loan| {
                    let drive = $class { position: PhantomVar::default(), velocity: PhantomVar::default(), loan };
                    call_script(&script, method, vslice![Gd::from_object(drive)])
                });
                lent.events
            }
        }

        impl Lendable for $class {
            type Borrowed<'a> = $lent<'a>;

            const EXPIRED: &str = concat!("a ", stringify!($class), " works only during the call that it was given to");
        }

        impl $controller for Scripted<$kinematic> {
            fn tick_rate(&self) -> u32 {
                self.kinematic.tick_rate()
            }

            fn drive(&self, character: &mut $character, tick: &$drive) -> $events {
                self.call("_drive", character, Some(*tick)).unwrap_or_default()
            }

            fn activate(&self, character: &mut $character) {
                self.call("_activate", character, None);
            }

            fn body(&self, character: &$character) -> Option<$body> {
                self.kinematic.body(character)
            }

            fn fingerprint(&self) -> Fingerprint {
                self.kinematic.fingerprint().with("script", &self.exported)
            }
        }

        #[godot_api]
        impl $class {
            #[func]
            fn get_position(&self) -> $vector {
                self.loan.with(|lent| lent.character.position.across())
            }

            #[func]
            fn set_position(&self, position: $vector) {
                if !position.is_finite() {
                    return Refusal::from("a controller put its character somewhere that is not finite").log();
                }
                self.loan.with(|lent| lent.character.teleport(position.across()));
            }

            #[func]
            fn get_velocity(&self) -> $vector {
                self.loan.with(|lent| lent.character.velocity.across())
            }

            #[func]
            fn set_velocity(&self, velocity: $vector) {
                self.loan.with(|lent| lent.character.velocity = velocity.across());
            }

            /// The length of the tick, in seconds.
            #[func]
            fn get_delta(&self) -> f32 {
                self.in_tick(|tick, _| tick.dt)
            }

            /// The command's movement: right and forward in 3D, right and down in 2D.
            #[func]
            fn get_movement(&self) -> Vector2 {
                self.in_tick(|tick, _| tick.intent.movement.across())
            }

            /// Whether any of these buttons is down.
            #[func]
            fn is_held(&self, buttons: i64) -> bool {
                self.in_tick(|tick, _| tick.intent.held.intersects(crate::names::buttons(buttons)))
            }

            /// Whether any of these buttons went down on this tick.
            #[func]
            fn is_pressed(&self, buttons: i64) -> bool {
                self.in_tick(|tick, _| tick.intent.pressed.intersects(crate::names::buttons(buttons)))
            }

            /// Whether any of these buttons came up on this tick.
            #[func]
            fn is_released(&self, buttons: i64) -> bool {
                self.in_tick(|tick, _| tick.intent.released.intersects(crate::names::buttons(buttons)))
            }

            /// Whether the character stands on anything.
            #[func]
            fn is_on_floor(&self) -> bool {
                self.loan.with(|lent| lent.character.is_grounded())
            }

            /// One of the 12 numbers that the character keeps for its controller. They start at 0.
            #[func]
            fn get_data(&self, slot: i64) -> f32 {
                self.loan.with(|lent| read_slot::<SLOTS>(lent.character.data(), slot))
            }

            /// Remembers a number. It is replicated and replayed with the character.
            #[func]
            fn set_data(&self, slot: i64, value: f32) {
                self.loan.with(|lent| lent.character.set_data(&write_slot::<SLOTS>(lent.character.data(), slot, value)));
            }

            $($methods)*
        }
    };
}

scripted!(SurefootDrive3D, Lent3d, Controller, Kinematic, Character, Drive, Events, Body, Vector3, {
    /// Where the command asks to go, on the level.
    #[func]
    fn get_direction(&self) -> Vector3 {
        self.in_tick(|tick, _| tick.intent.direction().across())
    }

    /// The player's view, whose -Z is forward. It includes the pitch.
    #[func]
    fn get_look(&self) -> Basis {
        matrix(self.look().rotation()).across()
    }

    /// The unit vector that the view faces along, on the level.
    #[func]
    fn get_forward(&self) -> Vector3 {
        self.look().forward_flat().across()
    }

    /// The view's yaw, in degrees to the left of -Z.
    #[func]
    fn get_yaw(&self) -> f32 {
        self.look().yaw()
    }

    /// The first solid on a line in this tick: its `position`, `normal`, `surface` and `fraction`, or nothing.
    #[func]
    fn probe(&self, from: Vector3, motion: Vector3) -> VarDictionary {
        let hit = self.in_tick(|tick, kinematic| {
            let ball = Body::sphere(PROBE).and_then(|ball| ball.with_offset([0.0, -PROBE, 0.0])).ok()?;
            let layers = kinematic.settings().layers;
            Queries::sweep(tick.world, &ball, from.across(), motion.across(), layers)
        });
        hit.map(|hit| found(hit.point, hit.normal, hit.surface, hit.fraction)).unwrap_or_default()
    }

    /// Turns the body to this yaw, in degrees, in place of the way that it looks.
    #[func]
    fn face(&self, yaw: f32) {
        self.loan.with(|lent| lent.character.set_facing(Some(yaw)));
    }

    /// Has `move` start with a jump at this speed, if the character is on the ground.
    #[func]
    fn jump(&self, speed: f32) {
        self.loan.with(|lent| _ = lent.kinematic.jump(lent.character, speed));
    }

    /// Moves at this level velocity, with the settings' gravity, steps and slopes, and with platforms and triggers.
    #[func(rename = move)]
    fn advance(&self, velocity: Vector3) {
        self.loan.with(|lent| {
            lent.kinematic.set_velocity(lent.character, velocity.across());
            lent.advance();
        });
    }
});

impl SurefootDrive3D {
    fn look(&self) -> Look {
        self.loan.with(|lent| lent.tick.map_or(lent.character.look, |tick| tick.intent.look))
    }
}

scripted!(SurefootDrive2D, Lent2d, Controller2d, Kinematic2d, Character2d, Drive2d, Events2d, Body2d, Vector2, {
    /// Whether the last move ended at a wall.
    #[func]
    fn is_on_wall(&self) -> bool {
        self.loan.with(|lent| lent.character.is_on_wall())
    }

    /// Whether the last move hit a ceiling.
    #[func]
    fn is_on_ceiling(&self) -> bool {
        self.loan.with(|lent| lent.character.is_on_ceiling())
    }

    /// The first solid on a line in this tick: its `position`, `normal`, `surface` and `fraction`, or nothing.
    #[func]
    fn probe(&self, from: Vector2, motion: Vector2) -> VarDictionary {
        let hit = self.in_tick(|tick, kinematic| {
            let layers = kinematic.settings().layers;
            Queries2d::ray(&tick.world, from.across(), motion.across(), layers)
        });
        hit.map(|hit| found(hit.point, hit.normal, hit.surface, hit.fraction)).unwrap_or_default()
    }

    /// Moves by `velocity`, as far as the world allows.
    #[func(rename = move)]
    fn advance(&self) {
        self.loan.with(|lent| lent.advance());
    }
});
