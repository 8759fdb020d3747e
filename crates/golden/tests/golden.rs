//! This machine's bits, and proof that the runs could tell if they were wrong.

use std::sync::LazyLock;

use surefoot_golden::{PARTS, Trace, report};

static TRACES: LazyLock<[Trace; PARTS.len()]> = LazyLock::new(|| PARTS.map(|part| part.play().unwrap()));

#[test]
fn this_machine_gives_the_golden_bits() {
    let (actual, golden) = (report(&*TRACES), include_str!("../golden.txt"));
    let changed = actual.lines().filter(|line| !golden.lines().any(|golden| golden == *line));
    let changed: Vec<_> = changed.filter_map(|line| line.split(' ').next()).collect();
    assert!(actual.lines().eq(golden.lines()), "{changed:?} changed. If that is meant, see docs/determinism.md");
}

#[test]
fn every_run_meets_all_that_it_is_meant_to() {
    for trace in &*TRACES {
        assert!(trace.counts().count() > 1 && trace.counts().all(|(_, count)| count >= 3), "{trace}");
    }
}

#[test]
fn the_last_bit_of_one_input_changes_each_hash() {
    let nudged = PARTS.map(|part| part.play_nudged().unwrap());
    for (nudged, trace) in nudged.iter().zip(&*TRACES) {
        assert_ne!(nudged.hash(), trace.hash(), "{}", trace.name());
    }
}
