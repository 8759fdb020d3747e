//! Solves several planes at once, for sliding and for pushing out.

use glam::Vec3;

use crate::tolerance::{GRAZING, PARALLEL};

/// What is left of a motion or a velocity that may enter none of the planes with these unit normals.
///
/// The planes are solved together, so their order does not matter: it runs along a face, else along a crease, else it
/// stops.
#[inline]
pub fn slide(motion: Vec3, normals: &[Vec3]) -> Vec3 {
    let slack = GRAZING * motion.abs().element_sum();
    nearest_allowed(motion, normals, |_| 0.0, slack).unwrap_or(Vec3::ZERO)
}

/// The point nearest to `wanted` that lies at least `least(i)` along each normal `i`, give or take `slack`.
///
/// When the best point so far breaks a further plane, the new best lies on that plane: so the search drops from space
/// to a plane, to a line, to a point.
#[inline]
pub(crate) fn nearest_allowed(
    wanted: Vec3,
    normals: &[Vec3],
    least: impl Fn(usize) -> f32,
    slack: f32,
) -> Option<Vec3> {
    let shortfall = |point: Vec3, plane: usize| least(plane) - point.dot(normals[plane]);
    let mut best = wanted;
    for face in 0..normals.len() {
        if shortfall(best, face) <= slack {
            continue;
        }
        let on_face = wanted + normals[face] * shortfall(wanted, face);
        best = on_face;
        for second in 0..face {
            if shortfall(best, second) <= slack {
                continue;
            }
            let crease = normals[face].cross(normals[second]);
            if crease.length_squared() < PARALLEL {
                return None;
            }
            best = on_face + crease.cross(normals[face]) * (shortfall(on_face, second) / crease.length_squared());
            for (third, normal) in normals[..second].iter().enumerate() {
                if shortfall(best, third) > slack {
                    best += crease * (shortfall(best, third) / crease.dot(*normal));
                }
            }
            // Written so that a NaN, from a plane that runs along the crease, counts as broken.
            if !(0..second).all(|third| shortfall(best, third) <= 2.0 * slack) {
                return None;
            }
        }
    }
    Some(best)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn motion_follows_a_face_then_a_crease_then_stops() {
        let motion = Vec3::new(-1.0, -2.0, -3.0);
        assert_eq!(slide(motion, &[Vec3::NEG_X]), motion);
        assert_eq!(slide(motion, &[Vec3::Y]), Vec3::new(-1.0, 0.0, -3.0));
        assert_eq!(slide(motion, &[Vec3::Y, Vec3::X]), Vec3::new(0.0, 0.0, -3.0));
        assert_eq!(slide(motion, &[Vec3::Y, Vec3::X, Vec3::Z]), Vec3::ZERO);
    }

    #[test]
    fn no_allowed_motion_is_nearer_than_the_slide_in_any_order() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let mut direction = || Vec3::from_array([(); 3].map(|()| random.random_range(-1.0..1.0))).normalize();
        for round in 0..3000 {
            let motion = direction();
            let mut normals: Vec<Vec3> = (0..1 + round % 5).map(|_| direction()).collect();
            let slid = slide(motion, &normals);
            assert!(normals.iter().all(|normal| normal.dot(slid) > -1e-4));
            for rival in (0..200).map(|_| direction()).filter(|rival| normals.iter().all(|n| n.dot(*rival) >= 0.0)) {
                assert!(rival.dot(motion) <= slid.length() + 1e-3);
            }
            normals.reverse();
            assert!(slide(motion, &normals).abs_diff_eq(slid, 2e-3));
        }
    }
}
