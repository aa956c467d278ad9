//! What one run of a tick was given.

use std::sync::Arc;

use netinput_formats::input::Word;
use netinput_formats::{PlayerId, PlayerSet, Slot, Value};

/// Where a slot's input is among a [`Given`]'s. The server's comes first, so that a match of few
/// players has few words.
#[inline]
pub(super) fn row_of(slot: Slot) -> usize {
    slot.player().map_or(0, |player| player.index() + 1)
}

/// A tick's joins, leaves and commands, each in order.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Events {
    /// Each player who joined, with true, or left, with false.
    pub presence: Vec<(PlayerId, bool)>,
    pub commands: Vec<(PlayerId, Value)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Given {
    /// The inputs of the server and the first few players. Runs with the same inputs share them.
    pub words: Arc<[Word]>,
    pub events: Option<Arc<Events>>,
}

impl Given {
    pub fn input(&self, slot: impl Into<Slot>, width: usize) -> Option<&[Word]> {
        self.words.get(row_of(slot.into()) * width..)?.get(..width)
    }

    /// The players that it has an input for.
    pub fn seated(&self, width: usize) -> PlayerSet {
        PlayerSet::first(self.words.len().checked_div(width).map_or(0, |rows| rows - 1))
    }

    /// The players whose part of this run a replay cannot take from the trace, which holds `kept`.
    ///
    /// A guess hides its player's joins, leaves and commands, so one that was right and came with
    /// any of those is not counted.
    pub fn guesses(&self, declared: PlayerSet, kept: &Self, width: usize) -> PlayerSet {
        let mut wrong = PlayerSet::EMPTY;
        if !Arc::ptr_eq(&self.words, &kept.words) {
            let seated = self.seated(width) | kept.seated(width);
            wrong = seated
                .iter()
                .filter(|&player| self.input(player, width) != kept.input(player, width))
                .collect();
        }
        wrong | ((declared | kept.with_events()) - self.with_events())
    }

    fn with_events(&self) -> PlayerSet {
        let Some(events) = &self.events else { return PlayerSet::EMPTY };
        let senders = events.commands.iter().map(|command| command.0);
        events.presence.iter().map(|change| change.0).chain(senders).collect()
    }
}
