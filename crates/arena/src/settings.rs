use serde::{Deserialize, Serialize};
use surefoot_motion::__private::{Sources, settings};
use surefoot_motion::Layerable;

use crate::{Buttons, Fingerprint, SettingsError};
use surefoot_collide::Bounds2d;

/// With more, an empty grid would take over 5 MiB.
const MAX_CELLS_A_SIDE: f32 = 1024.0;

/// A way of moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Feel {
    /// Speeds up along the stick, and brakes without it.
    TopDown,
    /// The stick turns with left and right, and thrusts with up and down. It brakes only when coasting.
    Thrust,
    /// Each piece heads for the pointer at once. A stick that is pushed takes the pointer's place.
    Blob,
}

settings! {
    /// Every number of an arena game. Lengths are in the game's own units. A client and its server must use the same,
    /// but for `follow_rate` and `zoom_rate`.
    pub struct ArenaSettings {
        /// The way of moving.
        feel: Feel = Feel::Blob;
        /// The top speed at the starting mass, in units a second.
        speed: f32 = 420.0, 0.0..=100000.0;
        /// How fast it gains speed, in units a second squared. A blob has no need of it.
        acceleration: f32 = 2400.0, 0.0..=10000000.0;
        /// How fast it slows when nothing is asked for, in units a second squared. A blob stops at once.
        braking: f32 = 1800.0, 0.0..=10000000.0;
        /// How fast the thrust feel turns, in degrees a second.
        turn_speed: f32 = 229.183, 0.0..=100000.0;
        /// Whether top-down faces the pointer and not its travel, and thrust turns to the pointer.
        faces_pointer: bool = false;
        /// A blob that is within this many units of the pointer stands still.
        pointer_dead_zone: f32 = 4.0, 0.0..=100000.0;
        /// A blob that is this many units from the pointer goes at full speed.
        pointer_full_zone: f32 = 120.0, 0.001..=100000.0;
        /// The gap kept from walls, in units.
        skin_width: f32 = 0.01, 0.00001..=10.0;
        /// Whether mass slows and decays in this feel, and can be split and ejected.
        feels_mass: bool = true;

        /// The mass of a new player.
        start_mass: f32 = 22.0, 0.125..=65536.0;
        /// No piece grows or merges beyond this.
        max_mass: f32 = 65536.0, 0.125..=65536.0;
        /// The radius of a mass of 1, in units.
        radius_scale: f32 = 4.0, 0.001..=1000.0;
        /// The power of the mass that the radius grows by. At 0.5, area is mass.
        radius_exponent: f32 = 0.5, 0.0..=1.0;
        /// The power of the mass, over the starting mass, that speed is scaled by.
        speed_exponent: f32 = -0.44, -4.0..=0.0;
        /// The least share of `speed` that mass leaves. Near 0, the largest player can no longer play.
        speed_floor: f32 = 0.22, 0.0..=1.0;
        /// How many times as heavy as its meal an eater must be.
        eat_ratio: f32 = 1.25, 1.001..=100.0;
        /// How near to the eater's centre the meal's must be, as a share of the eater's radius. Pieces merge alike.
        eat_reach: f32 = 0.9, 0.01..=2.0;
        /// The share of its mass that a heavy piece loses each second.
        decay_rate: f32 = 0.002, 0.0..=1.0;
        /// The mass at which decay stops.
        decay_above: f32 = 200.0, 0.125..=65536.0;
        /// A press of any of these splits.
        split_buttons: Buttons = Buttons::JUMP;
        /// The least mass that can split.
        split_mass: f32 = 35.0, 0.125..=65536.0;
        /// The most pieces that a player can split into. Its state must have room for them too.
        max_pieces: u16 = 16, 1.0..=16.0;
        /// What a new piece is launched at, in units a second.
        split_speed: f32 = 700.0, 0.0..=100000.0;
        /// How fast a launch dies away, per second. It carries as far as its speed divided by this.
        launch_drag: f32 = 3.0, 0.1..=1000.0;
        /// How long after a split its halves push apart and do not merge, in seconds.
        merge_time: f32 = 15.0, 0.1..=3600.0;
        /// The fastest that a piece is pushed, in units a second. Below `speed`, they can be steered into each other.
        push_speed: f32 = 450.0, 0.0..=100000.0;
        /// A press of any of these ejects.
        eject_buttons: Buttons = Buttons::USE;
        /// The least mass that can eject.
        eject_mass: f32 = 90.0, 0.125..=65536.0;
        /// What ejecting takes from a piece.
        eject_cost: f32 = 32.0, 0.125..=65536.0;
        /// How much of that flies out.
        ejected_mass: f32 = 24.0, 0.125..=65536.0;
        /// What it is launched at, in units a second.
        eject_speed: f32 = 700.0, 0.0..=100000.0;

        /// The world's width, in units.
        width: f32 = 4000.0, 1.0..=100000.0;
        /// The world's height, in units.
        height: f32 = 4000.0, 1.0..=100000.0;
        /// The x of the world's middle, in units.
        centre_x: f32 = 0.0, -50000.0..=50000.0;
        /// The y of the world's middle, in units.
        centre_y: f32 = 0.0, -50000.0..=50000.0;
        /// The side of a grid's cell. Queries are quickest if a cell holds a few things.
        cell_size: f32 = 256.0, 0.01..=100000.0;

        /// How many pellets a full field has.
        pellets: u32 = 800;
        /// The most that are laid in one tick.
        refills_per_tick: u16 = 8;
        /// Of each pellet.
        pellet_mass: f32 = 1.0, 0.125..=65536.0;
        /// Decides where they lie.
        pellet_seed: u32 = 0;

        /// How much of the world a player sees at a zoom of 1, whatever its window's size.
        view_width: f32 = 1280.0, 0.01..=100000.0;
        /// The same up and down.
        view_height: f32 = 720.0, 0.01..=100000.0;
        /// The radius at which the zoom is 1. It falls with the square root of the radius.
        zoom_radius: f32 = 32.0, 0.001..=100000.0;
        /// The furthest out.
        min_zoom: f32 = 0.18, 0.001..=1000.0;
        /// The closest in.
        max_zoom: f32 = 2.0, 0.001..=1000.0;
        /// How far beyond its view a player is told of things. With too little, they appear on screen.
        interest_margin: f32 = 300.0, 0.0..=100000.0;
        /// How fast the camera catches up, per second.
        follow_rate: f32 = 10.0, 0.1..=1000.0;
        /// How fast the zoom catches up, per second.
        zoom_rate: f32 = 3.0, 0.1..=1000.0;
    }
}

