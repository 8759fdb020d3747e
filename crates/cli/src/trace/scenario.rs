//! What the scenarios of all controllers have in common.

use std::collections::BTreeMap;
use std::iter;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use surefoot::collide::{MAX_COORDINATE, Tag};
use surefoot::motion::{Surface, Surfaces};

use super::scene::LevelSource;

pub(super) const VERSION: u64 = 1;
/// Two days at 60 ticks a second.
const MAX_TICKS: u64 = 10_000_000;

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
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Scenario<Settings: Default, Step> {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(rename = "controller")]
    _controller: IgnoredAny,
    #[serde(default = "usual_tick_rate")]
    pub(super) tick_rate: u32,
    #[serde(default)]
    pub(super) tunables: Settings,
    #[serde(default)]
    surfaces: BTreeMap<String, Surface>,
    pub(super) level: LevelSource,
    #[serde(default)]
    pub(super) start: Start,
    pub(super) script: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Start {
    pub(super) position: [f32; 3],
    pub(super) velocity: [f32; 3],
}

fn usual_tick_rate() -> u32 {
    60
}

impl<Settings: Default, Step> Scenario<Settings, Step> {
    pub(super) fn surfaces(&self) -> Result<Surfaces> {
        let mut surfaces = Surfaces::default();
        for (name, surface) in &self.surfaces {
            surfaces.insert(Tag::new(name), surface.clone()).with_context(|| format!("surfaces.{name}"))?;
        }
        Ok(surfaces)
    }
}

impl Start {
    pub(super) fn check(&self) -> Result<()> {
        check_numbers("start.position", &self.position)?;
        check_numbers("start.velocity", &self.velocity)
    }
}

/// JSON has no infinity, but a number that is too large for an `f32` becomes one.
pub(super) fn check_numbers(place: &str, numbers: &[f32]) -> Result<()> {
    let in_range = numbers.iter().all(|number| number.abs() <= MAX_COORDINATE);
    ensure!(in_range, "{place} is {numbers:?}; it must be within ±{MAX_COORDINATE}");
    Ok(())
}

/// Each tick's number, from 1, with its input.
pub(super) fn each_tick<Input: Clone>(steps: Vec<(u32, Input)>) -> Result<impl Iterator<Item = (u64, Input)>> {
    let total: u64 = steps.iter().map(|(ticks, _)| u64::from(*ticks)).sum();
    ensure!(total <= MAX_TICKS, "script lasts {total} ticks; the most is {MAX_TICKS}");
    Ok((1..).zip(steps.into_iter().flat_map(|(ticks, input)| iter::repeat_n(input, ticks as usize))))
}
