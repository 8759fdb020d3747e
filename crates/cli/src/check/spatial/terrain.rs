//! Questions to a 3D level.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use surefoot::collide::{Body, Bounds, Hit, Layers, Queries, Tag, math};
use surefoot::glam::{Vec3, Vec3Swizzles};
use surefoot::level::{Level, Spawn};

use super::{Physique, hollow};
use crate::check::coverage::scatter;
use crate::check::venue::{Sample, Terrain};
use crate::picture::{self, Chart};

/// Openings are looked for on a square of this many rays a side, a radius apart, so that none that fits a body is missed.
const OPENING_RAYS: i32 = 7;
/// The tags of volumes, as a Quake map has them.
const SCRIPTED_EXITS: [&str; 6] = ["teleport", "push", "hurt", "kill", "lava", "slime"];
/// In metres.
const CLEARANCE: f32 = 0.005;

pub(super) struct Space<'a> {
    level: &'a Level,
    layers: Layers,
    standing: Body,
    crouched: Body,
    /// The middle of a standing body, which no solid has any business in.
    core: Body,
    /// What a step or a hop would touch.
    reach: Body,
    least_floor_normal_y: f32,
    /// What the loader would pick if the level named no spawns.
    found_spawns: OnceLock<Vec<Spawn>>,
}

impl<'a> Space<'a> {
    pub(super) fn new(level: &'a Level, physique: &Physique) -> Result<Self> {
        let Physique { radius, height, .. } = *physique;
        Ok(Self {
            level,
            layers: physique.layers,
            standing: Body::capsule(radius, height)?,
            crouched: Body::capsule(radius, math::max(2.0 * radius, math::min(physique.crouch_height, height)))?,
            core: Body::capsule(math::max(radius / 2.0, 0.02), math::max(0.7 * height, 0.04))?,
            reach: Body::capsule(3.0 * radius, math::max(6.0 * radius, height + physique.jump_height))?,
            least_floor_normal_y: math::sin_cos(physique.slope_limit + 1.0).1,
            found_spawns: OnceLock::new(),
        })
    }

    fn ray(&self, from: Vec3, motion: Vec3) -> Option<Hit> {
        self.level.world().ray(from, motion, self.layers)
    }

    fn found_spawns(&self) -> &[Spawn] {
        let unmarked = || Level::from_solids(self.level.solids().map(|(name, solid)| (name, solid.clone())), []);
        self.found_spawns.get_or_init(|| unmarked().map(|level| level.spawns().to_vec()).unwrap_or_default())
    }

    /// Where a body comes free if it is put waist-deep into the ground here, provided that it stays sunk.
    fn fit_into(&self, ground: Vec3) -> Option<Vec3> {
        let (world, depth) = (self.level.world(), self.standing.height() / 2.0);
        let freed = world.depenetrate(&self.standing, ground - Vec3::Y * depth, CLEARANCE, self.layers);
        (freed.y < ground.y - depth / 2.0 && !world.overlaps(&self.standing, freed, self.layers)).then_some(freed)
    }

    fn sample(&self, [a, b, c]: [Vec3; 3], [u, v]: [f32; 2]) -> Option<Sample> {
        let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
        let (feet, normal) = (a + (b - a) * u + (c - a) * v, (b - a).cross(c - a).normalize());
        let lifted = feet + Vec3::Y * (self.crouched.radius() * (1.0 / normal.y.abs() - 1.0) + 4.0 * CLEARANCE);
        let Bounds { min, max } = self.level.bounds();
        let is_summit = feet.y > max.y - CLEARANCE && max.y - min.y > self.standing.height();
        (!self.level.world().overlaps(&self.crouched, lifted, self.layers)).then(|| Sample {
            feet,
            is_likely_floor: normal.y > 0.0 && !is_summit,
            is_roofed: self.ray(lifted, Vec3::Y * (max.y - min.y)).is_some(),
        })
    }
}

