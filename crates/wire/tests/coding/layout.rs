use proptest::prelude::*;
use surefoot_wire::{BitReader, BitWriter, Codec, Field, Layout, ReadError, SchemaBuilder, Space};

fn layout_of(widths: &[u32]) -> Layout {
    let mut builder = SchemaBuilder::new();
    for (column, &bits) in widths.iter().enumerate() {
        builder.add::<u32>(Field::new(column.to_string()).bits(bits));
    }
    Codec::new(builder.build().unwrap(), &Space::default()).unwrap().shared().clone()
}

/// A layout, a baseline, and a row whose columns differ from it by nothing, a little or a lot.
fn changes() -> impl Strategy<Value = (Layout, Vec<u32>, Vec<u32>)> {
    let step = prop_oneof![Just(0), (any::<i32>(), 0..32).prop_map(|(step, shift)| step >> shift)];
    prop::collection::vec((1..=32u32, any::<u32>(), step), 1..40).prop_map(|columns| {
        let (widths, (baseline, row)): (Vec<_>, _) = columns
            .into_iter()
            .map(|(bits, old, step)| (bits, u32::MAX >> (32 - bits), old, old.wrapping_add_signed(step)))
            .map(|(bits, mask, old, new)| (bits, (old & mask, new & mask)))
            .unzip();
        (layout_of(&widths), baseline, row)
    })
}

/// The bytes, and how many bits of them count.
pub(crate) fn encode(layout: &Layout, baseline: &[u32], row: &[u32]) -> (Vec<u8>, usize) {
    let mut bytes = Vec::new();
    let mut out = BitWriter::new(&mut bytes);
    layout.write(baseline, row, &mut out);
    let bits = out.bits_written();
    out.finish();
    (bytes, bits)
}

pub(crate) fn decode(layout: &Layout, baseline: &[u32], bytes: &[u8]) -> Result<Vec<u32>, ReadError> {
    let mut row = baseline.to_vec();
    layout.read(&mut row, &mut BitReader::new(bytes)).map(|()| row)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_row_is_rebuilt_from_its_baseline_within_the_promised_size((layout, baseline, row) in changes()) {
        let (bytes, bits) = encode(&layout, &baseline, &row);
        prop_assert!(bits <= layout.max_bits());
        prop_assert_eq!(decode(&layout, &baseline, &bytes), Ok(row));
        prop_assert_eq!(decode(&layout, &baseline, &bytes[..bytes.len() - 1]), Err(ReadError::Truncated));
    }

    #[test]
    fn any_bytes_give_columns_that_fit_their_widths(
        widths in prop::collection::vec(1..=32u32, 1..20), bytes in prop::collection::vec(any::<u8>(), 100),
    ) {
        let row = decode(&layout_of(&widths), &vec![1; widths.len()], &bytes).unwrap();
        prop_assert!(row.iter().zip(widths).all(|(code, bits)| code.unbounded_shr(bits) == 0));
    }
}

#[test]
fn the_wrong_baseline_gives_the_wrong_row() {
    let layout = layout_of(&[19]);
    assert_eq!(decode(&layout, &[200], &encode(&layout, &[100], &[103]).0), Ok(vec![203]));
}

#[test]
fn a_change_costs_by_its_size_even_across_the_seam() {
    let layout = layout_of(&[16]);
    let costs = [0, 7, 0xffff, 8, 128, 0x8000].map(|new| encode(&layout, &[0], &[new]).1);
    assert_eq!(costs, [1, 8, 8, 12, 16, layout.max_bits()]);
    assert_eq!(encode(&layout_of(&[32; 24]), &[5; 24], &[5; 24]).1, 3);
}
