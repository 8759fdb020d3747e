//! What `check` prints, writes and draws.

mod scenario;
mod text;

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use surefoot::glam::Vec3;

pub(super) use self::scenario::Preamble;
use self::scenario::Replay;
pub(super) use self::text::counted;
use super::Args;
use super::faults::{Fault, Findings, Kind, bounds_of, most_central, nearest};
use super::search::Search;
use super::venue::{Player, TICK_RATE};
use crate::picture::{Chart, Mark, Meaning};

/// The map shows this much of the way to each fault, in ticks.
const ROUTE_SHOWN: usize = 15 * TICK_RATE as usize;
const USUAL_FOLDER: &str = "surefoot-faults";
/// Below this coverage, the bots were probably kept from most of the level.
const LOW_COVERAGE: f32 = 0.25;

#[derive(Serialize)]
pub(super) struct Report {
    faults: Vec<Entry>,
    faults_left_out: usize,
    one_way_areas: Vec<Area>,
    coverage: f32,
    complete: bool,
    places: usize,
    ticks: u64,
    #[serde(skip)]
    started_elsewhere: bool,
}

#[derive(Serialize)]
struct Entry {
    kind: Kind,
    #[serde(flatten)]
    area: Area,
    near: Option<String>,
    description: String,
    scenario: Option<String>,
    /// The position in the last line that `trace` prints.
    scenario_end: Vec<f32>,
}

#[derive(Serialize)]
struct Area {
    position: Vec<f32>,
    bounds: [Vec<f32>; 2],
}

impl Report {
    pub(super) fn new<P: Player>(search: &Search<P>, findings: &Findings) -> Self {
        let entry = |fault: &Fault| Entry {
            kind: fault.kind,
            area: Area::new(search, fault.position, &fault.points),
            near: search
                .terrain
                .name_near(fault.points[nearest(&fault.points, fault.position)], fault.kind != Kind::SpawnInSolid)
                .map(str::to_owned),
            description: fault.description.clone(),
            scenario: None,
            scenario_end: Replay::of(search, fault).end,
        };
        let area = |points: &Vec<Vec3>| Area::new(search, points[most_central(points)], points);
        Self {
            faults: findings.faults.iter().map(entry).collect(),
            faults_left_out: findings.left_out,
            one_way_areas: findings.one_way_areas.iter().map(area).collect(),
            coverage: (findings.coverage * 1000.0).round() / 1000.0,
            complete: search.is_complete,
            places: search.atlas.places.len(),
            ticks: search.ticks,
            started_elsewhere: findings.started_elsewhere,
        }
    }

    pub(super) fn save_scenarios<P: Player>(
        &mut self,
        args: &Args,
        preamble: &Preamble,
        search: &Search<P>,
        findings: &Findings,
    ) -> Result<()> {
        let folder = args.scenarios.as_deref().unwrap_or(Path::new(USUAL_FOLDER));
        let level = args.level.file_name().unwrap_or_default().to_string_lossy();
        for (number, (entry, fault)) in (1..).zip(self.faults.iter_mut().zip(&findings.faults)) {
            let note = format!("{}. {}", entry.headline(search.player.gauge()), entry.description);
            let json = Replay::of(search, fault).to_json(preamble, &note)?;
            let file = scenario::save(folder, &format!("{level}-{number}"), &json)
                .with_context(|| format!("{}: cannot write the scenarios; try --scenarios", folder.display()))?;
            entry.scenario = Some(file.display().to_string());
        }
        Ok(())
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = &'static str> {
        let is_penned = self.complete && self.coverage < LOW_COVERAGE;
        let warnings = [
            (!self.complete, "the budget ran out, so part of the level is unchecked; raise --max-ticks"),
            (self.started_elsewhere, "no spawn leads to open ground, so the bots started elsewhere"),
            (is_penned, "the bots reached little of the ground; if the rest is for play, give it a spawn"),
        ];
        warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning))
    }
}

impl Area {
    fn new<P: Player>(search: &Search<P>, position: Vec3, points: &[Vec3]) -> Self {
        let numbers = |point: Vec3| point.to_array()[..search.player.gauge().axes()].to_vec();
        let bounds = bounds_of(&in_level(search, points));
        Self { position: numbers(search.terrain.in_level(position)), bounds: [bounds.min, bounds.max].map(numbers) }
    }
}

pub(super) fn chart<P: Player>(search: &Search<P>, findings: &Findings) -> Chart {
    let mark = |fault: &Fault| Mark {
        meaning: match fault.kind {
            Kind::SpawnInSolid => Meaning::BadSpawn,
            Kind::FallOut => Meaning::FallOut,
            Kind::Stuck => Meaning::Stuck,
        },
        position: search.terrain.in_level(fault.position),
        points: in_level(search, &fault.points),
        route: in_level(search, Replay::of(search, fault).trail.rchunks(ROUTE_SHOWN).next().unwrap_or_default()),
    };
    let reached = search.atlas.places.iter().map(|place| (Meaning::Reached, place.feet));
    let one_way = findings.one_way_areas.iter().flatten().map(|&feet| (Meaning::NoWayBack, feet));
    Chart {
        spacing: search.player.gauge().spacing(),
        ground: reached.chain(one_way).map(|(meaning, feet)| (meaning, search.terrain.in_level(feet))).collect(),
        faults: findings.faults.iter().map(mark).collect(),
    }
}

fn in_level<P: Player>(search: &Search<P>, points: &[Vec3]) -> Vec<Vec3> {
    points.iter().map(|&point| search.terrain.in_level(point)).collect()
}