impl Terrain for Space<'_> {
    fn spawns(&self) -> Vec<Vec3> {
        self.level.spawns().iter().map(|spawn| spawn.position).collect()
    }

    fn names_spawns(&self) -> bool {
        self.level.spawns() != self.found_spawns()
    }

    fn other_starts(&self) -> Vec<Vec3> {
        self.found_spawns().iter().map(|spawn| spawn.position).collect()
    }

    fn ground_under(&self, point: Vec3) -> Option<f32> {
        let depth = point.y - self.level.bounds().min.y;
        (depth > 0.0).then(|| self.ray(point, Vec3::NEG_Y * (depth + 1.0))).flatten().map(|hit| hit.point.y)
    }

    fn buries(&self, feet: Vec3) -> bool {
        self.level.world().overlaps(&self.core, feet + Vec3::Y * 0.2 * self.standing.height(), self.layers)
    }

    fn encloses(&self, feet: Vec3, range: Bounds) -> bool {
        hollow::encloses(self.level, &self.standing, self.layers, feet, range)
    }

    fn has_scripted_exit(&self, feet: Vec3) -> bool {
        let volumes = self.level.world().triggers(&self.reach, feet, self.layers);
        volumes.iter().any(|(_, tag)| SCRIPTED_EXITS.map(Tag::new).contains(tag))
    }

    fn openings(&self, feet: Vec3) -> Vec<Vec3> {
        let (radius, waist) = (self.standing.radius(), Vec3::Y * self.crouched.height() / 2.0);
        let offset = |index: i32| Vec3::new((index % OPENING_RAYS) as f32, 0.0, (index / OPENING_RAYS) as f32);
        let offsets = (0..OPENING_RAYS.pow(2)).map(|index| (offset(index) - offset(OPENING_RAYS.pow(2) / 2)) * radius);
        let is_open = |offset: &Vec3| {
            let down = -waist - Vec3::Y * (self.standing.height() / 2.0);
            self.ray(feet + waist + offset, down).is_none() && self.ray(feet + waist, *offset).is_none()
        };
        let mut openings: Vec<_> = offsets.filter(is_open).collect();
        openings.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let mut middles = Vec::<Vec3>::new();
        for spot in openings.into_iter().map(|offset| feet + offset) {
            if middles.iter().all(|middle| middle.xz().distance(spot.xz()) > 3.0 * radius) {
                middles.extend(self.fit_into(spot));
            }
        }
        middles
    }

    fn samples(&self, count: usize) -> Vec<Sample> {
        let solids = || self.level.world().solids().iter().filter(|solid| !solid.is_trigger());
        let floors = || {
            solids().flat_map(|solid| solid.triangles()).filter_map(|[a, b, c]| {
                let normal = (b - a).cross(c - a);
                (normal.y.abs() > self.least_floor_normal_y * normal.length()).then_some(([a, b, c], normal.y.abs()))
            })
        };
        scatter(floors, count).into_iter().filter_map(|(triangle, spot)| self.sample(triangle, spot)).collect()
    }

    fn name_near(&self, feet: Vec3, looks_down: bool) -> Option<&str> {
        let (centre, reach) = (feet + Vec3::Y * self.standing.radius(), 2.0 * self.standing.height());
        let ways = (0..27).map(|index| Vec3::from([index, index / 3, index / 9].map(|part| (part % 3 - 1) as f32)));
        let hits = ways
            .filter(|way| looks_down || way.y >= 0.0)
            .filter_map(|way| self.ray(centre, way.try_normalize()? * reach));
        let nearest = hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction))?;
        self.level.solids().nth(nearest.solid.number() as usize).map(|(name, _)| name).filter(|name| !name.is_empty())
    }

    fn in_level(&self, point: Vec3) -> Vec3 {
        point
    }

    fn save_picture(&self, chart: &Chart, file: &Path) -> Result<()> {
        picture::save_faults(self.level, chart, file)
    }
}
