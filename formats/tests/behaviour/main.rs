//! What the formats promise, tested through their public interface.

mod checksums;
mod comparing;
mod damage;
mod lost_files;
mod names;
mod paging;
mod players;
// Windows lists a file that it will delete on closing.
#[cfg(unix)]
mod output;
mod round_trip;
mod samples;
mod states;
mod tick_rates;
mod wire;

/// A property test's settings: the same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
