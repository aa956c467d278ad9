//! What a trace says of a desync that was seen before this search.

use netinput_formats::Tick;
use netinput_formats::trace::{Marker, Trace};
use netinput_recorder::ledger::DESYNC_NOTE;

use super::{Cause, Explanation};

/// The tick of the last desync that was reported while a trace was recorded.
pub(super) fn desync_tick(trace: &Trace) -> Option<Tick> {
    let ticks = trace.ticks();
    let marker = trace.body.markers.iter().rfind(|marker| marker.note == DESYNC_NOTE)?;
    (!ticks.is_empty()).then(|| marker.tick.clamp(ticks.start, ticks.end - 1))
}

/// Marks a trace whose desync shows only on some runs, so that one lucky replay does not pass it.
pub(super) fn mark_desync(trace: &mut Trace, tick: Tick) {
    if desync_tick(trace).is_none_or(|marked| marked < tick) {
        let markers = &mut trace.body.markers;
        let place = markers.partition_point(|marker| marker.tick <= tick);
        markers.insert(place, Marker { tick, note: DESYNC_NOTE.into() });
    }
}

/// The cause that a report kept for a desync on this tick.
pub(super) fn kept_cause(trace: &Trace, tick: Tick) -> Option<Explanation> {
    let kept = trace.header.verdict.as_ref().filter(|kept| kept.tick == tick)?;
    Some(Explanation::Reported { cause: Cause::named(&kept.cause)?, evidence: kept.evidence.clone() })
}
