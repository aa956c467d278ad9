//! The states that a trace stores, as evidence beside its checksums.

use std::borrow::Cow;
use std::ops::Range;

use netinput_formats::log::state_checksum;
use netinput_formats::state::Comparison;
use netinput_formats::trace::{Checksums, StateError, StoredState, Trace};
use netinput_formats::{Checksum, Tick};
use netinput_runner::IgnoredPaths;

/// The states that a trace stores for some of the ticks that it holds, in tick order.
pub(super) fn stored_states(
    trace: &Trace,
    ticks: Range<Tick>,
) -> impl Iterator<Item = Result<StoredState, StateError>> {
    trace.body.states.between(&held(trace, ticks))
}

/// The ticks of those states, each once.
pub(super) fn state_ticks(trace: &Trace, ticks: Range<Tick>) -> impl Iterator<Item = Tick> {
    let mut last = None;
    trace.body.states.ticks_in(&held(trace, ticks)).filter(move |&tick| last.replace(tick) != Some(tick))
}

/// The states of [`state_ticks`]: the first of each tick that has several.
pub(super) fn one_state_a_tick(
    trace: &Trace,
    ticks: Range<Tick>,
) -> impl Iterator<Item = Result<StoredState, StateError>> {
    let mut reader = trace.body.states.reader();
    state_ticks(trace, ticks)
        .map(move |tick| Ok(StoredState { tick, value: reader.get(tick)?.unwrap_or_default() }))
}

fn held(trace: &Trace, ticks: Range<Tick>) -> Range<Tick> {
    ticks.start.max(trace.ticks().start)..ticks.end.min(trace.ticks().end)
}

/// How the states of some traces are compared. Where checksums are hashes of JSON, states agree as
/// those do, whatever the sign of a zero.
pub(super) fn comparison_for<'a>(traces: &[&Trace], ignored: &'a IgnoredPaths) -> Comparison<'a> {
    let any_hashed = traces.iter().any(|trace| trace.header.game.hashed_states);
    Comparison::ignoring(ignored).with_unsigned_zeros(any_hashed)
}

/// The checksums that a log of a trace's stored states would have, on some ticks.
pub(super) fn json_checksums(trace: &Trace, ticks: Range<Tick>) -> Result<Checksums, StateError> {
    one_state_a_tick(trace, ticks)
        .map(|state| state.map(|state| (state.tick, state_checksum(&state.value))))
        .collect()
}

/// Whether a trace's checksums are hashes of whole states, and so cover parts that are ignored.
pub(super) fn checksums_cover_ignored(trace: &Trace, ignored: &IgnoredPaths) -> bool {
    trace.header.game.hashed_states && !ignored.is_empty()
}

/// The checksum before the first tick, unless a stored state takes its place.
pub(super) fn start_checksum(trace: &Trace, ignored: &IgnoredPaths) -> Option<Checksum> {
    let start = &trace.header.start;
    start.checksum.filter(|_| start.state.is_none() || !checksums_cover_ignored(trace, ignored))
}

/// The checksums that must agree. Where they cover ignored parts, those of the ticks on which
/// states are compared, given in order, are left out.
pub(super) fn binding_checksums<'a>(
    trace: &'a Trace,
    ignored: &IgnoredPaths,
    compared_states: impl Iterator<Item = Tick>,
) -> Cow<'a, Checksums> {
    let all = &trace.body.checksums;
    if !checksums_cover_ignored(trace, ignored) {
        return Cow::Borrowed(all);
    }
    let mut kept = Checksums::default();
    let mut from = Tick(0);
    for tick in compared_states.chain(all.last().map(|last| last + 1)) {
        if from < tick {
            kept.append(&all.slice(&(from..tick)));
        }
        from = from.max(tick + 1);
    }
    Cow::Owned(kept)
}

/// What to tell the user of a desync that only the states show.
pub(super) const ONLY_STATES_DIFFER: &str = "the stored states show this. If what differs is local to \
    one machine, such as a camera, leave it out with --ignore PATH.";

/// What to tell the user when a hash that covers ignored parts is all that a tick has.
pub(super) const HASH_COVERS_IGNORED: &str = "this tick has only a hash of its whole state, from which \
    --ignore can leave nothing out. Log the state on every tick.";
