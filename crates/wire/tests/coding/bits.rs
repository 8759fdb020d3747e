use proptest::prelude::*;
use surefoot_wire::{BitReader, BitWriter, ReadError};

/// A value, with its width or the size of its groups.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Item {
    Bits(u32, u32),
    Long(u64),
    Varint(u64, u32),
    Signed(i64, u32),
}

fn items() -> impl Strategy<Value = Vec<Item>> {
    // The shifts make short values as likely as long ones.
    let item = prop_oneof![
        (any::<u32>(), 0..=32u32).prop_map(|(value, bits)| Item::Bits(value.unbounded_shr(32 - bits), bits)),
        any::<u64>().prop_map(Item::Long),
        (any::<u64>(), 0..64, 0..40u32).prop_map(|(value, shift, group)| Item::Varint(value >> shift, group)),
        (any::<i64>(), 0..64, 0..40u32).prop_map(|(value, shift, group)| Item::Signed(value >> shift, group)),
    ];
    prop::collection::vec(item, 0..24)
}

fn write(items: &[Item], out: &mut BitWriter<'_>) {
    for &item in items {
        match item {
            Item::Bits(value, bits) => out.write(value, bits),
            Item::Long(value) => out.write_u64(value),
            Item::Varint(value, group) => out.write_varint(value, group),
            Item::Signed(value, group) => out.write_signed_varint(value, group),
        }
    }
}

fn bytes_of(items: &[Item]) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(items, &mut BitWriter::new(&mut bytes));
    bytes
}

/// Reads all of `bytes` as items with the widths of `shape`.
fn read(shape: &[Item], bytes: &[u8]) -> Result<Vec<Item>, ReadError> {
    let mut input = BitReader::new(bytes);
    let items = shape.iter().map(|&item| match item {
        Item::Bits(_, bits) => Ok(Item::Bits(input.read(bits)?, bits)),
        Item::Long(_) => Ok(Item::Long(input.read_u64()?)),
        Item::Varint(_, group) => Ok(Item::Varint(input.read_varint(group)?, group)),
        Item::Signed(_, group) => Ok(Item::Signed(input.read_signed_varint(group)?, group)),
    });
    let items = items.collect::<Result<_, _>>()?;
    input.finish().map(|()| items)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn whatever_is_written_is_read_back(items in items()) {
        prop_assert_eq!(read(&items, &bytes_of(&items)), Ok(items));
    }

    #[test]
    fn every_truncation_and_an_extra_byte_are_errors(items in items(), extra: u8) {
        let mut bytes = bytes_of(&items);
        for length in 0..bytes.len() {
            prop_assert_eq!(read(&items, &bytes[..length]), Err(ReadError::Truncated));
        }
        bytes.push(extra);
        prop_assert_eq!(read(&items, &bytes), Err(ReadError::TrailingData));
    }

    #[test]
    fn any_bytes_are_safe_to_read(shape in items(), bytes: Vec<u8>) {
        let _ = read(&shape, &bytes);
    }

    #[test]
    fn a_rewind_leaves_no_trace_and_earlier_bytes_stay(before in items(), undone in items(), after in items()) {
        let mut bytes = vec![0xab];
        let mut out = BitWriter::new(&mut bytes);
        write(&before, &mut out);
        let mark = out.mark();
        write(&undone, &mut out);
        out.rewind(mark);
        write(&after, &mut out);
        let bits = out.bits_written();
        out.finish();
        prop_assert_eq!(bytes.len(), 1 + bits.div_ceil(8));
        prop_assert_eq!(bytes, [vec![0xab], bytes_of(&[before, after].concat())].concat());
    }
}

#[test]
fn bits_go_lowest_first_and_padding_must_be_zero() {
    let items = [Item::Bits(0b101, 3), Item::Varint(5, 2), Item::Signed(-1, 2)];
    assert_eq!(bytes_of(&items), [0b0110_1101, 0b0000_0010]);
    assert_eq!(read(&items, &[0b0110_1101, 0b1000_0010]), Err(ReadError::TrailingData));
}

#[test]
fn varints_hold_the_extremes_and_nothing_wider() {
    for group in 1..=31 {
        let items = [Item::Varint(u64::MAX, group), Item::Signed(i64::MIN, group), Item::Signed(i64::MAX, group)];
        assert_eq!(read(&items, &bytes_of(&items)).unwrap(), items);
        assert_eq!(BitReader::new(&[0xff; 32]).read_varint(group), Err(ReadError::VarintTooWide));
    }
    let two_to_the_64 = [[0x80; 9].as_slice(), &[2]].concat();
    assert_eq!(BitReader::new(&two_to_the_64).read_varint(7), Err(ReadError::VarintTooWide));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_copy_is_the_same_as_writing_again_whatever_follows_its_source(
        before in items(), mut copied in items(), kept in 0..24usize, after in items(),
        head: u32, head_bits in 0..=32u32, junk in prop::collection::vec(any::<u8>(), 0..32),
    ) {
        copied.truncate(kept / 3);
        let mut source = Vec::new();
        let mut out = BitWriter::new(&mut source);
        write(&copied, &mut out);
        let count = out.bits_written();
        out.write(u32::MAX, 7);
        out.finish();
        source.extend(junk);

        let mut bytes = Vec::new();
        let mut out = BitWriter::new(&mut bytes);
        write(&before, &mut out);
        out.write_and_copy(head, head_bits, &source, count);
        write(&after, &mut out);
        out.finish();
        prop_assert_eq!(bytes, bytes_of(&[before, vec![Item::Bits(head, head_bits)], copied, after].concat()));
    }
}

#[test]
fn a_copy_stops_at_the_end_of_its_source() {
    for (length, count) in [(0, 9), (3, 100), (16, 129), (20, usize::MAX)] {
        let mut bytes = Vec::new();
        BitWriter::new(&mut bytes).write_and_copy(0, 0, &vec![7; length], count);
        assert_eq!(bytes, vec![7; length]);
    }
}
