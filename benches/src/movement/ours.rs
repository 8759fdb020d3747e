//! Surefoot's whole first-person motor, with its default settings.

use anyhow::Result;
use surefoot::collide::World;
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
}

pub fn enter(workload: &Workload) -> Result<Entrant<'_>> {
    let ours = Ours {
        world: workload.level.world(),
        motor: FirstPerson::new(FirstPersonSettings::default(), TICK_RATE.into())?,
        states: (0..CHARACTERS).map(|character| Character::at(workload.start(character))).collect(),
    };
    Ok(Entrant { name: "surefoot", configuration: "defaults", contender: Box::new(ours) })
}

impl Contender for Ours<'_> {
    fn step(&mut self, character: usize, wish: Wish) -> Result<Stance> {
        let state = &mut self.states[character];
        let buttons = if wish.jump { Buttons::JUMP } else { Buttons::empty() };
        std::hint::black_box(self.motor.step(state, Command::new([0.0, 1.0], wish.yaw, 0.0, buttons), self.world));
        Ok(Stance { feet: state.position, grounded: state.is_grounded() })
    }

    fn place(&mut self, character: usize, feet: Vec3) -> Result<()> {
        self.states[character] = Character::at(feet);
        Ok(())
    }
}
