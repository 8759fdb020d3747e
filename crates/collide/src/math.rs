//! Functions that give the same bits on every machine, for use inside a simulation step.
//!
//! `+ - * /`, `sqrt`, `abs`, `round`, `floor`, `clamp`, and arithmetic on glam's `Vec2` and `Vec3` are safe as they
//! are. The standard library's trigonometry, `exp`, `powf`, `min` and `max` are not, and nor are glam's `Quat` and
//! `Vec3A`.

use glam::{DVec2, Vec2};

/// The smaller value. Unlike `f32::min`, it picks between zeros of opposite sign in the same way everywhere.
#[inline]
pub fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// The larger value. Unlike `f32::max`, it picks between zeros of opposite sign in the same way everywhere.
#[inline]
pub fn max(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// The sine and cosine of an angle in degrees, exact at right angles.
#[inline]
pub fn sin_cos(degrees: f32) -> (f32, f32) {
    let degrees = if degrees.abs() <= 720.0 { degrees } else { wrap_degrees(degrees) };
    // Adding this rounds to a whole number, and leaves that in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let rounded = degrees * (1.0 / 90.0) + ROUNDER;
    let (x, quarters) = (f64::from(degrees - (rounded - ROUNDER) * 90.0).to_radians(), rounded.to_bits());
    // Taylor's series for sin(x) / x and cos(x), which within 45° are as good as an `f32`. Unlike libm's they have no branch
    // and share their instructions, and every tick needs them.
    const TERMS: [[f64; 2]; 4] = [
        [-1.0 / 6.0, -1.0 / 2.0],
        [1.0 / 120.0, 1.0 / 24.0],
        [-1.0 / 5040.0, -1.0 / 720.0],
        [1.0 / 362_880.0, 1.0 / 40_320.0],
    ];
    let ([a, b, c, d], x2) = (TERMS.map(DVec2::from), x * x);
    let series = (a * x2 + 1.0) + ((b + c * x2) + d * (x2 * x2)) * (x2 * x2);
    let Vec2 { x: sin, y: cos } = (series * DVec2::new(x, 1.0)).as_vec2();
    let turns = [sin, cos, -sin, -cos];
    (turns[quarters as usize & 3], turns[quarters.wrapping_add(1) as usize & 3])
}

/// The angle of the point (x, y) from the +X axis, in degrees from -180 to 180.
pub fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2f(y, x).to_degrees()
}

/// e to the power of `x`.
pub fn exp(x: f32) -> f32 {
    libm::expf(x)
}

/// `base` to the power of `exponent`.
pub fn pow(base: f32, exponent: f32) -> f32 {
    libm::powf(base, exponent)
}

/// The same direction as an angle from -180 (included) to 180 (excluded) degrees.
#[inline]
pub fn wrap_degrees(degrees: f32) -> f32 {
    if (-180.0..180.0).contains(&degrees) {
        return degrees;
    }
    match libm::fmodf(degrees, 360.0) {
        turn if turn >= 180.0 => turn - 360.0,
        turn if turn < -180.0 => turn + 360.0,
        turn => turn,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn right_angles_are_exact() {
        assert_eq!([0.0, 90.0, 180.0, -90.0].map(sin_cos), [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)]);
    }

    #[test]
    fn sine_and_cosine_match_double_precision_all_the_way_round() {
        for step in -7200..7200 {
            let degrees = step as f32 / 10.0;
            let (sin, cos) = sin_cos(degrees);
            let (exact_sin, exact_cos) = libm::sincos(f64::from(degrees).to_radians());
            assert!((f64::from(sin) - exact_sin).abs() < 2e-7 && (f64::from(cos) - exact_cos).abs() < 2e-7);
        }
    }

    #[test]
    fn angles_wrap_into_one_turn() {
        assert_eq!([180.0, -180.0, 725.0, -190.0, 10.0].map(wrap_degrees), [-180.0, -180.0, 5.0, 170.0, 10.0]);
    }
}
