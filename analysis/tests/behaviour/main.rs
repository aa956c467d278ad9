//! The behaviour of searching, simulating and editing, through the public interface.

mod desync;
mod network;
mod parallel;
mod timeline;

use netinput_formats::PlayerId;

fn player(number: usize) -> PlayerId {
    PlayerId::new(number).unwrap()
}

/// A property test that tries the same cases on every run.
fn seeded(seed: u64) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(seed);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
