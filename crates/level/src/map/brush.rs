//! The corners of a brush. Each face starts as a vast square, and the other faces' planes cut it down.

use glam::DVec3;

use super::document::Face;
use crate::LoadErrorKind::Malformed;
use crate::error::Fault;
use crate::limits::{self, Budget};

// Lengths are the map's units.

/// A corner further out than this along an axis is what is left of a square.
const REACH: f64 = 2.0 * limits::MAP_UNITS.most as f64;
/// A corner this near to a plane is on it, so a face that is given twice does not cut itself away.
const ON_PLANE: f64 = 1e-6;
/// Corners this near are one, and a brush this thin is flat. Editors round the points of slanted faces.
const WELD: f64 = 1.0 / 256.0;
/// Corners are rounded to this, so that brushes which meet at one agree on it to the bit.
const GRID: f64 = 1.0 / 4096.0;

#[derive(Clone, Copy)]
struct Plane {
    normal: DVec3,
    distance: f64,
}

impl Plane {
    fn height_of(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }
}

/// None if the brush has no inside. Its upright faces are first moved out by `thickening`.
pub(super) fn corners(faces: &[Face], thickening: f64, work: &mut Budget) -> Result<Vec<DVec3>, Fault> {
    let plane = |face: &Face| {
        let is_upright = face.normal.z.abs() < 0.5;
        Plane { normal: face.normal, distance: face.distance + if is_upright { thickening } else { 0.0 } }
    };
    let mut planes: Vec<_> = faces.iter().map(plane).collect();
    let corners = enclosed(&planes, work)?;
    if is_open(&corners) {
        return Err(Malformed.because("the brush is open: a face is missing, or its three points lie on one line"));
    }
    if corners.is_empty() {
        planes.iter_mut().for_each(|plane| *plane = Plane { normal: -plane.normal, distance: -plane.distance });
        let reversed = enclosed(&planes, work)?;
        if !reversed.is_empty() && !is_open(&reversed) {
            return Err(Malformed.because("the brush is inside out: a face's points must run clockwise from outside"));
        }
    }
    Ok(corners)
}

fn is_open(corners: &[DVec3]) -> bool {
    corners.iter().any(|corner| corner.abs().max_element() > REACH)
}

/// The corners of the space behind all the planes, or none if that is empty or flat.
fn enclosed(planes: &[Plane], work: &mut Budget) -> Result<Vec<DVec3>, Fault> {
    let (mut corners, mut polygon, mut spare) = (Vec::<DVec3>::new(), Vec::new(), Vec::new());
    for (index, &plane) in planes.iter().enumerate() {
        polygon.clear();
        polygon.extend(square(plane));
        for &other in planes[..index].iter().chain(&planes[index + 1..]) {
            work.spend(1 + polygon.len() as u64)?;
            if polygon.iter().any(|&corner| other.height_of(corner) > ON_PLANE) {
                cut(&polygon, other, &mut spare);
                std::mem::swap(&mut polygon, &mut spare);
            }
        }
        for &corner in &polygon {
            work.spend(corners.len() as u64)?;
            if corners.iter().all(|known| known.distance_squared(corner) > WELD * WELD) {
                corners.push((corner / GRID).round() * GRID);
            }
        }
    }
    let is_flat = planes.iter().any(|plane| corners.iter().all(|&corner| plane.height_of(corner) > -WELD));
    Ok(if is_flat && !is_open(&corners) { Vec::new() } else { corners })
}

fn square(Plane { normal, distance }: Plane) -> [DVec3; 4] {
    let across = normal.cross(DVec3::AXES[normal.abs().min_position()]).normalize() * (4.0 * REACH);
    let along = normal.cross(across);
    [across + along, along - across, -across - along, across - along].map(|corner| normal * distance + corner)
}

/// Makes `kept` the part of a convex polygon that is behind a plane.
fn cut(polygon: &[DVec3], plane: Plane, kept: &mut Vec<DVec3>) {
    kept.clear();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|corner| plane.height_of(corner));
        if start <= ON_PLANE {
            kept.push(from);
        }
        if (start > ON_PLANE && end < -ON_PLANE) || (start < -ON_PLANE && end > ON_PLANE) {
            kept.push(from + (to - from) * (start / (start - end)));
        }
    }
}
