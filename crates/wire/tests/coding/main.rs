//! Bits, quantisers and schemas, through the public API alone.

mod bits;
mod codes;
mod declarations;
mod layout;
mod quantisers;
mod samples;

use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run, so that a failure can be repeated.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
