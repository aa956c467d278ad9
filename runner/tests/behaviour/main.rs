//! The behaviour of the pipeline and of running a game, through the public interface.

mod patterns;
mod pipeline;
mod project_source;
mod shell;

/// A property test that tries the same cases on every run.
fn seeded(seed: u64) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(seed);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
