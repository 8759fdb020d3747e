use glam::Vec2;
use surefoot_collide::__private::Nearby2d;
use surefoot_collide::{Body2d, Geometry2d, Layers, Queries2d};

use super::{PUSHES, closes};
use crate::{Circle, Hit, Walls};

/// The solids of a [`Geometry2d`] as walls: a level, a scene at a tick, or another engine's bodies. Pair it with an
/// [`Arena`](crate::Arena) for edges.
///
/// A one-way solid blocks from its one side. A moving solid pushes, and does not carry.
#[derive(Clone, Copy, Debug)]
pub struct Solids<G> {
    geometry: G,
    layers: Layers,
}

impl<G: Geometry2d> Solids<G> {
    /// Those on any of these layers.
    pub fn new(geometry: G, layers: Layers) -> Self {
        Self { geometry, layers }
    }
}

impl<G: Geometry2d> Walls for Solids<G> {
    fn sweep(&self, circle: Circle, motion: Vec2) -> Option<Hit> {
        let mut nearby = Nearby2d::new(&self.geometry, self.layers, Body2d::circle(circle.radius).ok()?);
        let (from, way) = (circle.centre.as_dvec2(), motion.as_dvec2());
        nearby.cover(from, from + way, 0.0);
        let hits = nearby.obstacles().filter_map(|obstacle| {
            let time = obstacle.sweep(from, way, 0.0, f64::INFINITY)?;
            let contact = obstacle.contact(from + way * time.clamp(0.0, 1.0), f64::INFINITY)?;
            // Judged by the centre, since a piece that rests on a one-way side can grow into it.
            let is_outside = obstacle.one_way().is_none() || contact.gap > -f64::from(circle.radius);
            let normal = contact.normal.as_vec2();
            (is_outside && obstacle.blocks_along(contact.normal) && closes(motion, normal))
                .then(|| Hit::new(time.clamp(0.0, 1.0) as f32, normal))
        });
        hits.map(Some).fold(None, Hit::sooner)
    }

    fn push_out(&self, circle: Circle) -> Vec2 {
        let Ok(body) = Body2d::circle(circle.radius) else { return circle.centre };
        let (mut nearby, mut centre) = (Nearby2d::new(&self.geometry, self.layers, body), circle.centre.as_dvec2());
        for _ in 0..PUSHES {
            nearby.cover(centre, centre, 0.0);
            let solid = nearby.obstacles().filter(|obstacle| obstacle.one_way().is_none());
            // The deepest first: a neighbour's corner, beside a seam, would push sideways.
            let deepest =
                solid.filter_map(|obstacle| obstacle.contact(centre, 0.0)).min_by(|a, b| a.gap.total_cmp(&b.gap));
            let Some(contact) = deepest.filter(|contact| contact.gap < 0.0) else { break };
            centre -= contact.normal * contact.gap;
        }
        centre.as_vec2()
    }

    fn overlaps(&self, circle: Circle) -> bool {
        Body2d::circle(circle.radius).is_ok_and(|body| self.geometry.overlaps(&body, circle.centre, self.layers))
    }
}
