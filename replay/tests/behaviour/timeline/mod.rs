//! Editing, seeking, summaries and the story of a press, all on one small game.

mod edit;
mod remake;
mod seek;
mod story;
mod summary;
mod walker;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
