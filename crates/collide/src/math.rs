//! Functions that give the same bits on every machine, for use inside a simulation step.
//!
//! `+ - * /`, `sqrt`, `abs`, `round`, `floor`, `clamp`, and arithmetic on glam's `Vec2` and `Vec3` are safe as they
//! are. The standard library's trigonometry, `exp`, `powf`, `min` and `max` are not, and nor are glam's `Quat` and
//! `Vec3A`.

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
    let quarters = (degrees / 90.0 + 0.5f32.copysign(degrees)) as i32;
    let x = f64::from(degrees - quarters as f32 * 90.0).to_radians();
    // Taylor's series, which within 45° is as good as an `f32`. Unlike libm's it has no branch, and every tick needs one.
    let (x2, x4) = (x * x, x * x * (x * x));
    let sin = x * ((1.0 - x2 * (1.0 / 6.0)) + x4 * ((1.0 / 120.0 - x2 * (1.0 / 5040.0)) + x4 * (1.0 / 362_880.0)));
    let cos =
        (1.0 - x2 * 0.5) + x4 * ((1.0 / 24.0 - x2 * (1.0 / 720.0)) + x4 * (1.0 / 40_320.0 - x2 * (1.0 / 3_628_800.0)));
    let turns = [sin as f32, cos as f32, -sin as f32, -cos as f32];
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
