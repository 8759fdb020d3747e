//! The pieces that the course is made of.

use glam::Vec3;
use surefoot_collide::{Rotation, Shape, ShapeError, Solid, Tag};

use crate::{Level, Spawn};

pub(super) const NORTH: Vec3 = Vec3::NEG_Z;
pub(super) const SOUTH: Vec3 = Vec3::Z;
pub(super) const EAST: Vec3 = Vec3::X;

/// Of stairs and slopes.
const HALF_WIDTH: f32 = 2.0;
const RISER: f32 = 0.25;
const TREAD: f32 = 0.5;

#[derive(Default)]
pub(super) struct Builder {
    solids: Vec<(String, Solid)>,
}

impl Builder {
    pub(super) fn place(
        &mut self,
        name: &str,
        surface: &str,
        shape: Result<Shape, ShapeError>,
        at: Vec3,
        turn: Rotation,
    ) {
        let solid = Solid::new(shape.expect("the course's shapes are valid"));
        self.solids.push((name.to_owned(), solid.at(at).turned(turn).with_surface(Tag::new(surface))));
    }

    /// Changes the solid that was placed last.
    pub(super) fn amend(&mut self, change: impl FnOnce(Solid) -> Solid) {
        let last = self.solids.pop();
        self.solids.extend(last.map(|(name, solid)| (name, change(solid))));
    }

    /// A box, by its two ends along X, Y and Z.
    pub(super) fn block(&mut self, name: &str, surface: &str, ends: [[f32; 2]; 3]) {
        let [a, b] = [0, 1].map(|end| Vec3::from(ends.map(|axis| axis[end])));
        self.place(name, surface, Shape::cuboid((b - a).abs()), a.midpoint(b), Rotation::IDENTITY);
    }

    pub(super) fn hull(&mut self, name: &str, surface: &str, points: impl Iterator<Item = Vec3>) {
        self.place(name, surface, Shape::hull(points), Vec3::ZERO, Rotation::IDENTITY);
    }

    /// A flight that climbs in the direction `uphill` from the floor to the middle of an edge at `top`.
    pub(super) fn stairs(&mut self, name: &str, top: Vec3, uphill: Vec3) {
        let side = uphill.cross(Vec3::Y) * HALF_WIDTH;
        for step in 1..(top.y / RISER).round() as u32 {
            let back = top - (uphill * TREAD + Vec3::Y * RISER) * step as f32;
            let (a, b) = (back - side, back + side + uphill * TREAD);
            self.block(name, "stone", [[a.x, b.x], [0.0, back.y], [a.z, b.z]]);
        }
    }

    /// A wedge that climbs as [`stairs`](Self::stairs) do, named for its angle.
    pub(super) fn slope(&mut self, degrees: u8, top: Vec3, uphill: Vec3) {
        let side = uphill.cross(Vec3::Y) * HALF_WIDTH;
        let heel = top.with_y(0.0);
        let toe = heel - uphill * top.y / libm::tanf(f32::from(degrees).to_radians());
        let corners = [top, heel, toe].into_iter().flat_map(|point| [point - side, point + side]);
        self.hull(&format!("slope_{degrees}"), "stone", corners);
    }

    pub(super) fn finish(self, spawns: impl Iterator<Item = Spawn>) -> Level {
        let (names, solids): (Vec<_>, Vec<_>) = self.solids.into_iter().unzip();
        Level::from_solids(names.iter().map(String::as_str).zip(solids), spawns).expect("the course is a valid level")
    }
}
