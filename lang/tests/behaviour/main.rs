//! Each rule of the game language, through the public interface.

mod arithmetic;
mod declarations;
mod entities;
mod errors;
mod expressions;
mod input;
mod limits;
mod manual;
mod math;
mod running;
mod saving;
mod statements;
mod subset;
mod systems;
mod views;

/// A property test that tries the same cases on every run.
fn seeded(seed: u64) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(seed);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
