//! Telling whether two traces hold a player's inputs some ticks apart.

use std::ops::Range;

use netinput_formats::Tick;
use netinput_formats::trace::Trace;

use super::roster::Roster;
use crate::desync::Explanation;
use crate::desync::experiments::shifts;

/// How many ticks are compared.
const COMPARED: u64 = 600;
/// One press that is late in one trace says nothing of the rest, so this many changes must line up.
const FEWEST_CHANGES: usize = 3;

/// The shift that lines up the inputs of a player who differs on the first of `ticks`, if one does.
pub(super) fn find(traces: [&Trace; 2], ticks: Range<Tick>) -> Option<Explanation> {
    if traces[0].header.input.lanes() != traces[1].header.input.lanes() {
        return None;
    }
    let ticks = ticks.start..ticks.end.min(ticks.start + COMPARED);
    Roster::new(traces).slots().find_map(|slots| {
        let player = traces[0].header.player_ids.show(slots[0].player()?);
        let sent = |side: usize, tick| traces[side].sent(slots[side], tick);
        if sent(0, ticks.start) == sent(1, ticks.start) {
            return None;
        }
        let inputs =
            [0, 1].map(|side| Tick::each(ticks.clone()).map(|tick| sent(side, tick)).collect::<Vec<_>>());
        let lines_up = |&by: &i64| {
            let early = &inputs[usize::from(by < 0)];
            let late = inputs[usize::from(by > 0)].get(by.unsigned_abs() as usize..).unwrap_or_default();
            early.starts_with(late) && late.chunk_by(|a, b| a == b).count() > FEWEST_CHANGES
        };
        shifts().find(lines_up).map(|by| Explanation::PeersShifted { player, by })
    })
}
