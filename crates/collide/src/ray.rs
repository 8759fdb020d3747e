//! A ray against one piece, in double precision: rays are long, and have no radius to hide rounding in.

use glam::{DVec3, Vec3};

use crate::piece::Piece;
use crate::tolerance::RAY_SEAM;

/// The share of the motion after which the ray meets the piece, and the normal there.
#[inline]
pub(crate) fn cast(piece: &Piece, origin: Vec3, motion: Vec3) -> Option<(f32, Vec3)> {
    let [a, b, c] = piece.corners.map(|corner| corner.as_dvec3() - origin.as_dvec3());
    let (time, normal) = if piece.radius == 0.0 {
        (
            to_triangle([a, b, c], motion.as_dvec3())?,
            if piece.normal.dot(motion) > 0.0 { -piece.normal } else { piece.normal },
        )
    } else {
        let time = to_capsule(a, b, f64::from(piece.radius), motion.as_dvec3())?;
        let point = motion.as_dvec3() * time;
        (time, (point - nearest_on_segment(a, b, point)).as_vec3().normalize_or(Vec3::Y))
    };
    (0.0..=1.0).contains(&time).then_some((time as f32, normal))
}

fn to_triangle([a, b, c]: [DVec3; 3], motion: DVec3) -> Option<f64> {
    let across = (b - a).cross(c - a);
    let closing = across.dot(motion);
    let weights = [(a, b), (b, c), (c, a)].map(|(from, to)| from.cross(to - from).dot(motion) / closing);
    weights.iter().all(|weight| *weight >= -RAY_SEAM).then(|| across.dot(a) / closing)
}

fn to_capsule(from: DVec3, to: DVec3, radius: f64, motion: DVec3) -> Option<f64> {
    let to_sphere = |centre: DVec3, motion: DVec3| {
        let (excess, closing) = (centre.length_squared() - radius * radius, centre.dot(motion));
        let discriminant = closing * closing - motion.length_squared() * excess;
        if excess <= 0.0 {
            Some(0.0)
        } else {
            (closing > 0.0 && discriminant >= 0.0).then(|| excess / (closing + discriminant.sqrt()))
        }
    };
    // Where the ray enters the endless cylinder tells which of the spheres along the segment it meets first.
    let axis = (to - from).normalize_or_zero();
    let at_cylinder = to_sphere(from.reject_from_normalized(axis), motion.reject_from_normalized(axis))?;
    to_sphere(nearest_on_segment(from, to, motion * at_cylinder), motion)
}

fn nearest_on_segment(from: DVec3, to: DVec3, point: DVec3) -> DVec3 {
    let (axis, length) = (to - from).normalize_and_length();
    from + axis * (point - from).dot(axis).clamp(0.0, length)
}
