//! What the scenarios of all controllers have in common.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use surefoot::collide::MAX_COORDINATE;
use surefoot::glam::Vec3;
use surefoot::motion::{Character, Layerable, Layered, ModeSettings, Modifier, Rulebook, RulebookSettings, Surface};

use super::scene::LevelSource;

pub(super) const VERSION: u64 = 1;

/// Read first, since it decides what the rest means.
#[derive(Deserialize)]
pub(super) struct Header {
    pub(super) version: u64,
    pub(super) controller: ControllerName,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ControllerName {
    FirstPerson,
    ThirdPerson,
    #[serde(rename = "kinematic_3d")]
    Kinematic3d,
    #[serde(rename = "kinematic_2d")]
    Kinematic2d,
    Platformer,
}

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
    pub(super) tick_rate: u32,
    tunables: Option<Box<RawValue>>,
    #[serde(default)]
    surfaces: BTreeMap<String, Surface>,
    #[serde(default)]
    modifiers: BTreeMap<String, Modifier>,
    #[serde(default)]
    modes: ModeSettings,
    pub(super) level: LevelSource,
    #[serde(default)]
    pub(super) start: Start,
    pub(super) script: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Start {
    position: [f32; 3],
    velocity: [f32; 3],
    up: Option<[f32; 3]>,
}

pub(super) fn usual_tick_rate() -> u32 {
    60
}

/// By the library's own parser, so a `preset` works too.
pub(super) fn read_tunables<S: Layerable>(tunables: Option<&RawValue>) -> Result<S> {
    Ok(Layered::new().json("tunables", tunables.map_or("{}", RawValue::get))?.finish()?)
}

impl<Step> Scenario<Step> {
    pub(super) fn tunables<S: Layerable>(&self) -> Result<S> {
        read_tunables(self.tunables.as_deref())
    }

    pub(super) fn rulebook(&self) -> Result<Rulebook> {
        let mut rules = RulebookSettings::default();
        (rules.surfaces, rules.modifiers, rules.modes) =
            (self.surfaces.clone(), self.modifiers.clone(), self.modes.clone());
        Ok(Rulebook::new(&rules)?)
    }
}

impl Start {
    pub(super) fn character(&self) -> Result<Character> {
        check_numbers("start.position", &self.position)?;
        check_numbers("start.velocity", &self.velocity)?;
        check_up("start.up", self.up)?;
        let mut character = Character::at(self.position).with_up(self.up.unwrap_or(Vec3::Y.into()));
        character.velocity = self.velocity.into();
        Ok(character)
    }
}

pub(super) fn check_up<const AXES: usize>(place: &str, up: Option<[f32; AXES]>) -> Result<()> {
    let is_direction = |up: [f32; AXES]| up.iter().map(|part| part * part).sum::<f32>().is_normal();
    ensure!(up.is_none_or(is_direction), "{place} must be a direction, and not zero");
    Ok(())
}

/// JSON has no infinity, but a number that is too large for an `f32` becomes one.
pub(super) fn check_numbers(place: &str, numbers: &[f32]) -> Result<()> {
    let in_range = numbers.iter().all(|number| number.abs() <= MAX_COORDINATE);
    ensure!(in_range, "{place} is {numbers:?}; it must be within ±{MAX_COORDINATE}");
    Ok(())
}
