//! Each rule of the game language, through the public interface.

mod arithmetic;
mod collections;
mod commands;
mod declarations;
mod drawing;
mod entities;
mod errors;
mod expressions;
mod input;
mod limits;
mod local_state;
mod manual;
mod math;
mod models;
mod quaternions;
mod queries;
mod random;
mod running;
mod saving;
mod settings;
mod statements;
mod strings;
mod subset;
mod systems;
mod versions;
mod views;

/// A property test that tries the same cases on every run.
fn seeded(seed: u64) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(seed);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
