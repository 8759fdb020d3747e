//! Surefoot's whole first-person motor, with its default settings.

use anyhow::Result;
use surefoot::collide::{Cache, World};
use surefoot::glam::Vec3;
use surefoot::motion::{Buttons, Character, Command, Controller, FirstPerson, FirstPersonSettings};

use super::race::{Contender, Entrant, Stance};
use super::wishes::Wish;
use super::workload::Workload;
use super::{CHARACTERS, TICK_RATE};

struct Ours<'a> {
    world: &'a World,
    motor: FirstPerson,
    states: Vec<Character>,
    /// Empty, or one for each character.
    caches: Vec<Cache>,
}

/// As `Stepper` and `Players` run it, and then by bare calls of `Controller::step`.
pub fn enter(workload: &Workload) -> Result<Vec<Entrant<'_>>> {
    let enter = |(name, configuration, caches)| {
        let ours = Ours {
            world: workload.level.world(),
            motor: FirstPerson::new(FirstPersonSettings::default(), TICK_RATE.into())?,
            states: (0..CHARACTERS).map(|character| Character::at(workload.start(character))).collect(),
            caches: vec![Cache::new(); caches],
        };
        Ok(Entrant { name, configuration, contender: Box::new(ours) })
    };
    [("surefoot", "defaults, a cache each", CHARACTERS), ("uncached", "defaults", 0)].into_iter().map(enter).collect()
}

impl Contender for Ours<'_> {
    fn step(&mut self, character: usize, wish: Wish) -> Result<Stance> {
        let state = &mut self.states[character];
        let buttons = if wish.jump { Buttons::JUMP } else { Buttons::NONE };
        let command = Command::new([0.0, 1.0], wish.yaw, 0.0, buttons);
        let mut step = || _ = std::hint::black_box(&self.motor.step(state, command, self.world));
        match self.caches.get_mut(character) {
            Some(cache) => cache.serve(step),
            None => step(),
        }
        Ok(Stance { feet: state.position, grounded: state.is_grounded() })
    }

    fn place(&mut self, character: usize, feet: Vec3) -> Result<()> {
        self.states[character] = Character::at(feet);
        Ok(())
    }
}
