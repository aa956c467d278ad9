//! How far two peers' checksums and stored states agree.

use std::borrow::Cow;
use std::ops::Range;

use netinput_formats::trace::{Checksums, Digest, Trace};
use netinput_formats::{Checksum, Tick, Value};

use crate::IgnoredPaths;
use crate::desync::stored::{
    binding_checksums, checksums_cover_ignored, one_state_a_tick, state_hash, state_hashes, states_agree,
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
    /// Each trace's checksums, in a form that can be compared with the other's.
    pub checksums: [Cow<'a, Checksums>; 2],
}

impl<'a> Evidence<'a> {
    pub fn new(traces: [&'a Trace; 2], ticks: Range<Tick>, ignored: &'a IgnoredPaths) -> Self {
        let any_hashed = traces.iter().any(|trace| trace.header.game.hashed_states);
        let checksums = traces.map(|trace| {
            if any_hashed && !trace.header.game.hashed_states {
                return Cow::Owned(state_hashes(trace, ticks.clone(), IgnoredPaths::NONE));
            }
            binding_checksums(trace, ignored, common_states(traces, ticks.clone()).map(|(tick, _)| tick))
        });
        Self { traces, ticks, ignored, checksums }
    }

    /// Both states of each tick from `first` on for which both traces stored one.
    pub fn states_from(&self, first: Tick) -> impl Iterator<Item = (Tick, [&'a Value; 2])> + use<'a> {
        let end = if self.ignored.covers_everything() { first } else { self.ticks.end };
        common_states(self.traces, first..end)
    }

    /// The first difference, in the checksums or in the states.
    pub fn parting(&self) -> Option<Parting> {
        let compared = self.checksums[0].compare(&self.checksums[1]);
        let end = compared.first_bad.unwrap_or(self.ticks.end);
        let mut last_good = None;
        for (tick, [ours, theirs]) in self.states_from(self.ticks.start).take_while(|(tick, _)| *tick < end) {
            if !states_agree(ours, theirs, self.ignored) {
                return Some(Parting { tick, last_good, in_states: true });
            }
            last_good = Some(tick);
        }
        compared.first_bad.map(|tick| Parting { tick, last_good: compared.last_good, in_states: false })
    }

    /// How many ticks before `end` have a checksum or a state in both traces.
    pub fn ticks_before(&self, end: Tick) -> u64 {
        let states = self.states_from(self.ticks.start).map(|(tick, _)| tick).take_while(|&tick| tick < end);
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
    pub fn never_changes(&self) -> bool {
        let mut states = self.states_from(self.ticks.start).map(|(_, [state, _])| state);
        let first_state = states.next();
        if first_state.is_some_and(|first| states.any(|state| !states_agree(first, state, self.ignored))) {
            return false;
        }
        let state_hash = first_state.map(|state| state_hash(state, IgnoredPaths::NONE));
        let mut guesses =
            [Some(Checksum(0)), self.traces[0].header.start.checksum, state_hash].into_iter().flatten();
        guesses.any(|guess| {
            self.common_digests(self.ticks.end).all(|(tick, digest)| digest == Digest::of(tick, guess))
        })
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

fn common_states(traces: [&Trace; 2], ticks: Range<Tick>) -> impl Iterator<Item = (Tick, [&Value; 2])> {
    let mut theirs = one_state_a_tick(traces[1], ticks.clone()).peekable();
    one_state_a_tick(traces[0], ticks).filter_map(move |ours| {
        while theirs.next_if(|state| state.tick < ours.tick).is_some() {}
        let same_tick = theirs.next_if(|state| state.tick == ours.tick)?;
        Some((ours.tick, [&ours.value, &same_tick.value]))
    })
}
