//! A story and its chapters, as plain data.

use std::fmt;
use std::ops::Range;

use netinput_formats::input::Word;
use netinput_formats::{PlayerId, Slot, Tick};

use crate::desync::Differences;
use crate::edit::Track;

/// Where a story is picked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    /// The value that a track holds on a tick, from where it took it.
    Input(Track, Tick),
    /// One of a player's device events, by its place in their list.
    Device(PlayerId, usize),
}

/// The steps that a press takes, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// The key, button or stick moved.
    Device,
    /// A tick took the event.
    Latch,
    /// `Sample` made an input of it.
    Sample,
    /// The input went to the match.
    Link,
    /// Repair and bounds.
    Bounds,
    /// The game's `Sanitize`.
    Sanitize,
    /// The match saw an edge or a value.
    Edge,
    /// The state changed.
    Match,
}

/// How a press came out of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It came out as it went in.
    Passed,
    /// It came out later, or with another value.
    Changed,
    /// It did not come out, and the story ends here.
    Lost,
    /// The trace does not show it, or the game that could is not at hand.
    Unknown,
}

/// What one step did to a press.
#[derive(Clone, Debug, PartialEq)]
pub struct Chapter {
    /// The step.
    pub step: Step,
    /// How the press came out of the step.
    pub fate: Fate,
    /// What happened, in a sentence or two.
    pub text: String,
}

/// What became of one press.
#[derive(Clone, Debug, PartialEq)]
pub struct Story {
    /// The control or the field that was followed.
    pub subject: String,
    /// The slot whose input the press is in.
    pub slot: Slot,
    /// The tick whose input it is in, or would have been.
    pub tick: Tick,
    /// A chapter for each step that it reached.
    pub chapters: Vec<Chapter>,
    /// What differs if it is taken away: `expected` is without it, and `actual` is with it.
    pub effects: Differences,
    /// Whether it came all the way in a game that has no match, so that it could have no effect.
    pub is_delivered: bool,
}

/// The part of a slot's input that a press made.
pub(super) struct PressInput {
    /// Each lane that it set, with what that would hold without it.
    pub lanes: Vec<(Track, Word)>,
    /// Whether the slot's commands on the tick came of it.
    pub commands: bool,
}

impl Story {
    /// The step at which it was lost, and why.
    pub fn lost(&self) -> Option<&Chapter> {
        self.chapters.last().filter(|chapter| chapter.fate == Fate::Lost)
    }

    pub(super) fn add(&mut self, step: Step, fate: Fate, text: impl Into<String>) {
        self.chapters.push(Chapter { step, fate, text: text.into() });
    }

    pub(super) fn ticks(&self) -> Range<Tick> {
        self.tick..self.tick + 1
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
