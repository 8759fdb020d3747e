use glam::Vec3;
use proptest::prelude::*;
use surefoot_wire::{Codec, Field, Text, Throttle, Wire};

use crate::samples::{Stance, a, codec, codec_of, dequantised, quantised, turn};

/// One entity, offered to others 20 times a second.
struct Feed {
    codec: Codec,
    throttle: Throttle,
    sent: Vec<u32>,
    snapshot: u32,
}

impl Feed {
    fn spawn<T: Wire>(field: Field, value: T) -> Self {
        let codec = codec_of::<T>(field);
        let (throttle, sent) = (Throttle::new(&codec).unwrap(), vec![0; codec.shared().columns()]);
        let mut feed = Self { codec, throttle, sent, snapshot: 1000 };
        assert!(!feed.offer(&value, true));
        feed
    }

    /// Returns whether anything was held.
    fn offer<T: Wire>(&mut self, value: &T, force: bool) -> bool {
        self.snapshot += 1;
        let (fresh, _) = quantised(&self.codec, value);
        let mut codes = fresh.clone();
        let is_held = self.throttle.apply(&self.codec, f64::from(self.snapshot) / 20.0, &self.sent, &mut codes, force);
        assert_eq!(is_held, codes != fresh);
        self.sent = codes;
        is_held
    }

    /// What others have after the next snapshot.
    fn next<T: Wire>(&mut self, value: T) -> T {
        self.offer(&value, false);
        dequantised(&self.codec, &self.sent)
    }
}

/// Whether each of `values` would pass straight after `start`.
fn passes<T: Wire + Copy, const N: usize>(field: Field, start: T, values: [T; N]) -> [bool; N] {
    values.map(|value| !Feed::spawn(field.clone(), start).offer(&value, false))
}

#[test]
fn only_limits_on_what_others_get_need_a_throttle() {
    assert!(Throttle::new(&codec::<Stance>()).is_none());
    assert!(Throttle::new(&codec_of::<u8>(a().max_rate(1.0).owner_only())).is_none());
}

#[test]
fn slow_drift_passes_at_each_deadband_with_all_axes_together() {
    let at = |step: u8| Vec3::new(f32::from(step) / 100.0, f32::from(step.min(1)) / 100.0, 0.0);
    let mut feed = Feed::spawn(a().position().deadband(0.05), at(0));
    for step in 1..=40 {
        assert_eq!(feed.next(at(step)), at(step / 5 * 5));
    }
}

#[test]
fn a_value_settles_after_half_a_second_of_rest_but_jitter_never_does() {
    let mut feed = Feed::spawn(a().deadband(1.0), 0f32);
    assert!((0..40).all(|step| feed.next([0.1f32, 0.2][step % 2]) == 0.0));
    assert_eq!((0..40).position(|_| feed.next(0.3f32) == 0.3), Some(10));
    assert!(!feed.offer(&0.3f32, false));
}

#[test]
fn a_deadband_is_in_the_unit_of_its_field() {
    let (band, expected) = (|| a().deadband(5.0), [false, true]);
    assert_eq!(passes(band().angle(), 1f32, [-3.0, -5.0]), expected);
    assert_eq!(passes(band().angle(), 179f32, [-177.0, -175.0]), expected);
    assert_eq!(passes(band().bits(6), 2i8, [-2, -3]), expected);
    assert_eq!(passes(band(), 200u8, [196, 205]), expected);
    assert_eq!(passes(band(), 0f32, [4.9, f32::NAN]), expected);
    assert_eq!(passes(band(), 1u64 << 32, [(1 << 32) - 4, 2 << 32]), expected);
    assert_eq!(passes(band().bits(40), 2i64, [-2, -3]), expected);
    assert_eq!(passes(band().rotation(), turn(1, 88.0), [turn(1, 92.0), turn(1, 94.0)]), expected);
    assert_eq!(passes(a().deadband(170.0).rotation(), turn(0, 0.0), [turn(2, 169.0), turn(2, 171.0)]), expected);
}

