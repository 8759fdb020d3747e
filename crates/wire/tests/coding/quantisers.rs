use proptest::prelude::*;
use surefoot_wire::{Quantiser, Space};

fn round_trip(quantiser: Quantiser, value: f32) -> f32 {
    let code = quantiser.encode(value).unwrap();
    assert_eq!(code.unbounded_shr(quantiser.bits()), 0, "{code} is too wide");
    quantiser.decode(code)
}

/// Half a step, and the rounding of the result to an `f32`.
fn bound(quantiser: Quantiser, value: f32) -> f32 {
    quantiser.step() * 0.500_01 + value.abs() * f32::EPSILON
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_value_in_range_comes_back_within_half_a_step(
        min in -1000.0..1000.0f32, span in 0.01..1000.0f32, share in 0.0..=1.0f32, bits in 2..=32u32,
    ) {
        let (max, value) = (min + span, min + span * share);
        let quantiser = Quantiser::range(min..=max, bits).unwrap();
        prop_assert!((round_trip(quantiser, value) - value).abs() <= bound(quantiser, value));
        prop_assert_eq!([min, max].map(|end| round_trip(quantiser, end)), [min, max]);
    }

    #[test]
    fn standing_still_comes_back_as_exactly_zero(speed in 0.001..1e6f32, bits in 2..=32u32) {
        prop_assert_eq!(round_trip(Quantiser::range(-speed..=speed, bits).unwrap(), 0.0), 0.0);
    }

    #[test]
    fn any_angle_comes_back_within_half_a_step_round_the_circle(degrees in -2000.0..2000.0f32, bits in 2..=24u32) {
        let quantiser = Quantiser::angle(bits).unwrap();
        let back = round_trip(quantiser, degrees);
        let error = (f64::from(back) - f64::from(degrees) + 180.0).rem_euclid(360.0) - 180.0;
        prop_assert!((-180.0..180.0).contains(&back) && error.abs() as f32 <= bound(quantiser, back));
    }

    #[test]
    fn a_value_out_of_range_is_reported_with_the_nearest_end(beyond in 1.1..1e30f32, bits in 6..=32u32) {
        let quantiser = Quantiser::range(-1.0..=1.0, bits).unwrap();
        let nearest = |value| quantiser.decode(quantiser.encode(value).unwrap_err().nearest);
        let values = [beyond, -beyond, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
        prop_assert_eq!(values.map(nearest), [1.0, -1.0, 1.0, -1.0, 0.0]);
    }

    #[test]
    fn any_code_lands_in_range(code: u32, bits in 2..=24u32) {
        prop_assert!((2.0..=3.0).contains(&Quantiser::range(2.0..=3.0, bits).unwrap().decode(code)));
        prop_assert!((-180.0..180.0).contains(&Quantiser::angle(bits).unwrap().decode(code)));
    }
}

#[test]
fn default_positions_take_19_bits_and_are_off_by_up_to_half_a_centimetre() {
    let [x, ..] = Space::default().position().unwrap();
    let errors = (-20_000..20_000).map(|step| step as f32 * 0.1023).map(|at| (round_trip(x, at) - at).abs());
    let worst = errors.max_by(f32::total_cmp).unwrap();
    assert!(x.bits() == 19 && (0.0049..0.0052).contains(&worst), "{worst}");
    assert!(x.encode(2048.0).is_ok() && x.encode(2048.01).is_err());
}

#[test]
fn an_angle_that_is_not_finite_is_reported() {
    let angle = Quantiser::angle(12).unwrap();
    assert!(angle.encode(f32::MAX).is_ok() && angle.encode(f32::INFINITY).is_err() && angle.encode(f32::NAN).is_err());
}

#[test]
fn an_unusable_space_is_refused_with_the_setting_at_fault() {
    let blamed = |adjust: fn(&mut Space)| {
        let mut space = Space::default();
        adjust(&mut space);
        space.position().and(space.velocity(12)).unwrap_err().field
    };
    assert_eq!(blamed(|space| space.size = f32::NAN), "space.size");
    assert_eq!(blamed(|space| space.resolution = 0.0), "space.resolution");
    assert_eq!(blamed(|space| space.resolution = 1e-9), "space.resolution");
    assert_eq!(blamed(|space| space.centre.y = f32::INFINITY), "space.centre");
    assert_eq!(blamed(|space| space.max_speed = -1.0), "space.max_speed");
}

#[test]
fn halves_round_away_from_zero_and_any_finite_angle_wraps() {
    let (range, angle) = (Quantiser::range(0.0..=14.0, 4).unwrap(), Quantiser::angle(3).unwrap());
    let codes = [-0.5, -0.49, 0.49, 0.5, 1.5, 14.49, 14.5].map(|value| range.encode(value).map_err(|out| out.nearest));
    assert_eq!(codes, [Err(0), Ok(0), Ok(0), Ok(1), Ok(2), Ok(14), Err(14)]);
    for degrees in [-382.5, -67.5, -22.5, -22.4, 22.4, 22.5, 337.5, 1e9, -3e16, 1e18, f32::MAX, f32::MIN] {
        let expected = (f64::from(degrees) / 360.0 * 8.0).round().rem_euclid(8.0) as u32;
        assert_eq!(angle.encode(degrees), Ok(expected), "{degrees}");
    }
}
