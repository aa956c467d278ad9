//! The behaviour of the command line, as a user or a script meets it.

mod against;
mod command_line;
mod explore;
mod format_1;
mod format_2;
mod logs;
mod passes;
mod probes;
mod process;
mod project;

use netinput_formats::PlayerId;

fn player(number: usize) -> PlayerId {
    PlayerId::new(number).unwrap()
}

/// A property test that tries the same cases on every run.
fn seeded(seed: u64) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(seed);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
