use glam::{Vec2, Vec3};
use proptest::prelude::*;
use surefoot_wire::{Text, Throttle, Wire};

use crate::samples::{a, any_words, codec, codec_of, degrees_between, is_unit, turn};

#[derive(Wire, Clone, Copy, Debug, Default, PartialEq)]
struct Kart {
    #[wire(position, interpolate)]
    position: Vec2,
    #[wire(angle, interpolate)]
    yaw: f32,
    #[wire(range = 0.0..=1.0, interpolate)]
    boost: f32,
    #[wire(interpolate)]
    laps: i8,
    #[wire(interpolate)]
    trailer: Option<f32>,
    fuel: f32,
}

fn changed<T: Wire>(value: T, change: impl FnOnce(&mut [u32])) -> T {
    let mut words = value.to_word_vec();
    change(&mut words);
    T::load(&words)
}

fn offsets_of(corrections: &[(Kart, Kart)]) -> Vec<f32> {
    let mut offsets = vec![0.0; Kart::WORDS];
    for (from, to) in corrections {
        codec::<Kart>().add_offsets(&mut offsets, &from.to_word_vec(), &to.to_word_vec());
    }
    offsets
}

fn shown(kart: Kart, offsets: &[f32], share: f32) -> Kart {
    changed(kart, |words| codec::<Kart>().apply_offsets(words, offsets, share))
}

#[test]
fn the_position_is_the_first_one_if_it_is_present() {
    let two = [Vec2::new(1.0, 2.0), Vec2::new(3.0, 4.0)];
    assert_eq!(codec_of::<[Vec2; 2]>(a().position()).position(&two.to_word_vec()), Some(Vec3::new(1.0, 2.0, 0.0)));
    assert_eq!(codec_of::<[Vec2; 2]>(a().velocity()).position(&two.to_word_vec()), None);
    for position in [Some(Vec3::new(1.0, 2.0, 3.0)), None] {
        assert_eq!(codec_of::<Option<Vec3>>(a().position()).position(&position.to_word_vec()), position);
    }
}

#[test]
fn only_interpolated_floats_are_extrapolated_and_they_wrap_or_stop() {
    let earlier = Kart { yaw: 150.0, boost: 0.5, ..Kart::default() };
    let now = Kart { position: Vec2::X, yaw: 170.0, boost: 0.75, laps: 5, trailer: Some(3.0), fuel: 9.0 };
    let beyond = |now, beyond| changed(now, |words| codec::<Kart>().extrapolate(words, &earlier.to_word_vec(), beyond));
    assert_eq!(beyond(now, 2.0), Kart { position: Vec2::X * 3.0, yaw: -150.0, boost: 1.0, ..now });
    assert_eq!(beyond(Kart { yaw: -170.0, ..now }, 0.5).yaw, -150.0);
    assert_eq!(beyond(now, f32::INFINITY), now);
}

#[test]
fn a_rotation_is_extrapolated_the_short_way() {
    let (codec, earlier) = (codec_of::<[f32; 4]>(a().rotation().interpolate()), turn(0, 10.0).map(|part| -part));
    let ahead = changed(turn(0, 20.0), |words| codec.extrapolate(words, &earlier.to_word_vec(), 0.5));
    assert!(is_unit(ahead) && degrees_between(ahead, turn(0, 25.0)) < 0.1);
}

#[test]
fn offsets_hide_a_correction_and_fade() {
    let from = Kart { position: Vec2::X * 4.0, yaw: 170.0, boost: 0.5, laps: 1, trailer: Some(2.0), fuel: 1.0 };
    let to = Kart { yaw: -170.0, trailer: Some(1.0), ..Kart::default() };
    let offsets = offsets_of(&[(from, to)]);
    assert_eq!(offsets, [4.0, 0.0, -20.0, 0.5, 0.0, 0.0, 1.0, 0.0]);
    assert_eq!(offsets_of(&[(from, to), (to, from)]), [0.0; 8]);
    assert_eq!(shown(to, &offsets, 1.0), Kart { laps: 0, fuel: 0.0, ..from });
    assert_eq!(
        shown(to, &offsets, 0.25),
        Kart { position: Vec2::X, yaw: -175.0, boost: 0.125, trailer: Some(1.25), ..to }
    );
    assert_eq!(shown(Kart { boost: 0.75, ..to }, &offsets, 1.0).boost, 1.0);

    let mut words = Kart::default().to_word_vec();
    codec::<Kart>().apply_offsets(&mut words, &offsets, 1.0);
    assert_eq!(words[5..7], [0, 0], "what is absent stays zero");
}

#[test]
fn what_is_absent_or_not_finite_gives_no_offset_and_no_offset_changes_no_bit() {
    let odd = Kart {
        position: Vec2::new(f32::NAN, -0.0),
        yaw: 720.0,
        boost: f32::INFINITY,
        trailer: Some(1.0),
        ..Kart::default()
    };
    let offsets = offsets_of(&[(odd, Kart::default())]);
    assert_eq!(offsets, [0.0; 8]);
    assert_eq!(shown(odd, &offsets, 1.0).to_word_vec(), odd.to_word_vec());
    assert_eq!(shown(odd, &[1.0; 8], 0.0).to_word_vec(), odd.to_word_vec());
}

#[test]
fn the_offset_of_a_rotation_adds_up_and_survives_a_change_of_sign() {
    let (codec, mut offsets) = (codec_of::<[f32; 4]>(a().rotation().interpolate()), [0.0; 4]);
    let shown =
        |rotation, offsets: &[f32], share| changed(rotation, |words| codec.apply_offsets(words, offsets, share));
    let (first, second, third) = (turn(1, 170.0), turn(1, -150.0), turn(0, 60.0));
    codec.add_offsets(&mut offsets, &first.to_word_vec(), &second.to_word_vec());
    for second in [second, second.map(|part| -part)] {
        let halfway = shown(second, &offsets, 0.5);
        assert!(is_unit(halfway) && degrees_between(halfway, turn(1, 190.0)) < 0.001);
    }
    codec.add_offsets(&mut offsets, &second.to_word_vec(), &third.to_word_vec());
    assert!(degrees_between(shown(third, &offsets, 1.0), first) < 0.001);
}

#[derive(Wire)]
struct Everything {
    #[wire(deadband = 0.5)]
    kart: Kart,
    #[wire(rotation, interpolate, deadband = 1, max_rate = 2)]
    facing: Option<[f32; 4]>,
    #[wire(others_only, max_rate = 1)]
    name: Text<5>,
    #[wire(bits = 20, varint, deadband = 9)]
    score: i64,
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_words_and_no_numbers_cause_a_panic(
        mut words in any_words(Everything::WORDS), other in any_words(Everything::WORDS), number in any_words(1),
    ) {
        let (codec, number) = (codec::<Everything>(), f32::from_bits(number[0]));
        let mut offsets = [0.0; Everything::WORDS];
        codec.add_offsets(&mut offsets, &words, &other);
        prop_assert!(offsets.iter().all(|offset| offset.is_finite()));
        codec.apply_offsets(&mut words, &offsets, number);
        codec.extrapolate(&mut words, &other, number);
        codec.blend(&mut words, &other, number);

        let (mut codes, mut throttle) = (vec![0; codec.shared().columns()], Throttle::new(&codec).unwrap());
        let _ = codec.quantise(&words, &mut codes).map(|clamped| codec.explain(clamped));
        for seconds in [0.0, number.into()] {
            throttle.apply(&codec, seconds, &other[..codes.len()], &mut codes, false);
        }
        codec.dequantise(&codes, &mut words);
    }
}
