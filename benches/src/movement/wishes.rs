//! What the characters try to do. Wishes ignore what happens, so every contender gets the same ones.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{CHARACTERS, TICK_RATE};

const SEED: u64 = 1;
const SECONDS_BETWEEN_TURNS: f64 = 1.5;
const SECONDS_BETWEEN_JUMPS: f64 = 3.0;
/// Between sharp turns the heading drifts by up to this many degrees a tick.
const FASTEST_DRIFT: f32 = 1.0;

/// To run at full speed.
#[derive(Clone, Copy)]
pub struct Wish {
    /// Degrees to the left of -Z.
    pub yaw: f32,
    pub jump: bool,
}

pub struct Wishes {
    random: Pcg32,
    /// The yaw and the drift of each character.
    headings: Vec<[f32; 2]>,
}

impl Wishes {
    pub fn new() -> Self {
        let mut random = Pcg32::seed_from_u64(SEED);
        Self { headings: (0..CHARACTERS).map(|_| any_heading(&mut random)).collect(), random }
    }

    /// A wish for each character in turn, for each tick of the next second.
    pub fn next_second(&mut self) -> Vec<Wish> {
        (0..usize::from(TICK_RATE) * CHARACTERS).map(|index| self.next_for(index % CHARACTERS)).collect()
    }

    fn next_for(&mut self, character: usize) -> Wish {
        let chance = |seconds: f64| 1.0 / (seconds * f64::from(TICK_RATE));
        if self.random.random_bool(chance(SECONDS_BETWEEN_TURNS)) {
            self.headings[character] = any_heading(&mut self.random);
        }
        let [yaw, drift] = &mut self.headings[character];
        *yaw += *drift;
        Wish { yaw: *yaw, jump: self.random.random_bool(chance(SECONDS_BETWEEN_JUMPS)) }
    }
}

fn any_heading(random: &mut Pcg32) -> [f32; 2] {
    [random.random_range(-180.0..180.0), random.random_range(-FASTEST_DRIFT..FASTEST_DRIFT)]
}
