//! Bits, quantisers and schemas, through the public API alone.

mod audiences;
mod bits;
mod codes;
mod declarations;
mod integers;
mod layout;
mod proxies;
mod quantisers;
mod rotations;
mod samples;
mod smoothing;
mod text;
mod throttle;

use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run, so that a failure can be repeated.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
