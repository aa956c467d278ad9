//! Following one press from the device to the match, to see what became of it.
//!
//! Which control set which field, and what the press did to the match, are found by experiment:
//! the tick is sampled and run again with the press taken away.

mod devices;
mod effect;
mod journey;

use std::fmt;
use std::ops::Range;

use netinput_formats::input::Word;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Slot, Tick};
use netinput_runner::game::{GameError, InputsOnly};

use crate::desync::Differences;
use crate::edit::Track;
use crate::seek::Seeker;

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
    /// As it went in.
    Passed,
    /// Later, or with another value.
    Changed,
    /// Not at all. The story ends here.
    Lost,
    /// The trace, or the want of its game, does not let it be known.
    Unknown,
}

/// What one step did to a press.
#[derive(Clone, Debug, PartialEq)]
pub struct Chapter {
    /// The step.
    pub step: Step,
    /// The upshot.
    pub fate: Fate,
    /// What happened, in a sentence or two.
    pub text: String,
}

/// What became of one press.
#[derive(Clone, Debug, PartialEq)]
pub struct Story {
    /// The control or the field that was followed.
    pub subject: String,
    /// Whose.
    pub slot: Slot,
    /// The tick whose input it is in, or would have been.
    pub tick: Tick,
    /// A chapter for each step that it reached.
    pub chapters: Vec<Chapter>,
    /// What differs if it is taken away: `expected` is without it, and `actual` is with it.
    pub effects: Differences,
}

/// The part of a slot's input that a press made.
struct Made {
    /// Each lane that it set, with what that would hold without it.
    lanes: Vec<(Track, Word)>,
    /// Whether the slot's commands on the tick came of it.
    commands: bool,
}

/// Tells a press's story. With no seeker, and so no game, it tells what the trace alone shows.
/// None if the trace has no such press.
pub fn follow(
    trace: &Trace,
    mut seeker: Option<&mut Seeker>,
    press: Press,
) -> Result<Option<Story>, GameError> {
    let source = seeker.as_ref().map(|seeker| seeker.source().clone());
    let Some((mut story, made)) = devices::begin(trace, source.as_deref(), press)? else { return Ok(None) };
    let mut absent = InputsOnly(trace.header.interface());
    let at_hand = seeker.is_some();
    if story.lost().is_none() && (made.commands || !made.lanes.is_empty()) {
        let game = match &mut seeker {
            Some(seeker) => seeker.seek(story.tick)?.game(),
            None => &mut absent,
        };
        let seen = journey::tell(&mut story, trace, game, at_hand, &made)?;
        if story.lost().is_none() {
            effect::tell(&mut story, trace, seeker, &made, seen)?;
        }
    }
    Ok(Some(story))
}

impl Story {
    /// The step at which it was lost, and why.
    pub fn lost(&self) -> Option<&Chapter> {
        self.chapters.last().filter(|chapter| chapter.fate == Fate::Lost)
    }

    fn add(&mut self, step: Step, fate: Fate, text: impl Into<String>) {
        self.chapters.push(Chapter { step, fate, text: text.into() });
    }

    fn ticks(&self) -> Range<Tick> {
        self.tick..self.tick + 1
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
