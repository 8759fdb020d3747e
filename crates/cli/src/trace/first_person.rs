use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use surefoot::motion::{Buttons, Command, FirstPerson, FirstPersonSettings, FirstPersonState};

use super::scenario::{Scenario, each_tick};
use super::{Line, Lines};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    ticks: u32,
    #[serde(default, rename = "move")]
    movement: [f32; 2],
    #[serde(default)]
    yaw: f32,
    #[serde(default)]
    pitch: f32,
    #[serde(default)]
    buttons: Buttons,
}

pub(super) fn trace(scenario: Scenario<FirstPersonSettings, Step>, folder: &Path) -> Result<Lines> {
    let surfaces = scenario.surfaces()?;
    let Scenario { tick_rate, tunables, level, start, script, .. } = scenario;
    let motor = FirstPerson::new(tunables, tick_rate)?.with_surfaces(surfaces);
    let world = level.build(folder)?;
    start.check()?;
    let mut state = FirstPersonState::at(start.position);
    state.velocity = start.velocity.into();

    let commands =
        script.iter().map(|step| (step.ticks, Command::new(step.movement, step.yaw, step.pitch, step.buttons)));
    Ok(Box::new(each_tick(commands.collect())?.map(move |(tick, command)| {
        motor.step(&mut state, command, &world);
        Line {
            tick,
            position: state.position.into(),
            velocity: state.velocity.into(),
            grounded: state.is_grounded(),
            height: motor.body(&state).height(),
        }
    })))
}
