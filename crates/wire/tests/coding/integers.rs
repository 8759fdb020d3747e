use proptest::prelude::*;
use surefoot_wire::Wire;

use crate::layout::{decode, encode};
use crate::samples::{a, codec, codec_of, dequantised, seen_through};

/// Numbers of every magnitude.
fn wide() -> impl Strategy<Value = i64> {
    (any::<i64>(), 0..64).prop_map(|(value, shift)| value >> shift)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_wide_integer_is_exact_in_range_and_clamped_and_reported_outside(value in wide(), bits in 1..=64u32) {
        let (signed, unsigned) = (codec_of::<i64>(a().bits(bits)), codec_of::<u64>(a().bits(bits)));
        prop_assert_eq!(signed.shared().plain_bits(), bits as usize);

        let nearest = value.clamp(i64::MIN >> (64 - bits), i64::MAX >> (64 - bits));
        let (seen, report) = seen_through(&signed, &value);
        prop_assert_eq!((seen, report.is_some()), (nearest, nearest != value));

        let (value, nearest) = (value as u64, (value as u64).min(u64::MAX >> (64 - bits)));
        let (seen, report) = seen_through(&unsigned, &value);
        prop_assert_eq!((seen, report.is_some()), (nearest, nearest != value));
    }

    #[test]
    fn any_codes_give_a_wide_integer_in_range(codes: [u32; 2], bits in 1..=64u32) {
        let codec = codec_of::<i64>(a().bits(bits));
        let value: i64 = dequantised(&codec, &codes[..codec.shared().columns()]);
        prop_assert_eq!(seen_through(&codec, &value), (value, None));
    }

    #[test]
    fn a_varint_is_rebuilt_within_the_promised_size(old in wide(), new in wide(), bits in 1..=32u32) {
        let codec = codec_of::<u32>(a().varint().bits(bits));
        let [old, new] = [old, new].map(|value| [value as u32 & u32::MAX >> (32 - bits)]);
        let (bytes, written) = encode(codec.shared(), &old, &new);
        prop_assert!(written <= codec.shared().max_bits());
        prop_assert_eq!(decode(codec.shared(), &old, &bytes).unwrap(), new);
    }

    #[test]
    fn any_bytes_give_a_varint_that_fits_or_an_error(bytes: [u8; 12], bits in 1..=32u32) {
        if let Ok(row) = decode(codec_of::<u32>(a().varint().bits(bits)).shared(), &[1], &bytes) {
            prop_assert_eq!(row[0].unbounded_shr(bits), 0);
        }
    }
}

#[test]
fn a_varint_costs_by_the_size_of_its_change_for_the_owner_too() {
    let codec = codec_of::<i32>(a().varint());
    for layout in [codec.shared(), codec.exact()] {
        let cost = |step: i32| encode(layout, &[1_000_000], &[1_000_000u32.wrapping_add_signed(step)]).1;
        assert_eq!([0, 7, -8, 8, 128, i32::MIN].map(cost), [1, 7, 7, 12, 17, layout.max_bits()]);
    }
    assert_eq!(encode(codec_of::<i32>(a()).shared(), &[0], &[7]).1, 12, "without the option");
}

#[test]
fn a_carry_between_the_halves_of_a_varint_is_two_small_changes() {
    let codec = codec_of::<i64>(a().varint());
    for (old, new) in [(0, -1), (0xffff_ffff_i64, 0x1_0000_0000_i64)] {
        let (bytes, bits) = encode(codec.shared(), &old.to_word_vec(), &new.to_word_vec());
        assert_eq!((decode(codec.shared(), &old.to_word_vec(), &bytes), bits), (Ok(new.to_word_vec()), 3 + 2 * 5));
    }
}

#[test]
fn the_first_field_out_of_range_is_named_with_its_whole_value() {
    #[derive(Wire, Debug, PartialEq)]
    struct Purse {
        #[wire(bits = 20)]
        debt: Option<i64>,
        #[wire(bits = 3)]
        keys: u8,
        #[wire(bits = 33)]
        gold: u64,
    }
    let seen = |debt, keys, gold| seen_through(&codec::<Purse>(), &Purse { debt, keys, gold });
    let (purse, report) = seen(Some(-1 << 40), 9, 1 << 33);
    assert_eq!(purse, Purse { debt: Some(-524_288), keys: 7, gold: (1 << 33) - 1 });
    assert_eq!(report.unwrap(), "`debt.some` is -1099511627776, outside -524288 to 524287");
    assert_eq!(seen(None, 9, 1 << 33).1.unwrap(), "`keys` is 9, outside 0 to 7");
    assert_eq!(seen(None, 0, 1 << 33).1.unwrap(), "`gold` is 8589934592, outside 0 to 8589934591");
}
