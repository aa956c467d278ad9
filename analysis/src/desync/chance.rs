//! How often a run is repeated before its result is believed. `docs/desyncs.md` has the reasoning.

/// Runs that must agree before chance is ruled out. A fault that strikes one time in three hides from
/// that many about once in 190,000 searches.
pub(super) const RUNS: u32 = 30;

/// How often each of two builds that differ must give its own result again. If chance alone made them
/// differ, they do so at most once in 4 to this power, which is over a million.
pub(super) const RUNS_OF_EACH_BUILD: u32 = 10;

/// The most pairs of a control and an experiment that are run for one cause.
pub(super) const MOST_PAIRS: u32 = 100;

/// How unlikely an experiment's results must be, if what it changes made no difference.
const SIGNIFICANCE: f64 = 1e-5;

/// Whether an experiment that showed something in `hits` of `pairs` runs is more than chance, given
/// that none of as many controls did.
///
/// This is Fisher's exact test. If the change makes no difference, each hit is as likely to fall on
/// any run as on any other, and the product is the chance that they all miss the controls.
pub(super) fn is_beyond_chance(pairs: u32, hits: u32) -> bool {
    let misses_the_controls = |earlier: u32| f64::from(pairs - earlier) / f64::from(2 * pairs - earlier);
    (0..hits).map(misses_the_controls).product::<f64>() < SIGNIFICANCE
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The exact chance that a cause is named, where a control and an experiment differ from the first
    /// run at these rates.
    fn chance_of_naming(control: f64, experiment: f64) -> f64 {
        // The chance of being undecided with each number of hits. The first hit only starts the pairs.
        let mut undecided = vec![experiment];
        let mut named = 0.0;
        for pairs in 1..=MOST_PAIRS {
            let mut next = vec![0.0; undecided.len() + 1];
            for (hits, chance) in undecided.iter().enumerate() {
                next[hits] += chance * (1.0 - control) * (1.0 - experiment);
                next[hits + 1] += chance * (1.0 - control) * experiment;
            }
            for (hits, chance) in (0..).zip(&mut next) {
                if is_beyond_chance(pairs, hits) {
                    named += std::mem::take(chance);
                }
            }
            undecided = next;
        }
        named
    }

    #[test]
    fn an_experiment_that_always_differs_takes_ten_pairs() {
        assert!(!is_beyond_chance(9, 9) && is_beyond_chance(10, 10));
    }

    #[test]
    fn a_fault_of_any_rate_is_blamed_on_an_idle_experiment_less_than_once_in_500_000() {
        for rate in (1..100).map(|percent| f64::from(percent) / 100.0) {
            assert!(chance_of_naming(rate, rate) < 2e-6, "{rate}: {}", chance_of_naming(rate, rate));
        }
    }

    #[test]
    fn a_cause_that_strikes_one_time_in_three_is_confirmed_once_it_is_seen() {
        let third = 1.0 / 3.0;
        assert!(chance_of_naming(0.0, third) / third > 0.9999);
        assert!((1.0 - third).powf(RUNS.into()) < 1.0 / 190_000.0);
    }
}
