//! Questions to a 2D level.

use std::path::Path;

use anyhow::Result;
use surefoot::collide::{Body2d, Bounds, Layers, Queries2d, World2d, math};
use surefoot::glam::{Vec2, Vec3};
use surefoot::level::{ItemRole, Level2d};

use super::{Axes, Runner};
use crate::check::coverage::scatter;
use crate::check::venue::{Gauge, Sample, Terrain};
use crate::picture::{self, Chart};

/// Openings are looked for with this many rays to a body's width, out to this many widths on each side.
const RAYS_A_WIDTH: i32 = 64;
const OPENING_REACH: i32 = 2;
/// Of a body's height.
const CLEARANCE: f32 = 0.02;
const START_CANDIDATES: usize = 4096;

pub(super) struct Plane<'a> {
    level: &'a Level2d,
    /// Without the one-way solids, which a body may well be in.
    walls: World2d,
    gauge: &'a Gauge,
    axes: Axes,
    layers: Layers,
    body: Body2d,
    /// The middle of the body, which no solid has any business in.
    core: Body2d,
    least_floor_normal_y: f32,
}

impl<'a> Plane<'a> {
    pub(super) fn new(level: &'a Level2d, runner: &'a Runner, body: Body2d) -> Result<Self> {
        let (walls, settings) = (level.world().solids().iter(), runner.platformer.settings());
        Ok(Self {
            level,
            walls: World2d::new(walls.filter(|solid| solid.one_way_normal().is_none()).cloned())?,
            gauge: &runner.gauge,
            axes: runner.axes,
            layers: settings.layers,
            body,
            core: Body2d::rectangle(body.size() * 0.4).unwrap_or(body),
            least_floor_normal_y: math::sin_cos(settings.max_slope_angle + 1.0).1,
        })
    }

    fn ray(&self, from: Vec3, motion: Vec3) -> Option<Vec3> {
        let hit = self.level.world().ray(self.axes.in_level(from), self.axes.in_level(motion), self.layers)?;
        Some(from + motion * hit.fraction)
    }

    fn overlaps(&self, body: &Body2d, feet: Vec3) -> bool {
        self.walls.overlaps(body, self.axes.in_level(feet + Vec3::Y * self.gauge.height / 2.0), self.layers)
    }

    /// The gentle edges of a part, with their widths.
    fn ledges(&self, (corners, radius): (Vec<Vec2>, f32)) -> impl Iterator<Item = ([Vec3; 2], f32)> {
        let count = corners.len();
        (0..if count == 2 { 1 } else { count }).filter_map(move |index| {
            let [from, to] = [index, index + 1].map(|end| self.axes.upright(corners[end % count]) + Vec3::Y * radius);
            let width = (to.x - from.x).abs();
            (width > self.least_floor_normal_y * from.distance(to)).then_some(([from, to], width))
        })
    }

    fn sample(&self, [from, to]: [Vec3; 2], fraction: f32) -> Option<Sample> {
        let rise = ((to.y - from.y) / (to.x - from.x)).abs() * self.gauge.width / 2.0;
        let feet = from.lerp(to, fraction) + Vec3::Y * (rise + CLEARANCE * self.gauge.height);
        let [bottom, top] = self.axes.heights(self.level.bounds());
        (!self.overlaps(&self.body, feet)).then(|| Sample {
            feet,
            is_likely_floor: feet.y < top || top - bottom < 2.0 * self.gauge.height,
            is_roofed: self.ray(feet, Vec3::Y * (top - bottom)).is_some(),
        })
    }
}

impl Terrain for Plane<'_> {
    fn spawns(&self) -> Vec<Vec3> {
        self.level.spawns().iter().map(|spawn| self.axes.upright(spawn.feet)).collect()
    }

    fn names_spawns(&self) -> bool {
        // The built-in course has no items.
        let items = &self.level.contents().items;
        items.is_empty() || items.iter().any(|item| item.role == ItemRole::Spawn)
    }

    /// The free ground that is nearest to the first spawn.
    fn other_starts(&self) -> Vec<Vec3> {
        let spawn = self.spawns().first().copied().unwrap_or_default();
        let floors = self.samples(START_CANDIDATES).into_iter().filter(|sample| sample.is_likely_floor);
        let nearest = floors.map(|sample| sample.feet).min_by(|a, b| a.distance(spawn).total_cmp(&b.distance(spawn)));
        nearest.into_iter().collect()
    }

    fn ground_under(&self, point: Vec3) -> Option<f32> {
        let depth = point.y - self.gauge.bottom;
        (depth > 0.0).then(|| self.ray(point, Vec3::NEG_Y * (depth + 1.0))).flatten().map(|ground| ground.y)
    }

    fn buries(&self, feet: Vec3) -> bool {
        self.overlaps(&self.core, feet)
    }

    /// 2D solids are filled.
    fn encloses(&self, _: Vec3, _: Bounds) -> bool {
        false
    }

    /// There are no volumes in 2D.
    fn has_scripted_exit(&self, _: Vec3) -> bool {
        false
    }

    fn openings(&self, feet: Vec3) -> Vec<Vec3> {
        let Gauge { width, height, .. } = *self.gauge;
        let spot = |ray: i32| feet + Vec3::X * width * ray as f32 / RAYS_A_WIDTH as f32;
        let is_open = |&ray: &i32| self.ray(spot(ray) + Vec3::Y * height / 2.0, Vec3::NEG_Y * height).is_none();
        let open: Vec<_> = (-OPENING_REACH * RAYS_A_WIDTH..=OPENING_REACH * RAYS_A_WIDTH).filter(is_open).collect();
        let gaps = open.chunk_by(|a, b| a + 1 == *b).filter(|gap| gap.len() >= RAYS_A_WIDTH as usize);
        gaps.map(|gap| spot(gap[0]).midpoint(spot(gap[gap.len() - 1]))).collect()
    }

    fn samples(&self, count: usize) -> Vec<Sample> {
        let parts = || self.level.world().solids().iter().flat_map(|solid| solid.parts());
        let spots = scatter(|| parts().flat_map(|part| self.ledges(part)), count);
        spots.into_iter().filter_map(|(ledge, [fraction, _])| self.sample(ledge, fraction)).collect()
    }

    /// The loader keeps no names in 2D.
    fn name_near(&self, _: Vec3, _: bool) -> Option<&str> {
        None
    }

    fn in_level(&self, point: Vec3) -> Vec3 {
        self.axes.in_level(point).extend(0.0)
    }

    fn save_picture(&self, chart: &Chart, file: &Path) -> Result<()> {
        picture::save_faults_2d(self.level, chart, file)
    }
}
