//! Splits faces into triangles. A fan would cover the notch of a concave face.

use earcut::Earcut;
use glam::DVec3;

use crate::error::Fault;
use crate::limits::{self, Budget};

pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    picked: Vec<u32>,
    work: Budget,
}

impl Triangulator {
    pub(super) fn new() -> Self {
        Self { earcut: Earcut::new(), picked: Vec::new(), work: limits::POLYGON_WORK.budget() }
    }

    /// Appends triangles that cover `face` and keep its winding.
    pub(super) fn split(
        &mut self,
        face: &[u32],
        vertices: &[DVec3],
        triangles: &mut Vec<[u32; 3]>,
    ) -> Result<(), Fault> {
        if let &[a, b, c] = face {
            triangles.push([a, b, c]);
            return Ok(());
        }
        let origin = vertices[face[0] as usize];
        let corner = |index: u32| vertices[index as usize] - origin;
        let fan = face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]);
        let area = |[a, b, c]: [u32; 3]| (corner(b) - corner(a)).cross(corner(c) - corner(a));
        let normal: DVec3 = fan.clone().map(area).sum();

        // Where a fan is right it is kept: it is how editors draw a bent quad.
        if fan.clone().all(|triangle| area(triangle).dot(normal) >= 0.0) {
            triangles.extend(fan);
            return Ok(());
        }
        self.work.spend((face.len() as u64).pow(2))?;
        let across = normal.abs().max_position();
        let flattened = face.iter().map(|&index| [1, 2].map(|axis| corner(index)[(across + axis) % 3]));
        self.earcut.earcut(flattened, &[], &mut self.picked);
        triangles.extend(self.picked.as_chunks().0.iter().map(|picked: &[u32; 3]| {
            let [a, b, c] = picked.map(|index| face[index as usize]);
            if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
        }));
        Ok(())
    }
}
