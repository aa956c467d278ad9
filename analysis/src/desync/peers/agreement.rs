//! How far two peers' checksums and stored states agree.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use netinput_formats::log::state_checksum;
use netinput_formats::state::Comparison;
use netinput_formats::trace::{Checksums, Digest, Trace};
use netinput_formats::{Checksum, Tick, Value};
use netinput_runner::IgnoredPaths;
use netinput_runner::progress::{Progress, Watcher};

use crate::desync::SearchError;
use crate::desync::stored::{
    binding_checksums, checksums_cover_ignored, comparison_for, json_checksums, state_ticks,
};

/// The first tick on which two traces are known to differ.
#[derive(Clone, Copy)]
pub(super) struct Parting {
    pub tick: Tick,
    /// The last tick on which the same kind of evidence agreed.
    pub last_good: Option<Tick>,
    /// Whether only the stored states show it.
    pub in_states: bool,
}

/// What two traces recorded of the ticks that both hold.
pub(super) struct Evidence<'a> {
    traces: [&'a Trace; 2],
    ticks: Range<Tick>,
    ignored: &'a IgnoredPaths,
    watcher: Watcher<'a>,
    pub comparison: Comparison<'a>,
    /// Each trace's checksums, in a form that can be compared with the other's.
    pub checksums: [Cow<'a, Checksums>; 2],
}

impl<'a> Evidence<'a> {
    pub fn new(
        traces: [&'a Trace; 2],
        ticks: Range<Tick>,
        ignored: &'a IgnoredPaths,
        watcher: Watcher<'a>,
    ) -> Result<Self, SearchError> {
        let any_hashed = traces.iter().any(|trace| trace.header.game.hashed_states);
        let comparable = |trace: &'a Trace| match any_hashed && !trace.header.game.hashed_states {
            true => json_checksums(trace, ticks.clone()).map(Cow::Owned),
            false => Ok(binding_checksums(trace, ignored, common_state_ticks(traces, ticks.clone()))),
        };
        let checksums = [comparable(traces[0])?, comparable(traces[1])?];
        Ok(Self { traces, ticks, ignored, watcher, comparison: comparison_for(&traces, ignored), checksums })
    }

    /// Both states of each of some ticks for which both traces stored one.
    pub fn states(
        &self,
        ticks: Range<Tick>,
    ) -> impl Iterator<Item = Result<(Tick, [Arc<Value>; 2]), SearchError>> {
        let mut readers = self.traces.map(|trace| trace.body.states.reader());
        self.state_ticks(ticks).map(move |tick| {
            self.watcher.report(Progress {
                stage: "comparing states",
                done: tick - self.ticks.start,
                total: self.ticks.end - self.ticks.start,
            })?;
            Ok((tick, [readers[0].get(tick)?, readers[1].get(tick)?].map(Option::unwrap_or_default)))
        })
    }

    fn state_ticks(&self, ticks: Range<Tick>) -> impl Iterator<Item = Tick> {
        let end = if self.ignored.covers_everything() { ticks.start } else { ticks.end.min(self.ticks.end) };
        common_state_ticks(self.traces, ticks.start..end)
    }

    /// The first difference, in the checksums or in the states.
    pub fn parting(&self) -> Result<Option<Parting>, SearchError> {
        let compared = self.checksums[0].compare(&self.checksums[1]);
        let end = compared.first_bad.unwrap_or(self.ticks.end);
        let mut last_good = None;
        for both in self.states(self.ticks.start..end) {
            let (tick, [ours, theirs]) = both?;
            if !self.comparison.agree(&ours, &theirs) {
                return Ok(Some(Parting { tick, last_good, in_states: true }));
            }
            last_good = Some(tick);
        }
        Ok(compared.first_bad.map(|tick| Parting { tick, last_good: compared.last_good, in_states: false }))
    }

    /// How many ticks before `end` have a checksum or a state in both traces.
    pub fn ticks_before(&self, end: Tick) -> u64 {
        let states = self.state_ticks(self.ticks.start..end);
        let with_state_alone = states.filter(|&tick| self.digests(tick).is_none()).count();
        (self.common_digests(end).count() + with_state_alone) as u64
    }

    /// Both traces' digests of a tick.
    pub fn digests(&self, tick: Tick) -> Option<(Digest, Digest)> {
        self.checksums[0].get(tick).zip(self.checksums[1].get(tick))
    }

    /// Whether all that the traces have in common is the same on every tick.
    ///
    /// A trace keeps only digests, so a constant checksum is known where it can be guessed: zero,
    /// the one before the first tick, or the hash of the state.
    pub fn never_changes(&self) -> Result<bool, SearchError> {
        let mut first_state = None;
        for both in self.states(self.ticks.clone()) {
            let (_, [state, _]) = both?;
            if !self.comparison.agree(first_state.get_or_insert_with(|| Arc::clone(&state)), &state) {
                return Ok(false);
            }
        }
        let state_hash = first_state.map(|state| state_checksum(&state));
        let mut guesses =
            [Some(Checksum(0)), self.traces[0].header.start.checksum, state_hash].into_iter().flatten();
        Ok(guesses.any(|guess| {
            self.common_digests(self.ticks.end).all(|(tick, digest)| digest == Digest::of(tick, guess))
        }))
    }

    /// Whether the checksums are hashes of whole states, ignored parts included.
    pub fn checksums_cover_ignored(&self) -> bool {
        self.traces.iter().any(|trace| checksums_cover_ignored(trace, self.ignored))
    }

    fn common_digests(&self, end: Tick) -> impl Iterator<Item = (Tick, Digest)> {
        self.checksums[0]
            .range(self.ticks.start..end)
            .filter(|&(tick, _)| self.checksums[1].get(tick).is_some())
    }
}

fn common_state_ticks(traces: [&Trace; 2], ticks: Range<Tick>) -> impl Iterator<Item = Tick> {
    state_ticks(traces[0], ticks).filter(move |&tick| traces[1].body.states.has(tick))
}
