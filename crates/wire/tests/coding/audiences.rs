use surefoot_wire::Wire;

use crate::samples::{a, codec, codec_of, seen_through};

#[derive(Wire, Clone, Copy, Debug, PartialEq)]
struct Spy {
    #[wire(owner_only)]
    secret: u8,
    #[wire(others_only)]
    marked_by: Option<u64>,
    health: u8,
}

#[test]
fn each_audience_reads_zero_for_what_is_kept_from_it() {
    let (codec, spy) = (codec::<Spy>(), Spy { secret: 1, marked_by: Some(u64::MAX), health: 3 });
    assert_eq!(seen_through(&codec, &spy).0, Spy { secret: 0, ..spy });

    let mut words = spy.to_word_vec();
    codec.hide_from_owner(&mut words);
    assert_eq!(words, [1, 0, 0, 0, 3]);
    assert_eq!(codec.exact().columns(), words.len());
}

#[test]
fn either_option_makes_audiences_and_a_narrow_integer_does_not() {
    let fields = [a().owner_only(), a().others_only(), a().bits(8)];
    assert_eq!(fields.map(|field| codec_of::<u64>(field).has_audiences()), [true, true, false]);
}
