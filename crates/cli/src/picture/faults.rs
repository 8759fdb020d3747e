//! Draws what `check` found over the picture of a level.

use std::path::Path;

use anyhow::Result;
use surefoot::glam::{Vec2, Vec3};
use surefoot::level::{Level, Level2d};
use tiny_skia::{PathBuilder, Pixmap};

use super::frame::Frame;
use super::{OUTLINE, fill, legend, planar, polyline, stroke, write};

/// In pixels, as are the other lengths.
const BADGE_RADIUS: f32 = 14.0;
/// From a fault to its number, which would otherwise hide it.
const LEADER: f32 = 42.0;
const LEAST_DOT: f32 = 0.8;
const LEAST_FAULT_DOT: f32 = 3.0;

/// Points are in the level's coordinates; in 2D, Z is 0.
pub(crate) struct Chart {
    /// How far apart the bots' places are.
    pub(crate) spacing: f32,
    pub(crate) ground: Vec<(Meaning, Vec3)>,
    /// In the order of their numbers.
    pub(crate) faults: Vec<Mark>,
}

pub(crate) struct Mark {
    pub(crate) meaning: Meaning,
    pub(crate) position: Vec3,
    pub(crate) points: Vec<Vec3>,
    /// How a bot came there.
    pub(crate) route: Vec<Vec3>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meaning {
    Reached,
    NoWayBack,
    FallOut,
    Stuck,
    BadSpawn,
}

impl Meaning {
    const ALL: [Self; 5] = [Self::Reached, Self::NoWayBack, Self::FallOut, Self::Stuck, Self::BadSpawn];

    fn key(self) -> (&'static str, Vec3) {
        match self {
            Self::Reached => ("reached", Vec3::new(0.13, 0.72, 0.36)),
            Self::NoWayBack => ("no way back", Vec3::new(0.35, 0.72, 1.0)),
            Self::FallOut => ("fall out", Vec3::new(1.0, 0.33, 0.28)),
            Self::Stuck => ("stuck", Vec3::new(0.92, 0.48, 1.0)),
            Self::BadSpawn => ("bad spawn", Vec3::new(1.0, 0.95, 0.3)),
        }
    }
}

/// Writes a PNG of a 3D level from above.
pub(crate) fn save_faults(level: &Level, chart: &Chart, file: &Path) -> Result<()> {
    let frame = Frame::around(level.bounds());
    let (mut canvas, project) = (super::draw(level, &[]), |point| frame.project(point));
    draw_ground(&mut canvas, &frame, chart, project);
    level.spawns().iter().for_each(|spawn| super::draw_spawn(&mut canvas, &frame, spawn));
    write(&with_faults(canvas, &frame, chart, project), file)
}

/// Writes a PNG of a 2D level from the side.
pub(crate) fn save_faults_2d(level: &Level2d, chart: &Chart, file: &Path) -> Result<()> {
    let frame = planar::frame_around(level);
    let (mut canvas, project) = (planar::draw(level, &[]), |point: Vec3| frame.project_2d(point.truncate()));
    draw_ground(&mut canvas, &frame, chart, project);
    write(&with_faults(canvas, &frame, chart, project), file)
}

fn draw_ground(canvas: &mut Pixmap, frame: &Frame, chart: &Chart, project: impl Fn(Vec3) -> Vec2) {
    let radius = (chart.spacing * frame.pixels_per_unit / 7.0).clamp(LEAST_DOT, 3.0);
    for &(meaning, point) in &chart.ground {
        draw_dots(canvas, [project(point)], radius, meaning.key().1);
    }
}

fn with_faults(mut canvas: Pixmap, frame: &Frame, chart: &Chart, project: impl Fn(Vec3) -> Vec2) -> Pixmap {
    let spacing = chart.spacing * frame.pixels_per_unit;
    for mark in &chart.faults {
        let points = mark.points.iter().map(|&point| project(point));
        draw_dots(&mut canvas, points, (spacing / 2.5).clamp(LEAST_FAULT_DOT, 6.0), mark.meaning.key().1);
    }
    for mark in &chart.faults {
        if let Some(route) = polyline(mark.route.iter().map(|&point| within(frame, project(point), 2.0))) {
            stroke(&mut canvas, &route, OUTLINE, 3.6);
            stroke(&mut canvas, &route, mark.meaning.key().1.lerp(Vec3::ONE, 0.4), 2.2);
        }
    }
    let mut taken = Vec::new();
    for (number, mark) in (1..).zip(&chart.faults) {
        let target = within(frame, project(mark.position), 0.0);
        let centre = free_spot(frame, target, &taken);
        draw_badge(&mut canvas, number, [target, centre], mark.meaning.key().1);
        taken.push(centre);
    }
    legend::with_keys(&canvas, &Meaning::ALL.map(Meaning::key))
}

fn draw_dots(canvas: &mut Pixmap, centres: impl IntoIterator<Item = Vec2>, radius: f32, rgb: Vec3) {
    for dot in centres.into_iter().filter_map(|centre| PathBuilder::from_circle(centre.x, centre.y, radius)) {
        fill(canvas, &dot, rgb);
    }
}

/// The first place around the target where a number covers no other.
fn free_spot(frame: &Frame, target: Vec2, taken: &[Vec2]) -> Vec2 {
    let around = |step: usize| {
        let way = Vec2::from_angle((step as f32 * 45.0 - 45.0).to_radians());
        within(frame, target + way * LEADER * (1 + step / 8) as f32, BADGE_RADIUS + 2.0)
    };
    let is_free = |spot: &Vec2| taken.iter().chain([&target]).all(|other| other.distance(*spot) > 2.2 * BADGE_RADIUS);
    (0..24).map(around).find(is_free).unwrap_or_else(|| around(0))
}

fn within(frame: &Frame, point: Vec2, margin: f32) -> Vec2 {
    point.clamp(Vec2::splat(margin), Vec2::new(frame.width as f32, frame.height as f32) - margin)
}

fn draw_badge(canvas: &mut Pixmap, number: usize, [target, centre]: [Vec2; 2], rgb: Vec3) {
    if let Some(leader) = polyline([target, centre].into_iter()) {
        stroke(canvas, &leader, OUTLINE, 4.5);
        stroke(canvas, &leader, rgb, 2.0);
    }
    for (at, radius) in [(target, 4.0), (centre, BADGE_RADIUS)] {
        draw_dots(canvas, [at], radius + 2.0, OUTLINE);
        draw_dots(canvas, [at], radius, rgb);
    }
    legend::draw_number(canvas, number, centre, rgb);
}
