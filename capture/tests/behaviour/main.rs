//! How capturing and latching behave, seen from outside.

mod latch;
mod pairing;
#[cfg(feature = "devices")]
mod pictures;
mod play_clock;
#[cfg(feature = "devices")]
mod window_capture;

/// A property test that tries the same cases on every run.
fn seeded(seed: u64) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(seed);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
