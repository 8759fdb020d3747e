use glam::Vec3;
use proptest::prelude::*;
use surefoot_wire::Wire;

use crate::samples::{Hero, Stance, any_words, codec, seen_through};

/// What others read of `hero`, and the report of a field that did not fit.
fn seen(hero: Hero) -> (Hero, Option<String>) {
    seen_through(&codec::<Hero>(), &hero)
}

fn halfway(from: Hero, to: Hero) -> Hero {
    let mut words = from.to_word_vec();
    codec::<Hero>().blend(&mut words, &to.to_word_vec(), 0.5);
    Hero::load(&words)
}

fn words() -> impl Strategy<Value = Vec<u32>> {
    any_words(Hero::WORDS)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_words_load_and_what_is_stored_again_keeps_its_bits(words in words()) {
        let stored = Hero::load(&words).to_word_vec();
        let mut again = words.clone();
        Hero::load(&stored).store(&mut again);
        prop_assert_eq!(&stored[..6], &words[..6]);
        prop_assert_eq!(again, stored);
    }

    #[test]
    fn any_words_can_be_quantised_blended_and_printed(mut words in words(), next in words(), fraction: f32) {
        let codec = codec::<Hero>();
        let mut codes = vec![0; codec.shared().columns()];
        let _ = codec.quantise(&words, &mut codes).map(|clamped| codec.explain(clamped));
        prop_assert_eq!(codec.schema().first_difference(&words, &next).is_some(), words != next);
        codec.blend(&mut words, &next, fraction);
        codec.zero_non_finite(&mut words);
        prop_assert!(Hero::load(&words).position.is_finite());
    }

    #[test]
    fn any_codes_give_a_value_that_is_in_range_and_stays_as_it_is(codes in words()) {
        let mut words = vec![0; Hero::WORDS];
        codec::<Hero>().dequantise(&codes, &mut words);
        let hero = Hero::load(&words);
        prop_assert_eq!(seen(hero), (hero, None));
    }
}

#[test]
fn others_get_rounded_floats_exact_integers_and_nothing_that_is_owner_only() {
    let stance = Stance::Hanging { ledge: 9, left: true };
    let shared = Hero { lean: [-16, 15], health: 127, stance, score: i64::MIN + 1, ..Hero::default() };
    let hero = Hero { position: Vec3::splat(1.234), target: Some(4), ..shared };
    assert_eq!(Hero::load(&hero.to_word_vec()), hero);
    assert_eq!(seen(hero), (Hero { position: Vec3::splat(1.23), ..shared }, None));
}

#[test]
fn a_field_out_of_range_is_clamped_and_named() {
    let zero = Hero::default();
    let cases = [
        (Hero { health: 128, ..zero }, Hero { health: 127, ..zero }, "`health` is 128, outside 0 to 127"),
        (Hero { lean: [0, -17], ..zero }, Hero { lean: [0, -16], ..zero }, "`lean[1]` is -17, outside -16 to 15"),
        (Hero { yaw: f32::INFINITY, ..zero }, zero, "`yaw` is inf, outside the finite angles"),
        (
            Hero { stance: Stance::Sliding(0.0), ..zero },
            Hero { stance: Stance::Sliding(1.0), ..zero },
            "`stance.Sliding` is 0.0, outside 1 to 3",
        ),
    ];
    for (given, clamped, report) in cases {
        assert_eq!(seen(given), (clamped, Some(report.to_owned())));
    }
    assert_eq!(seen(zero).1, None, "a variant that is not chosen has no range to leave");
}

#[test]
fn a_blend_moves_only_interpolated_fields_that_both_ends_have() {
    let from = Hero { yaw: 170.0, stance: Stance::Sliding(1.0), ..Hero::default() };
    let to = Hero { position: Vec3::X * 4.0, yaw: -160.0, health: 50, stance: Stance::Sliding(3.0), ..from };
    assert_eq!(halfway(from, to), Hero { position: Vec3::X * 2.0, yaw: -175.0, stance: Stance::Sliding(2.0), ..from });
    assert_eq!(halfway(from, Hero { stance: Stance::Standing, ..from }), from);
}

#[test]
fn a_difference_is_found_in_the_bits_of_floats_that_compare_equal() {
    let [left, right] = [0.0, -0.0].map(|yaw| Hero { yaw, ..Hero::default() }.to_word_vec());
    let difference = codec::<Hero>().schema().first_difference(&left, &right).unwrap();
    assert_eq!(difference.to_string(), "yaw: 0.0 against -0.0");
}
