//! Scenarios of the 2D controllers.

mod scene;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use surefoot::collide::{Geometry2d, Moment, Scene2d};
use surefoot::motion::{Buttons, Character2d, Command2d, Controller2d, Kinematic2d, Platformer, Stride};

use self::scene::LevelSource;
use super::Lines;
use super::scenario::{check_numbers, check_up, read_tunables, usual_tick_rate};
use super::script::{check_jump, each_tick};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Scenario<Step> {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(rename = "controller")]
    _controller: IgnoredAny,
    #[serde(rename = "note")]
    _note: Option<String>,
    #[serde(default = "usual_tick_rate")]
    tick_rate: u32,
    tunables: Option<Box<RawValue>>,
    level: LevelSource,
    #[serde(default)]
    start: Start,
    script: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Start {
    position: [f32; 2],
    velocity: [f32; 2],
}

/// For the kinematic controller.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Push {
    ticks: u32,
    /// Without it, the last one holds.
    velocity: Option<[f32; 2]>,
    #[serde(default)]
    move_by: [f32; 2],
    #[serde(default)]
    drop: bool,
    up: Option<[f32; 2]>,
}

/// For the platformer.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    ticks: u32,
    #[serde(default)]
    run: f32,
    #[serde(default)]
    jump: f32,
    #[serde(default)]
    let_go: bool,
    /// With either of these two, the step is a player's command and not speeds.
    #[serde(rename = "move")]
    movement: Option<[f32; 2]>,
    buttons: Option<Buttons>,
    #[serde(default)]
    drop: bool,
    up: Option<[f32; 2]>,
}

impl Run {
    fn command(&self) -> Option<Command2d> {
        let is_command = self.movement.is_some() || self.buttons.is_some();
        is_command.then(|| Command2d::new(self.movement.unwrap_or_default(), self.buttons.unwrap_or_default()))
    }
}

/// The character after a tick.
#[derive(Serialize)]
struct Line {
    tick: u64,
    position: [f32; 2],
    velocity: [f32; 2],
    grounded: bool,
    on_wall: bool,
    on_ceiling: bool,
}

pub(super) fn play_kinematic(scenario: Scenario<Push>, folder: &Path) -> Result<Lines> {
    let kinematic = Kinematic2d::new(read_tunables(scenario.tunables.as_deref())?, scenario.tick_rate)?;
    let check = |step: &Push, place: &str| {
        check_numbers(&format!("{place}.velocity"), &step.velocity.unwrap_or_default())?;
        check_numbers(&format!("{place}.move_by"), &step.move_by)?;
        check_up(&format!("{place}.up"), step.up).map(|()| step.ticks)
    };
    play(scenario, folder, check, move |character, step, world| {
        prepare(character, step.up, step.drop);
        character.velocity = step.velocity.map_or(character.velocity, Into::into);
        character.move_by(step.move_by);
        kinematic.advance(character, world);
    })
}

pub(super) fn play_platformer(scenario: Scenario<Run>, folder: &Path) -> Result<Lines> {
    let platformer = Platformer::new(read_tunables(scenario.tunables.as_deref())?, scenario.tick_rate)?;
    let check = |step: &Run, place: &str| {
        check_numbers(&format!("{place}.run"), &[step.run])?;
        check_jump(place, step.jump)?;
        check_numbers(&format!("{place}.move"), &step.movement.unwrap_or_default())?;
        let has_speeds = step.run != 0.0 || step.jump != 0.0 || step.let_go;
        ensure!(
            step.command().is_none() || !has_speeds,
            "{place} takes `move` and `buttons`, or `run`, `jump` and `let_go`, but not both"
        );
        check_up(&format!("{place}.up"), step.up).map(|()| step.ticks)
    };
    play(scenario, folder, check, move |character, step, world| {
        prepare(character, step.up, step.drop);
        let mut stride = Stride::new(step.run, step.jump);
        stride.lets_go = step.let_go;
        match step.command() {
            Some(command) => platformer.step(character, command, world),
            None => platformer.advance(character, stride, world),
        };
    })
}

fn prepare(character: &mut Character2d, up: Option<[f32; 2]>, drops: bool) {
    up.into_iter().for_each(|up| character.set_up(Some(up.into())));
    if drops {
        character.drop_through();
    }
}

fn play<S: Copy + 'static>(
    Scenario { tick_rate, level, start, script, .. }: Scenario<S>,
    folder: &Path,
    check: fn(&S, &str) -> Result<u32>,
    advance: impl Fn(&mut Character2d, S, &dyn Geometry2d) + 'static,
) -> Result<Lines> {
    let scene = Scene2d::new(level.build(folder)?, tick_rate).context("level")?;
    check_numbers("start.position", &start.position)?;
    check_numbers("start.velocity", &start.velocity)?;
    let mut character = Character2d::at(start.position);
    character.velocity = start.velocity.into();
    Ok(Box::new(each_tick(script, check)?.map(move |(tick, step)| {
        advance(&mut character, step, &scene.at(Moment(tick)));
        serde_json::to_string(&Line {
            tick,
            position: character.position.into(),
            velocity: character.velocity.into(),
            grounded: character.is_grounded(),
            on_wall: character.is_on_wall(),
            on_ceiling: character.is_on_ceiling(),
        })
    })))
}
