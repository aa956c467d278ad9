//! The rollbacks that a sync test makes.

use std::ops::Range;

use netinput_formats::trace::{History, Request};
use netinput_formats::{PlayerSet, Tick};

/// How far a sync test rolls back unless told otherwise: all of a prediction window of 8.
pub const DEFAULT_DISTANCE: u32 = 7;

/// Round `n` goes back from tick `n`, runs up to it again, and then runs it for the first time.
/// The round after the last tick only runs again.
pub(super) struct Schedule {
    pub ticks: Range<Tick>,
    pub distance: u64,
}

impl Schedule {
    /// The ticks that a round runs again.
    pub fn again(&self, round: Tick) -> Range<Tick> {
        (round - self.distance).max(self.ticks.start)..round
    }

    /// Whether the next round goes back to one tick later than this one, which must then save it.
    fn moves_on(&self, round: Tick) -> bool {
        round - self.ticks.start >= self.distance
    }

    /// The requests of every round up to `last`.
    pub fn history(&self, last: Tick) -> History {
        let mut history: History = [Request::Save].into_iter().collect();
        for round in Tick::each(self.ticks.start..last + 1) {
            let again = self.again(round);
            if !again.is_empty() {
                history.push(Request::Load((round - again.start) as u32));
            }
            for tick in Tick::each(again.start..self.ticks.end.min(round + 1)) {
                if tick == again.start + 1 && self.moves_on(round) {
                    history.push(Request::Save);
                }
                history.push(Request::Step(PlayerSet::EMPTY));
            }
        }
        history
    }
}
