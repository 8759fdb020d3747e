//! How far a convex body is from a triangle, or how deep in it.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::{Polytope, furthest};
use crate::tolerance::{APART, FACE_PREFERENCE, PARALLEL};

/// The search ends in a handful of rounds. This only bounds it.
const ROUNDS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub(super) struct Separation {
    /// Negative where they overlap.
    pub(super) distance: f64,
    /// From the triangle to the body.
    pub(super) normal: DVec3,
    /// On the triangle.
    pub(super) point: DVec3,
}

/// A point of the body less a point of the triangle, and that point of the triangle.
type Difference = (DVec3, DVec3);

/// `face` is the triangle's normal, towards the body. A triangle that has shrunk to a line or a point has none.
pub(super) fn separation(body: &Polytope, triangle: [DVec3; 3], face: Option<DVec3>) -> Separation {
    face.and_then(|face| over_face(body, triangle, face))
        .or_else(|| apart(body, triangle))
        .unwrap_or_else(|| overlapping(body, triangle, face))
}

fn from_plane(body: &Polytope, on_plane: DVec3, normal: DVec3) -> Separation {
    let corner = body.furthest(-normal);
    let distance = normal.dot(corner - on_plane);
    Separation { distance, normal, point: corner - normal * distance }
}

/// The usual case: the corner that is nearest to the plane is straight above the triangle.
fn over_face(body: &Polytope, [a, b, c]: [DVec3; 3], face: DVec3) -> Option<Separation> {
    let found = from_plane(body, a, face);
    let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).cross(found.point - from).dot(face));
    let inside = sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0);
    (inside && found.distance >= 0.0).then_some(found)
}

/// Gilbert, Johnson and Keerthi's search for the difference that is nearest to zero.
fn apart(body: &Polytope, triangle: [DVec3; 3]) -> Option<Separation> {
    let least_along = |direction: DVec3| {
        let point = furthest(&triangle, direction);
        (body.furthest(-direction) - point, point)
    };
    let mut nearest = least_along(body.centre - triangle[0]);
    let mut simplex = ArrayVec::<Difference, 3>::from_iter([nearest]);
    for _ in 0..ROUNDS {
        let (squared, newest) = (nearest.0.length_squared(), least_along(nearest.0));
        if squared < APART * APART {
            return None;
        }
        if squared - nearest.0.dot(newest.0) <= 1e-11 * squared {
            break;
        }
        if let [a, b, c] = simplex[..]
            && encloses_zero([a.0, b.0, c.0, newest.0])
        {
            return None;
        }
        let Some(nearer) = nearer_with(&mut simplex, newest, squared) else { break };
        nearest = nearer;
    }
    let distance = nearest.0.length();
    (distance >= APART).then(|| Separation { distance, normal: nearest.0 / distance, point: nearest.1 })
}

fn encloses_zero([a, b, c, d]: [DVec3; 4]) -> bool {
    let volumes = [b.cross(c).dot(d), a.cross(d).dot(c), a.cross(b).dot(d), a.cross(c).dot(b)];
    volumes.iter().all(|volume| *volume > 0.0) || volumes.iter().all(|volume| *volume < 0.0)
}

/// The nearest point on the corner, edges and faces that `newest` adds, if its square is below `best`. The simplex
/// becomes the feature that it lies on.
fn nearer_with(simplex: &mut ArrayVec<Difference, 3>, newest: Difference, mut best: f64) -> Option<Difference> {
    let (old, mut nearest) = (simplex.clone(), None);
    let mut offer = |others: &[(Difference, f64)]| {
        let add = |sum: Difference, (other, share): &(Difference, f64)| {
            (sum.0 + (other.0 - newest.0) * *share, sum.1 + (other.1 - newest.1) * *share)
        };
        let point = others.iter().fold(newest, add);
        let inside = others.iter().all(|(_, share)| *share > 0.0) && others.iter().map(|o| o.1).sum::<f64>() < 1.0;
        if inside && point.0.length_squared() < best {
            (best, nearest) = (point.0.length_squared(), Some(point));
            *simplex = others.iter().map(|(other, _)| *other).chain([newest]).collect();
        }
    };
    offer(&[]);
    for (index, &first) in old.iter().enumerate() {
        let u = first.0 - newest.0;
        offer(&[(first, -newest.0.dot(u) / u.dot(u))]);
        for &second in &old[..index] {
            let v = second.0 - newest.0;
            let across = u.cross(v);
            let scaled = across / across.dot(across);
            offer(&[(first, v.cross(newest.0).dot(scaled)), (second, newest.0.cross(u).dot(scaled))]);
        }
    }
    nearest
}

/// The separating axis along which they overlap least.
#[cold]
fn overlapping(body: &Polytope, triangle: [DVec3; 3], face: Option<DVec3>) -> Separation {
    let [a, b, c] = triangle;
    let sides = [b - a, c - b, a - c].map(DVec3::normalize_or_zero);
    let crossed = sides.iter().flat_map(|side| body.edges.iter().map(|edge| side.cross(*edge)));
    let crossed = crossed.filter(|axis| axis.length_squared() > f64::from(PARALLEL)).map(DVec3::normalize);

    let mut best = from_plane(body, a, face.unwrap_or(DVec3::Y));
    let mut to_beat = face.map_or(f64::NEG_INFINITY, |_| best.distance + f64::from(FACE_PREFERENCE));
    for normal in body.normals.iter().copied().chain(crossed).flat_map(|axis| [axis, -axis]) {
        let point = furthest(&triangle, normal);
        let distance = normal.dot(body.furthest(-normal) - point);
        if distance > to_beat {
            (to_beat, best) = (distance, Separation { distance, normal, point });
        }
    }
    best
}
