//! Contacts and sweeps of a convex body among the pieces of a batch.

use glam::{DVec3, Vec3};

use super::Polytope;
use super::nearest::{Separation, separation};
use crate::contact::Found;
use crate::kernel::{Blocks, Source};
use crate::piece::Piece;
use crate::tolerance::{ARRIVED, GRAZING, SAME_NORMAL};
use crate::{Bounds, Contact, Hit};

/// A sweep closes in from one side and gains digits quickly, so this is only a bound.
const ADVANCES: usize = 32;

/// Lists in `found` every piece within `margin` of the body. `region` holds all such pieces.
pub(crate) fn find_contacts(
    blocks: &Blocks,
    body: &Polytope,
    at: Vec3,
    margin: f32,
    region: Bounds,
    found: &mut Vec<Found>,
) {
    for (piece, source) in blocks.pieces_in(region) {
        let pair = Pair::new(body, piece, source, at);
        if !pair.keeps_off_plane(DVec3::ZERO, margin) {
            let contact = pair.contact(pair.separation(DVec3::ZERO));
            found.extend((contact.gap <= margin).then_some(Found { contact, order: source.order() }));
        }
    }
}

/// The first piece that the body meets, when it is larger by `margin`. One that it already overlaps blocks it only from
/// going deeper.
pub(crate) fn first_hit(
    blocks: &Blocks,
    body: &Polytope,
    from: Vec3,
    motion: Vec3,
    margin: f32,
    region: Bounds,
) -> Option<Hit> {
    let hits = blocks.pieces_in(region).filter_map(|(piece, source)| {
        Some((Pair::new(body, piece, source, from).sweep(motion.as_dvec3(), margin)?, source.order()))
    });
    hits.reduce(|a, b| if (b.0.fraction, b.1) < (a.0.fraction, a.1) { b } else { a }).map(|(hit, _)| hit)
}

/// A body, and a piece as seen from its feet.
struct Pair<'a> {
    body: &'a Polytope,
    feet: DVec3,
    corners: [DVec3; 3],
    /// Towards the body.
    face: Option<DVec3>,
    piece: Piece,
    source: Source,
}

impl<'a> Pair<'a> {
    fn new(body: &'a Polytope, piece: Piece, source: Source, feet: Vec3) -> Self {
        let feet = feet.as_dvec3();
        let (corners, normal) = (piece.corners.map(|corner| corner.as_dvec3() - feet), piece.normal.as_dvec3());
        let side = if normal.dot(body.centre - corners[0]) < 0.0 { -1.0 } else { 1.0 };
        Self { body, feet, corners, face: (piece.radius == 0.0).then(|| normal * side), piece, source }
    }

    fn keeps_off_plane(&self, motion: DVec3, margin: f32) -> bool {
        self.face.is_some_and(|face| {
            let spare = face.dot(self.body.furthest(-face) - self.corners[0]) - f64::from(margin);
            spare > 0.0 && spare + face.dot(motion) > 0.0
        })
    }

    fn separation(&self, moved: DVec3) -> Separation {
        let corners = self.corners.map(|corner| corner - moved);
        let face = self.face.map(|face| if face.dot(self.body.centre - corners[0]) < 0.0 { -face } else { face });
        let found = separation(self.body, corners, face);
        Separation { point: found.point + moved, ..found }
    }

    /// The distance is a convex function of time, so its tangent never leads past the first touch.
    fn sweep(&self, motion: DVec3, margin: f32) -> Option<Hit> {
        if self.keeps_off_plane(motion, margin) {
            return None;
        }
        let mut time = 0.0;
        for advance in 1.. {
            let found = self.separation(motion * time);
            let (gap, closing) = (found.distance - f64::from(self.piece.radius + margin), -found.normal.dot(motion));
            if closing <= f64::from(GRAZING) * motion.abs().element_sum() {
                break;
            }
            if gap <= ARRIVED || advance == ADVANCES {
                return Some(self.contact(found).hit(time as f32));
            }
            time += (gap - ARRIVED / 2.0) / closing;
            if time > 1.0 {
                break;
            }
        }
        None
    }

    fn contact(&self, Separation { distance, normal, point }: Separation) -> Contact {
        let (normal, Piece { normal: face, radius, .. }) = (normal.as_vec3(), self.piece);
        let face = [face, -face].into_iter().find(|face| face.distance_squared(normal) <= SAME_NORMAL);
        Contact {
            gap: distance as f32 - radius,
            point: (self.feet + point).as_vec3() + normal * radius,
            normal: face.unwrap_or(normal),
            on_edge: face.is_none() && radius == 0.0,
            solid: self.source.solid,
            surface: self.source.surface,
        }
    }
}