impl ArenaSettings {
    /// The most pellets that a field can have.
    const MAX_PELLETS: u32 = 1_000_000;

    /// Follows the pointer, and grows, splits and ejects. These are the defaults.
    pub fn blob() -> Self {
        Self::default()
    }

    /// A character seen from above, 32 units wide.
    pub fn top_down() -> Self {
        Self { feel: Feel::TopDown, speed: 300.0, feels_mass: false, start_mass: 16.0, ..Self::default() }
    }

    /// A ship that drifts, 32 units wide.
    pub fn thrust() -> Self {
        Self { feel: Feel::Thrust, speed: 400.0, acceleration: 500.0, braking: 60.0, ..Self::top_down() }
    }

    pub(crate) fn bounds(&self) -> Bounds2d {
        Bounds2d::around([self.centre_x, self.centre_y], [self.width, self.height])
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let Self { follow_rate, zoom_rate, .. } = Self::default();
        Fingerprint::of(&Self { follow_rate, zoom_rate, ..self.clone() })
    }
}

impl Sources for ArenaSettings {
    const PREFIX: &str = "arena";
    const PRESETS: &[(&str, fn() -> Self)] =
        &[("default", Self::default), ("blob", Self::blob), ("top_down", Self::top_down), ("thrust", Self::thrust)];
}

impl Layerable for ArenaSettings {
    fn check(&self) -> Result<(), SettingsError> {
        self.check_ranges()?;
        surefoot_motion::__private::check_range("pellets", self.pellets as f32, 0.0..=Self::MAX_PELLETS as f32)?;
        macro_rules! ordered {
            ($($large:ident $sign:tt $small:ident, $words:literal;)+) => {$(
                let holds = self.$large $sign self.$small;
                if !holds {
                    let needs = format!("{} {}, {}", $words, stringify!($small), self.$small);
                    return Err(SettingsError::conflict(stringify!($large), self.$large, needs));
                }
            )+};
        }
        ordered! {
            pointer_full_zone > pointer_dead_zone, "above";
            max_mass >= start_mass, "at least";
            eject_mass > eject_cost, "above";
            eject_cost >= ejected_mass, "at least";
            max_zoom >= min_zoom, "at least";
        }
        let least = self.bounds().size().max_element() / MAX_CELLS_A_SIDE;
        if self.cell_size < least {
            let needs = format!("at least {least}, so that the world is at most {MAX_CELLS_A_SIDE} cells across");
            return Err(SettingsError::conflict("cell_size", self.cell_size, needs));
        }
        Ok(())
    }
}
