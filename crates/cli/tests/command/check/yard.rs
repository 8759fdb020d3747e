//! Builds small walled levels as OBJ text.

use std::fmt::Write;

use surefoot::collide::Rotation;
use surefoot::glam::{Vec3, vec3};

use super::check;
use crate::Outcome;

/// Half the side of the yard.
pub(super) const HALF: f32 = 5.0;
/// No jump from any crate here clears it.
pub(super) const WALL: f32 = 9.0;
pub(super) const WHOLE: Plan = [-HALF, -HALF, HALF, HALF];

/// The least X and Z, and the greatest.
pub(super) type Plan = [f32; 4];

#[derive(Clone, Default)]
pub(super) struct Yard {
    pub(super) obj: String,
    /// Turns all that is added afterwards.
    yaw: f32,
}

impl Yard {
    pub(super) fn turned(yaw: f32) -> Self {
        Self { yaw, ..Self::default() }
    }

    pub(super) fn walled() -> Self {
        Self::default().walls(WHOLE, [0.0, WALL])
    }

    /// Walled, with a spawn in a corner and no floor.
    pub(super) fn shell() -> Self {
        Self::walled().spawn([-4.4, 0.0, -4.4])
    }

    pub(super) fn place(&self, point: impl Into<Vec3>) -> [f32; 3] {
        (Rotation::yaw(self.yaw) * point.into()).into()
    }

    pub(super) fn named(mut self, name: &str) -> Self {
        writeln!(self.obj, "o {name}").unwrap();
        self
    }

    pub(super) fn face<const CORNERS: usize>(mut self, corners: [[f32; 3]; CORNERS]) -> Self {
        for [x, y, z] in corners.map(|corner| self.place(corner)) {
            writeln!(self.obj, "v {x} {y} {z}").unwrap();
        }
        let indices: Vec<_> = (1..=CORNERS).rev().map(|back| format!("-{back}")).collect();
        writeln!(self.obj, "{} {}", if CORNERS == 1 { "p" } else { "f" }, indices.join(" ")).unwrap();
        self
    }

    pub(super) fn spawn(self, feet: [f32; 3]) -> Self {
        let name = format!("spawn.{}", self.obj.len());
        self.named(&name).face([feet]).named("yard")
    }

    pub(super) fn floor(self, [west, north, east, south]: Plan, y: f32) -> Self {
        self.face([[west, y, north], [west, y, south], [east, y, south], [east, y, north]])
    }

    pub(super) fn floor_around(self, [west, north, east, south]: Plan) -> Self {
        let sides = [[-HALF, -HALF, west, HALF], [east, -HALF, HALF, HALF]];
        let ends = [[west, -HALF, east, north], [west, south, east, HALF]];
        sides.into_iter().chain(ends).fold(self, |yard, plan| yard.floor(plan, 0.0))
    }

    /// From one corner of the plan to the other.
    pub(super) fn wall(self, [x, z, to_x, to_z]: Plan, [low, high]: [f32; 2]) -> Self {
        self.face([[x, low, z], [to_x, low, to_z], [to_x, high, to_z], [x, high, z]])
    }

    /// They face outwards.
    pub(super) fn walls(self, [west, north, east, south]: Plan, heights: [f32; 2]) -> Self {
        let corners = [[west, north], [west, south], [east, south], [east, north], [west, north]];
        corners.windows(2).fold(self, |yard, ends| yard.wall([ends[0][0], ends[0][1], ends[1][0], ends[1][1]], heights))
    }

    pub(super) fn block(self, name: &str, plan: Plan, heights: [f32; 2]) -> Self {
        self.named(name).walls(plan, heights).floor(plan, heights[1]).named("yard")
    }

    pub(super) fn pit(self, plan: Plan, depth: f32) -> Self {
        self.floor_around(plan).named("pit").walls(plan, [-depth, 0.0]).floor(plan, -depth).named("yard")
    }

    /// A trench of two steep faces along Z, with closed ends.
    pub(super) fn wedge(self, plan @ [west, north, east, south]: Plan, depth: f32) -> Self {
        let keel = |z| vec3(west.midpoint(east), -depth, z).to_array();
        let side = |yard: Self, x| yard.face([[x, 0.0, north], [x, 0.0, south], keel(south), keel(north)]);
        let end = |yard: Self, z| yard.face([[west, 0.0, z], [east, 0.0, z], keel(z)]);
        [north, south].into_iter().fold([west, east].into_iter().fold(self.floor_around(plan), side), end)
    }

    #[track_caller]
    pub(super) fn check(&self, flags: &str) -> Outcome {
        check("yard.obj", &self.obj, flags)
    }
}
