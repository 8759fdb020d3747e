use proptest::prelude::*;
use surefoot_wire::{Text, Wire};

use crate::samples::{a, any_words, codec_of, seen_through, single};

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_longest_start_that_fits_crosses_the_wire(characters in prop::collection::vec(any::<char>(), 0..12)) {
        let whole: String = characters.into_iter().collect();
        let text = Text::<10>::truncated(&whole);
        let next = whole.strip_prefix(&*text).unwrap().chars().next();
        prop_assert!(next.is_none_or(|next| text.len() + next.len_utf8() > 10));
        prop_assert_eq!(Text::try_from(whole.as_str()).ok(), next.is_none().then_some(text));
        prop_assert_eq!(seen_through(&codec_of::<Text<10>>(a()), &text), (text, None));
    }

    #[test]
    fn any_words_load_as_a_text_that_equals_its_string(words in any_words(Text::<10>::WORDS)) {
        let text = Text::<10>::load(&words);
        prop_assert_eq!(Text::try_from(&*text), Ok(text));
    }
}

#[test]
fn words_load_up_to_the_length_the_room_or_the_first_bad_byte() {
    let load = |length, bytes: &[u8; 4]| Text::<3>::load(&[length, u32::from_le_bytes(*bytes)]).to_string();
    assert_eq!([load(2, b"abcd"), load(99, b"abcd"), load(3, b"a\xffcd")], ["ab", "abc", "a"]);
}

#[test]
fn a_text_prints_as_a_string_and_its_error_gives_both_sizes() {
    let text = Text::<4>::truncated("ab");
    assert_eq!(format!("{text:>3} {text:?} {:?}", Text::<0>::default()), r#" ab "ab" """#);
    assert_eq!(Text::<3>::try_from("Zoë").unwrap_err().to_string(), "the text has 4 bytes, but there is room for 3");
    assert_eq!(codec_of::<Text<10>>(a()).shared().plain_bits(), 4 + 80);
}

#[test]
fn options_for_numbers_pass_a_text_by() {
    for field in [a().bits(3).varint().interpolate(), a().angle(), a().rotation()] {
        assert_eq!(single::<Text<12>>(field), single::<Text<12>>(a()));
    }
    assert_ne!(single::<Text<12>>(a().owner_only()), single::<Text<12>>(a()));
}
