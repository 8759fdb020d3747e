//! The steps of a scenario's script.

use std::iter;

use anyhow::{Result, ensure};
use serde::Deserialize;
use surefoot::motion::{Buttons, Character, Command, Kinematic};

use super::scenario::{check_numbers, check_up};

/// Two days at 60 ticks a second.
const MAX_TICKS: u64 = 10_000_000;

/// What is asked of a controller of type `C` for some ticks.
pub(super) trait Step<C>: Copy + 'static {
    /// Refuses numbers that mean nothing, and returns how many ticks it lasts.
    fn check(&self, place: &str) -> Result<u32>;

    fn ask(&self, controller: &C, character: &mut Character) -> Command;
}

/// For the controllers that take commands.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Press {
    ticks: u32,
    #[serde(default, rename = "move")]
    movement: [f32; 2],
    #[serde(default)]
    yaw: f32,
    #[serde(default)]
    pitch: f32,
    #[serde(default)]
    buttons: Buttons,
    up: Option<[f32; 3]>,
}

/// For the kinematic controller.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Push {
    ticks: u32,
    /// Without it, the last one holds.
    velocity: Option<[f32; 3]>,
    #[serde(default)]
    jump: f32,
    up: Option<[f32; 3]>,
}

impl<C> Step<C> for Press {
    fn check(&self, place: &str) -> Result<u32> {
        check_numbers(&format!("{place}.move"), &self.movement)?;
        ensure!(self.yaw.is_finite() && self.pitch.is_finite(), "{place} has an angle that is too large");
        check_up(&format!("{place}.up"), self.up)?;
        Ok(self.ticks)
    }

    fn ask(&self, _: &C, character: &mut Character) -> Command {
        self.up.into_iter().for_each(|up| character.set_up(up));
        Command::new(self.movement, self.yaw, self.pitch, self.buttons)
    }
}

impl Step<Kinematic> for Push {
    fn check(&self, place: &str) -> Result<u32> {
        check_numbers(&format!("{place}.velocity"), &self.velocity.unwrap_or_default())?;
        check_jump(place, self.jump)?;
        check_up(&format!("{place}.up"), self.up)?;
        Ok(self.ticks)
    }

    fn ask(&self, kinematic: &Kinematic, character: &mut Character) -> Command {
        self.up.into_iter().for_each(|up| character.set_up(up));
        self.velocity.into_iter().for_each(|velocity| _ = kinematic.set_velocity(character, velocity));
        kinematic.jump(character, self.jump);
        Command::default()
    }
}

/// Each tick's number, from 1, with its step. `check` is as [`Step::check`].
pub(super) fn each_tick<S: Copy>(
    script: Vec<S>,
    check: fn(&S, &str) -> Result<u32>,
) -> Result<impl Iterator<Item = (u64, S)>> {
    let check = |(index, step): (usize, &S)| check(step, &format!("script[{index}]"));
    let lengths = script.iter().enumerate().map(check).collect::<Result<Vec<u32>>>()?;
    let total: u64 = lengths.iter().copied().map(u64::from).sum();
    ensure!(total <= MAX_TICKS, "script lasts {total} ticks; the most is {MAX_TICKS}");
    Ok((1..).zip(script.into_iter().zip(lengths).flat_map(|(step, ticks)| iter::repeat_n(step, ticks as usize))))
}

pub(super) fn check_jump(place: &str, jump: f32) -> Result<()> {
    ensure!(jump >= 0.0 && jump.is_finite(), "{place}.jump is {jump}; it must be an upward speed");
    Ok(())
}
