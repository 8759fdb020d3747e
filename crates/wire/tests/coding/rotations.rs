use proptest::prelude::*;
use surefoot_wire::{Codec, Wire};

use crate::samples::{a, codec_of, degrees_between, dequantised, is_unit, quantised, seen_through, single, turn};

const IDENTITY: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

fn codec() -> Codec {
    codec_of::<[f32; 4]>(a().rotation().interpolate())
}

/// Of any length. The error is worst where the four parts are alike, and the choice of the largest is closest.
fn rotations() -> impl Strategy<Value = [f32; 4]> {
    let alike = prop_oneof![0.49..0.51f32, -0.51..-0.49f32, Just(0.5), Just(-0.5)];
    prop_oneof![prop::array::uniform4(-1.0..1.0f32), prop::array::uniform4(alike)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4096, ..crate::seeded() })]

    #[test]
    fn a_rotation_comes_back_within_a_degree_whatever_its_sign(rotation in rotations()) {
        let codec = codec();
        let (seen, report) = seen_through(&codec, &rotation);
        prop_assert!(report.is_none() && is_unit(seen) && degrees_between(seen, rotation) < 0.6);
        prop_assert_eq!(quantised(&codec, &rotation.map(|part| -part)), quantised(&codec, &rotation));
    }

    #[test]
    fn any_codes_give_a_unit_quaternion(codes: [u32; 4], bits in 2..=24u32) {
        prop_assert!(is_unit(dequantised(&codec_of::<[f32; 4]>(a().rotation().bits(bits)), &codes)));
    }
}

#[test]
fn fewer_bits_miss_by_more_than_a_degree() {
    let (seen, _) = seen_through(&codec_of::<[f32; 4]>(a().rotation().bits(5)), &turn(0, 8.0));
    assert!(degrees_between(seen, turn(0, 8.0)) > 1.0);
}

#[test]
fn a_rotation_takes_29_bits_and_the_identity_is_exact() {
    assert_eq!(codec().shared().plain_bits(), 29);
    assert_eq!(quantised(&codec(), &IDENTITY), (vec![0; 4], None));
    assert_eq!(seen_through(&codec(), &IDENTITY).0.map(f32::to_bits), IDENTITY.map(f32::to_bits));
}

/// If this fails, old builds misread new ones.
#[test]
fn the_codes_are_the_index_from_w_and_the_parts_that_follow_it() {
    assert_eq!(quantised(&codec(), &[0.1f32, -0.9, 0.3, -0.3]).0, [2, 512 - 108, 108, 512 - 36]);
}

#[test]
fn what_is_no_rotation_is_reported_and_becomes_the_identity() {
    for broken in [[0.0; 4], [f32::NAN, 0.0, 0.0, 1.0], [0.0, f32::INFINITY, 0.0, 0.0]] {
        let report = format!("`a` is {broken:?}, outside the quaternions that are finite and not zero");
        assert_eq!(seen_through(&codec(), &broken), (IDENTITY, Some(report)));
    }
    assert_eq!(seen_through(&codec_of::<Option<[f32; 4]>>(a().rotation()), &None::<[f32; 4]>), (None, None));
}

#[test]
fn a_blend_goes_the_short_way_at_length_one() {
    let mut words = turn(1, 170.0).to_word_vec();
    codec().blend(&mut words, &turn(1, -150.0).to_word_vec(), 0.5);
    let halfway = Wire::load(&words);
    assert!(is_unit(halfway) && degrees_between(halfway, turn(1, 190.0)) < 0.001);
}

#[test]
#[allow(clippy::disallowed_types, reason = "it is only copied")]
fn a_quat_is_coded_like_its_array_and_blends_as_a_rotation_even_when_exact() {
    use glam::Quat;
    let quat = Quat::from_array(turn(2, 100.0));
    assert_eq!(quantised(&codec_of::<Quat>(a().rotation()), &quat), quantised(&codec(), &quat.to_array()));

    let exact = codec_of::<Quat>(a().interpolate());
    assert_eq!(seen_through(&exact, &quat), (quat, None));
    let mut words = IDENTITY.to_word_vec();
    exact.blend(&mut words, &quat.to_word_vec(), 0.5);
    assert!(is_unit(Wire::load(&words)) && degrees_between(Wire::load(&words), turn(2, 50.0)) < 0.001);

    let error = single::<Quat>(a().range(-1.0..=1.0)).unwrap_err();
    assert_eq!(error.to_string(), "`a` is a quaternion, which only `rotation` can quantise");
}

#[test]
fn each_rotation_of_an_array_is_coded_by_itself() {
    let rotations = [turn(0, 30.0), turn(1, 160.0), turn(2, -100.0), IDENTITY];
    let (seen, _) = seen_through(&codec_of::<[[f32; 4]; 4]>(a().rotation()), &rotations);
    assert_eq!(seen, rotations.map(|rotation| seen_through(&codec(), &rotation).0));
}
