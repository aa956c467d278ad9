//! Everything that one tick of a match is given.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::{Lane, Word};
use crate::{PlayerId, PlayerSet, Slot, Tick, Value};

/// An input for every slot. Index it with a [`Slot`] or a [`PlayerId`].
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Inputs {
    width: usize,
    words: Vec<Word>,
}

impl Inputs {
    /// The same input in every slot.
    pub fn filled(input: &[Word]) -> Self {
        Self { width: input.len(), words: input.repeat(Slot::COUNT) }
    }

    /// Every slot's words, in the order of [`Slot::index`].
    pub fn words(&self) -> &[Word] {
        &self.words
    }

    /// Copies the slots that have their bit [`Slot::index`] set, from inputs of the same schema.
    #[inline]
    pub fn copy_slots(&mut self, from: &Self, mut slots: u32) {
        while slots != 0 {
            let first = slots.trailing_zeros();
            let end = first + (slots >> first).trailing_ones();
            let words = first as usize * self.width..end as usize * self.width;
            self.words[words.clone()].copy_from_slice(&from.words[words]);
            slots = slots >> end << end;
        }
    }

    /// Copies one slot's input to another.
    pub fn copy_within(&mut self, from: Slot, to: Slot) {
        let first = from.index() * self.width;
        self.words.copy_within(first..first + self.width, to.index() * self.width);
    }
}

impl Clone for Inputs {
    fn clone(&self) -> Self {
        Self { width: self.width, words: self.words.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.width = other.width;
        self.words.clone_from(&other.words);
    }
}

impl<S: Into<Slot>> Index<S> for Inputs {
    type Output = [Word];
    #[inline]
    fn index(&self, slot: S) -> &[Word] {
        &self.words[slot.into().index() * self.width..][..self.width]
    }
}

impl<S: Into<Slot>> IndexMut<S> for Inputs {
    #[inline]
    fn index_mut(&mut self, slot: S) -> &mut [Word] {
        &mut self.words[slot.into().index() * self.width..][..self.width]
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
    /// Bit [`Slot::index`] is set if that slot's `inputs` or `previous` may differ from those of
    /// the last frame that this game was given. A game that keeps a copy need only refresh these.
    pub stale: u32,
    /// Who is in the match, this tick's joins and leaves counted.
    pub players: PlayerSet,
    /// Whose input is a guess. A deterministic game must not act on this.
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