#[test]
#[allow(clippy::disallowed_types, reason = "it is only copied")]
fn the_deadband_of_an_exact_quat_is_in_degrees_too() {
    let [start, near, far] = [0.0, 4.99, 5.01].map(|degrees| glam::Quat::from_array(turn(0, degrees)));
    assert_eq!(passes(a().deadband(5.0), start, [near, far]), [false, true]);
}

#[test]
fn what_is_no_number_passes_a_deadband_on_any_change_and_takes_the_rest_along() {
    #[derive(Wire, Clone, Copy, Default)]
    struct Sign {
        height: f32,
        lit: bool,
        label: Text<4>,
    }
    let start = Sign { label: Text::truncated("a"), ..Sign::default() };
    let moved = Sign { height: 1.0, ..start };
    let values = [moved, Sign { lit: true, ..moved }, Sign { label: Text::truncated("b"), ..moved }];
    assert_eq!(passes(a().deadband(5.0), start, values), [false, true, true]);
}

#[test]
fn a_rate_passes_the_newest_value_on_time_and_at_once_after_a_pause() {
    let mut feed = Feed::spawn(a().max_rate(5.0), 0u64);
    for step in 1..=200u64 {
        assert_eq!(feed.next(step << 30), (step / 4 * 4) << 30);
    }
    feed.snapshot += 4;
    assert_eq!([feed.next(1u64), feed.next(2u64)], [1, 1]);
}

#[test]
fn force_and_a_clock_that_ran_backwards_pass_everything() {
    let mut feed = Feed::spawn(a().max_rate(1.0).deadband(9.0), 0u8);
    assert_eq!([feed.offer(&1u8, false), feed.offer(&1u8, true), feed.offer(&20u8, false)], [true, false, true]);
    feed.snapshot = 0;
    assert_eq!(feed.next(20u8), 20);
}

#[test]
fn a_change_of_presence_always_passes() {
    #[derive(Wire, Clone, Copy)]
    struct Slow(#[wire(max_rate = 1, deadband = 9)] u8);
    assert_eq!(passes(a(), Some(Slow(1)), [Some(Slow(2)), None]), [false, true]);
    assert_eq!(passes(a(), None, [Some(Slow(1))]), [true]);
    let stances = [Stance::Sliding(2.0), Stance::Standing];
    assert_eq!(passes(a().max_rate(1.0), Stance::Sliding(1.0), stances), [false, true]);
}

#[test]
fn fields_are_limited_apart_and_one_inside_another_meets_both_limits() {
    #[derive(Wire, Clone, Copy, Debug, PartialEq)]
    struct Gauge(#[wire(deadband = 10)] u8, u8);
    let start = [Gauge(0, 0); 2];
    assert_eq!(Feed::spawn(a(), start).next([Gauge(1, 1), Gauge(10, 0)]), [Gauge(0, 1), Gauge(10, 0)]);

    let mut feed = Feed::spawn(a().max_rate(10.0), Gauge(0, 0));
    let seen = [Gauge(20, 1), Gauge(1, 0), Gauge(20, 1), Gauge(21, 2), Gauge(21, 2)].map(|gauge| feed.next(gauge));
    assert_eq!(seen, [Gauge(0, 0), Gauge(0, 0), Gauge(20, 1), Gauge(20, 1), Gauge(20, 2)]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn others_see_only_whole_values_and_end_on_the_last(
        values in prop::collection::vec(prop::option::weighted(0.9, [0..9u8, 0..9u8]), 1..30),
    ) {
        let (mut feed, mut seen) = (Feed::spawn(a().deadband(4.0).max_rate(3.0), values[0]), values[0]);
        for &value in &values {
            let before = std::mem::replace(&mut seen, feed.next(value));
            prop_assert!(seen == value || seen == before && seen.is_some() == value.is_some());
        }
        prop_assert!((0..11).any(|_| !feed.offer(values.last().unwrap(), false)));
    }
}
