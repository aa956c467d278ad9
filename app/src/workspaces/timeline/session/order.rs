//! Everything that a button, a key or a gesture can ask for.

use std::ops::Range;

use netinput_analysis::edit::Edit;
use netinput_analysis::story::Press;
use netinput_formats::{PlayerId, Tick, TickRate};

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Seek(Tick),
    Go(Heading, Landmark),
    PlayOrPause,
    Pace(Heading),
    Loop,
    Zoom(Zoom),
    Unfold,
    Tool(Tool),
    Prompt(Prompt),
    FollowPlayer(PlayerId),
    FollowPress(Press),
    Edit(Edit),
    Deselect,
    EraseSelection,
    MoveSelection(i64),
    Copy,
    Cut,
    Paste,
    InsertTicks,
    DeleteTicks,
    /// Shows the rollback nearest to a tick: one of the open trace's for peer 0, and of the compared one's for 1.
    ShowRollback {
        peer: usize,
        near: Tick,
    },
    Undo,
    Redo,
    Remake(Remake),
    TakeOver,
    EndTakeOver,
    AttachGame,
    Warn(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Back,
    Forward,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Landmark {
    Tick,
    Second,
    Press,
    Finding,
    Marker,
    Rollback,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zoom {
    In,
    Out,
    Whole,
    Selection,
}

/// What dragging over the lanes does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Select,
    Paint,
    Erase,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prompt {
    GoTo,
    Value,
    Note,
    Branch,
}

/// A new trace to make from the whole of this one.
#[derive(Clone, Debug, PartialEq)]
pub enum Remake {
    Trim(Range<Tick>),
    /// The device events, through the game's `Sample` at this rate.
    Resample(TickRate),
}
