//! Everything that one tick of a match is given.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{Lane, Word};
use crate::{PlayerId, PlayerSet, Slot, SlotSet, Tick, Value};

/// An input for every slot. Index it with a [`Slot`] or a [`PlayerId`].
///
/// It takes room, and time to copy or compare, only up to the highest slot that was written to.
#[derive(Debug, Default)]
pub struct Inputs {
    width: usize,
    /// How many rows `words` has.
    rows: usize,
    /// The input of every slot that has no row yet, then the server's, then each player's.
    words: Vec<Word>,
}

const SERVER_ROW: usize = 1;
const FIRST_PLAYER_ROW: usize = 2;

#[inline]
fn row_of(slot: Slot) -> usize {
    slot.player().map_or(SERVER_ROW, |player| FIRST_PLAYER_ROW + player.index())
}

impl Inputs {
    /// The same input in every slot.
    pub fn filled(input: &[Word]) -> Self {
        Self { width: input.len(), rows: FIRST_PLAYER_ROW, words: input.repeat(FIRST_PLAYER_ROW) }
    }

    /// The slots that have room of their own. All others hold the input that it was filled with.
    #[inline]
    pub fn stored(&self) -> SlotSet {
        SlotSet { players: PlayerSet::first(self.rows.saturating_sub(FIRST_PLAYER_ROW)), server: true }
    }

    /// Copies some slots from inputs of the same schema.
    #[inline]
    pub fn copy_slots(&mut self, from: &Self, slots: SlotSet) {
        let rows = FIRST_PLAYER_ROW + slots.players.extent();
        if rows > self.rows.min(from.rows) {
            return slots.iter().for_each(|slot| self[slot].copy_from_slice(&from[slot]));
        }
        let mut copy_rows = |first: usize, count: usize| {
            let words = first * self.width..(first + count) * self.width;
            self.words[words.clone()].copy_from_slice(&from.words[words]);
        };
        if slots.server {
            copy_rows(SERVER_ROW, 1);
        }
        // Each run of neighbouring players is one copy.
        let mut rest = slots.players;
        while !rest.is_empty() {
            let first = rest.0.trailing_zeros() as usize;
            let count = (rest.0 >> first).trailing_ones() as usize;
            copy_rows(FIRST_PLAYER_ROW + first, count);
            rest = rest - PlayerSet::first(first + count);
        }
    }

    /// Copies one slot's input to another.
    pub fn copy_within(&mut self, from: Slot, to: Slot) {
        self.grow_to(row_of(from).max(row_of(to)));
        let first = row_of(from) * self.width;
        self.words.copy_within(first..first + self.width, row_of(to) * self.width);
    }

    #[inline]
    fn grow_to(&mut self, row: usize) {
        #[cold]
        fn grow(inputs: &mut Inputs, row: usize) {
            (inputs.rows..=row).for_each(|_| inputs.words.extend_from_within(..inputs.width));
            inputs.rows = row + 1;
        }
        if row >= self.rows {
            grow(self, row);
        }
    }
}

impl Clone for Inputs {
    fn clone(&self) -> Self {
        Self { words: self.words.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        self.width = other.width;
        self.rows = other.rows;
        self.words.clone_from(&other.words);
    }
}

impl PartialEq for Inputs {
    fn eq(&self, other: &Self) -> bool {
        if self.rows == other.rows && self.rows < FIRST_PLAYER_ROW + PlayerId::COUNT {
            return self.words == other.words;
        }
        // One slot beyond those that are stored stands for all the rest.
        let players = PlayerSet::first((self.stored() | other.stored()).players.extent() + 1);
        SlotSet { players, server: true }.iter().all(|slot| self[slot] == other[slot])
    }
}

impl Eq for Inputs {}

impl<S: Into<Slot>> Index<S> for Inputs {
    type Output = [Word];
    #[inline]
    fn index(&self, slot: S) -> &[Word] {
        let row = Some(row_of(slot.into())).filter(|&row| row < self.rows).unwrap_or(0);
        &self.words[row * self.width..][..self.width]
    }
}

impl<S: Into<Slot>> IndexMut<S> for Inputs {
    #[inline]
    fn index_mut(&mut self, slot: S) -> &mut [Word] {
        let row = row_of(slot.into());
        self.grow_to(row);
        &mut self.words[row * self.width..][..self.width]
    }
}

/// A player joining or leaving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Presence {
    /// The tick at whose end the match handles it.
    pub tick: Tick,
    /// Who.
    pub player: PlayerId,
    /// True for a join, false for a leave.
    pub joined: bool,
}

/// A one-off message beside the input. It is handled exactly once, and never guessed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    /// The tick that handles it.
    pub tick: Tick,
    /// The sender.
    pub player: PlayerId,
    /// The name of a declared command. Empty where a game's commands are plain values.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// For a declared command, a flat map of its fields. Otherwise any value.
    pub value: Value,
}

/// What a game is given to run one tick. Inputs and commands have been through the pipeline.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// The tick to run.
    pub tick: Tick,
    /// Every slot's sanitized input.
    pub inputs: &'a Inputs,
    /// The last tick's, for edges.
    pub previous: &'a Inputs,
    /// The slots whose `inputs` or `previous` may differ from those of the last frame that this game
    /// was given. A game that keeps a copy need only refresh these.
    pub stale: SlotSet,
    /// Who is in the match, this tick's joins and leaves counted.
    pub players: PlayerSet,
    /// Those of the `players` whose input is a guess. A deterministic game must not act on this.
    pub guessed: PlayerSet,
    /// This tick's joins and leaves, in order.
    pub presence: &'a [Presence],
    /// This tick's commands, in order.
    pub commands: &'a [Command],
}

impl Frame<'_> {
    /// Whether a button is held now and was not on the last tick.
    pub fn down(&self, slot: impl Into<Slot> + Copy, button: &Lane) -> bool {
        button.get(&self.inputs[slot]).bool() && !button.get(&self.previous[slot]).bool()
    }

    /// Whether a button was held on the last tick and is not now.
    pub fn up(&self, slot: impl Into<Slot> + Copy, button: &Lane) -> bool {
        !button.get(&self.inputs[slot]).bool() && button.get(&self.previous[slot]).bool()
    }
}
