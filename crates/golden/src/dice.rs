//! Seeded choices that are the same on every machine.

use glam::{Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use surefoot_motion::Buttons;

pub(crate) struct Dice(Pcg32);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        self.0.random_range(0..bound)
    }

    pub(crate) fn one_in(&mut self, times: u32) -> bool {
        self.below(times) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// From `-reach` to `reach`.
    pub(crate) fn within(&mut self, reach: f32) -> f32 {
        self.0.random_range(-reach..reach)
    }

    pub(crate) fn vec2(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.within(reach), self.within(reach))
    }

    pub(crate) fn vec3(&mut self, reach: f32) -> Vec3 {
        self.vec2(reach).extend(self.within(reach))
    }

    /// Each with its own odds.
    pub(crate) fn buttons(&mut self, odds: &[(Buttons, u32)]) -> Buttons {
        odds.iter().fold(Buttons::NONE, |held, &(button, times)| held | button.when(self.one_in(times)))
    }
}
