//! Comparing a few of a hunt's states, for what the game's checksum leaves out.

use std::collections::BTreeMap;

use netinput_formats::{Checksum, Tick};
use netinput_runner::Match;
use netinput_runner::game::GameError;

use super::experiment_runner::{ExperimentRunner, Measure, state_if_shown};

/// About how many states are compared. A process is waited for on each, so not every tick's is.
const SAMPLES: u64 = 128;

/// Hashes of a plain run's states on evenly spaced ticks, the last among them.
pub(super) struct SampledStates {
    /// The first tick whose state is still to be taken. None where the checksums cover the whole state.
    due: Option<Tick>,
    hashes: BTreeMap<Tick, Checksum>,
    /// How many ticks apart the states are.
    stride: u64,
    last: Tick,
}

impl SampledStates {
    pub fn new(runner: ExperimentRunner<'_>) -> Self {
        let ticks = runner.trace.ticks();
        let is_covered = runner.is_sandboxed()
            || runner.game.identity().hashed_states
            || runner.measure != Measure::Checksums
            || runner.ignored.covers_everything();
        // An odd stride does not fall in step with what a game does every second or every other tick.
        let stride = ((ticks.end - ticks.start) / SAMPLES) | 1;
        let last = ticks.end - 1;
        let first = ticks.start + (last - ticks.start) % stride;
        Self { due: (!is_covered).then_some(first), hashes: BTreeMap::new(), stride, last }
    }

    /// Whether any state was taken.
    pub fn any(&self) -> bool {
        !self.hashes.is_empty()
    }

    /// Visits a tick of the plain run.
    #[inline]
    pub fn take(
        &mut self,
        runner: ExperimentRunner<'_>,
        running: &mut Match,
        tick: Tick,
    ) -> Result<(), GameError> {
        if self.due == Some(tick) {
            let state = state_if_shown(running)?;
            self.due = state.as_ref().map(|_| tick + self.stride);
            self.hashes.extend(state.map(|state| (tick, runner.state_hash(&state))));
        }
        Ok(())
    }

    /// Visits a tick of another run, and keeps the first on which its state is not the plain run's.
    #[inline]
    pub fn compare(
        &self,
        runner: ExperimentRunner<'_>,
        running: &mut Match,
        tick: Tick,
        first_bad: &mut Option<Tick>,
    ) -> Result<(), GameError> {
        if first_bad.is_none()
            && (self.last - tick).is_multiple_of(self.stride)
            && let Some(&expected) = self.hashes.get(&tick)
            && runner.state_hash(&running.game().state()?) != expected
        {
            *first_bad = Some(tick);
        }
        Ok(())
    }
}
