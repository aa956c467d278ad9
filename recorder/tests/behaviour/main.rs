//! How the recorder behaves, seen from outside.

mod device_checks;
mod game_loop;
mod input_bridge;
mod probes;
mod serde_forms;
mod state_bridge;

/// A property test that tries the same cases on every run.
fn seeded(seed: u64) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(seed);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
