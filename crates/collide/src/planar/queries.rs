use glam::Vec2;

use super::{Body2d, Geometry2d, Nearby2d};
use crate::{Layers, SolidId, Tag};

/// Where a sweep or a ray first met a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit2d {
    /// The share of the motion that was free, from 0 to 1.
    pub fraction: f32,
    /// On the solid.
    pub point: Vec2,
    /// The unit direction from the solid to the body.
    pub normal: Vec2,
    /// The solid.
    pub solid: SolidId,
    /// What it is made of.
    pub surface: Tag,
}

/// Single questions to any [`Geometry2d`].
pub trait Queries2d: Geometry2d + Sized {
    /// The first solid that a body meets as its centre moves. One that it already overlaps stops it only from going deeper,
    /// and one that it only slides along does not stop it. A one-way solid is met only on its blocking side, from outside.
    fn sweep(&self, body: &Body2d, from: impl Into<Vec2>, motion: impl Into<Vec2>, layers: Layers) -> Option<Hit2d> {
        first_hit(self, *body, [from.into(), motion.into()], layers, 0.0)
    }

    /// The first solid on the segment from `origin` to `origin + motion`.
    fn ray(&self, origin: impl Into<Vec2>, motion: impl Into<Vec2>, layers: Layers) -> Option<Hit2d> {
        first_hit(self, Body2d::POINT, [origin.into(), motion.into()], layers, f64::INFINITY)
    }

    /// Whether a body with its centre here overlaps any solid, one-way ones included. Touching is not overlapping.
    fn overlaps(&self, body: &Body2d, at: impl Into<Vec2>, layers: Layers) -> bool {
        let (mut nearby, at) = (Nearby2d::new(self, layers, *body), at.into().as_dvec2());
        nearby.cover(at, at, 0.0);
        nearby.obstacles().any(|obstacle| obstacle.contact(at, 0.0).is_some_and(|contact| contact.gap < 0.0))
    }
}

impl<G: Geometry2d> Queries2d for G {}

fn first_hit(geometry: &dyn Geometry2d, body: Body2d, way: [Vec2; 2], layers: Layers, graze: f64) -> Option<Hit2d> {
    let [from, motion] = Some(way).filter(|way| way.iter().all(|part| part.is_finite()))?.map(|part| part.as_dvec2());
    let mut nearby = Nearby2d::new(geometry, layers, body);
    nearby.cover(from, from + motion, 0.0);
    let hits = nearby.obstacles().filter_map(|obstacle| {
        let time = obstacle.sweep(from, motion, 0.0, graze)?;
        let mut contact = obstacle.contact(from + motion * time.clamp(0.0, 1.0), f64::INFINITY)?;
        // A point on a segment is on both of its sides, and only the motion tells which it came to.
        if contact.normal.dot(motion) > 0.0 {
            contact.normal = -contact.normal;
        }
        let blocks = obstacle.one_way().is_none() || time >= 0.0 && obstacle.blocks_along(contact.normal);
        blocks.then_some((time, obstacle, contact))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(time, obstacle, contact)| Hit2d {
        fraction: time.clamp(0.0, 1.0) as f32,
        point: contact.point.as_vec2(),
        normal: contact.normal.as_vec2(),
        solid: obstacle.solid(),
        surface: obstacle.surface(),
    })
}
