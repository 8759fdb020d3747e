//! Finds the ground to show at each pixel: the storey that players are on, with any roof cut away.

use surefoot::glam::Vec3;
use surefoot::level::Level;

use super::frame::Frame;
use super::scan::{Ground, Scan, faces};

/// Roofs are cut away from this many metres above the spawns.
const CUT_HEIGHT: f32 = 2.0;
/// Ground runs on from one pixel to the next over a step of this many metres.
const STEP: f32 = 0.4;
/// A face steeper than this has too little area from above, and is drawn as a line.
const WALL_NORMAL_Y: f32 = 0.15;
/// A wall is drawn if it blocks a player somewhere between these heights above the ground.
const WALL_BAND: [f32; 2] = [0.45, 1.7];
/// Faces this near in height touch, like a crate and the floor.
const TOUCHING: f32 = 0.02;

/// One entry for each pixel of a frame.
pub(super) struct Relief {
    pub(super) ground: Vec<Option<Ground>>,
    pub(super) is_wall: Vec<bool>,
}

impl Relief {
    pub(super) fn of(level: &Level, frame: &Frame) -> Self {
        let scan = Scan::new(level, frame);
        let cuts = level.spawns().iter().map(|spawn| spawn.position.y + CUT_HEIGHT);
        let [mut ground, upper] = [f32::min, f32::max]
            .map(|extreme| storey_under(&scan, frame, cuts.clone().reduce(extreme).unwrap_or(f32::INFINITY)));
        overlay_where_players_are(level, frame, upper, &mut ground);
        Self { is_wall: walls(level, frame, &ground), ground }
    }
}

/// The highest face below the cut, or else the lowest above it. Undersides serve only where there is nothing else.
fn storey_under(scan: &Scan, frame: &Frame, cut: f32) -> Vec<Option<Ground>> {
    let merit = |face: Ground| {
        let is_below = face.height <= cut;
        (face.normal.y > 0.0, is_below, if is_below { face.height } else { -face.height })
    };
    let mut ground = vec![None; frame.width * frame.height];
    scan.for_each(|pixel, face| {
        if ground[pixel].is_none_or(|best| merit(face) > merit(best)) {
            ground[pixel] = Some(face);
        }
    });
    rise_out_of_solids(scan, &mut ground);
    ground
}

/// Copies the parts of the upper storey that run on from a spawn. The other parts are roofs.
fn overlay_where_players_are(
    level: &Level,
    frame: &Frame,
    mut upper: Vec<Option<Ground>>,
    ground: &mut [Option<Ground>],
) {
    let spawns = level.spawns().iter().map(|spawn| spawn.position);
    let mut pending: Vec<_> = spawns.filter_map(|at| Some((frame.pixel_at(frame.project(at))?, at.y))).collect();
    let reach = STEP + 1.0 / frame.pixels_per_unit;
    while let Some((pixel, height)) = pending.pop() {
        if let Some(face) = upper[pixel].take_if(|face| (face.height - height).abs() < reach) {
            ground[pixel] = Some(face);
            pending.extend(frame.neighbours(pixel).map(|next| (next, face.height)));
        }
    }
}

/// A floor runs on under the things that stand on it, which should show their tops: the highest below any ceiling.
fn rise_out_of_solids(scan: &Scan, ground: &mut [Option<Ground>]) {
    let mut ceilings = vec![f32::INFINITY; ground.len()];
    scan.for_each(|pixel, face| {
        if face.normal.y < 0.0 && ground[pixel].is_some_and(|floor| face.height > floor.height + TOUCHING) {
            ceilings[pixel] = ceilings[pixel].min(face.height);
        }
    });
    scan.for_each(|pixel, face| {
        let is_higher = ground[pixel].is_some_and(|floor| face.height > floor.height);
        if face.normal.y > 0.0 && is_higher && face.height < ceilings[pixel] - TOUCHING {
            ground[pixel] = Some(face);
        }
    });
}

fn walls(level: &Level, frame: &Frame, ground: &[Option<Ground>]) -> Vec<bool> {
    let mut is_wall = vec![false; ground.len()];
    for (corners, _) in faces(level).filter(|(_, normal)| normal.y.abs() < WALL_NORMAL_Y) {
        let heights = Vec3::from(corners.map(|corner| corner.y));
        let blocks = |floor: Ground| {
            heights.max_element() > floor.height + WALL_BAND[0] && heights.min_element() < floor.height + WALL_BAND[1]
        };
        let [a, b, c] = corners.map(|corner| frame.project(corner));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let steps = from.distance(to).ceil().max(1.0);
            for pixel in (0..=steps as u32).filter_map(|step| frame.pixel_at(from.lerp(to, step as f32 / steps))) {
                is_wall[pixel] |= ground[pixel].is_none_or(blocks);
            }
        }
    }
    is_wall
}
