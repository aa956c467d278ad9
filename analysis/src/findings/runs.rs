//! Runs of ticks, in order and apart.

use std::ops::Range;

use netinput_formats::trace::Trace;
use netinput_formats::{Slot, Tick};

use crate::edit::overlap;

/// The first of some runs that has not ended by a tick.
pub(super) fn reaching(runs: &[Range<Tick>], tick: Tick) -> Option<&Range<Tick>> {
    runs.get(runs.partition_point(|run| run.end <= tick))
}

/// Whether one of some runs holds a tick.
pub(super) fn holds(runs: &[Range<Tick>], tick: Tick) -> bool {
    reaching(runs, tick).is_some_and(|run| run.start <= tick)
}

/// The ticks on which each slot is in the match. The match reads no input of a player who is not.
pub(super) struct Attendance(Vec<Vec<Range<Tick>>>);

impl Attendance {
    pub fn of(trace: &Trace) -> Self {
        let all = trace.ticks();
        let at_start = trace.header.start.players();
        let from_start = |slot: Slot| slot.player().is_none_or(|player| at_start.contains(player));
        let mut stays = vec![Vec::new(); Slot::COUNT];
        Slot::all().filter(|&slot| from_start(slot)).for_each(|slot| stays[slot.index()].push(all.clone()));
        for change in &trace.body.presence {
            let stays = &mut stays[Slot::from(change.player).index()];
            match stays.last_mut().filter(|stay| stay.end == all.end) {
                Some(stay) if !change.joined => stay.end = change.tick,
                None if change.joined => stays.push(change.tick..all.end),
                _ => {}
            }
        }
        Self(stays)
    }

    /// The parts of some ticks for which a slot is in the match.
    pub fn during(&self, slot: Slot, ticks: Range<Tick>) -> impl Iterator<Item = Range<Tick>> {
        let stays = &self.0[slot.index()];
        let later = stays[stays.partition_point(|stay| stay.end <= ticks.start)..].iter();
        let end = ticks.end;
        let parts = later.take_while(move |stay| stay.start < end).map(move |stay| overlap(stay, &ticks));
        parts.filter(|part| !part.is_empty())
    }
}
