//! What if: changing a trace's inputs, and recording the match that follows from them.
//!
//! An [`Editor`] makes small changes that can be undone. [`rerecord`], [`retime`] and [`trim`]
//! make a new trace from a whole one.
//!
//! ```
//! use netinput_formats::input::{Field, Kind, Schema};
//! use netinput_formats::trace::{Header, Trace};
//! use netinput_formats::{PlayerId, Tick, TickRate};
//! use netinput_analysis::edit::{Edit, Editor, Track};
//!
//! let input = Schema::new(vec![Field::new("jump", Kind::Bool)])?;
//! let mut trace = Trace::new(Header::new("hop", TickRate::default(), input));
//! trace.body.ticks.end = Tick(60);
//! let jump = Track { slot: PlayerId::FIRST.into(), lane: 0 };
//!
//! let mut editor = Editor::new(trace.into());
//! editor.apply(&Edit::Paint { track: jump, ticks: Tick(10)..Tick(14), word: true.into() });
//! assert!(jump.word(editor.trace(), Tick(13)).bool());
//! editor.undo();
//! assert!(!jump.word(editor.trace(), Tick(13)).bool());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod branches;
mod clip;
mod editor;
mod names;
mod rerecord;
mod retime;
mod shift;
mod spans;
mod take_over;
mod track;
mod trim;

use std::ops::Range;

pub use branches::{BadBranchName, Branches};
pub use clip::Clip;
pub use editor::{Changed, Draft, Editor};
pub use names::{Rename, gained_names, is_within, lost_names, renamed};
use netinput_formats::Tick;
use netinput_formats::input::Word;
use netinput_runner::game::GameError;
use netinput_runner::progress::Cancelled;
pub use rerecord::{InputsFrom, rerecord};
pub use retime::retime;
pub use take_over::{Take, TakeOver};
pub use track::{BadText, Track, parse_word};
pub use trim::{cut, trim};

/// One change to a trace. Whatever falls outside the trace's ticks is left out.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are named for what they are")]
pub enum Edit {
    /// Holds one value over some ticks.
    Paint { track: Track, ticks: Range<Tick>, word: Word },
    /// Gives each tick from `first` on its own value.
    Draw { track: Track, first: Tick, words: Vec<Word> },
    /// Puts the defaults back.
    Erase { tracks: Vec<Track>, ticks: Range<Tick> },
    /// Moves what some ticks hold, over whatever is there, and leaves the defaults behind.
    Move { tracks: Vec<Track>, ticks: Range<Tick>, by: i64 },
    /// Writes copied inputs over the ticks from `first` on.
    Paste { clip: Clip, first: Tick },
    /// Puts ticks on which every input is at its default before the tick `before`. The trace grows.
    InsertTicks { before: Tick, count: u64 },
    /// Takes ticks out, with their inputs and commands, unless they are all that the trace has.
    DeleteTicks { ticks: Range<Tick> },
    /// Adds a marker, or rewrites the first one on its tick.
    Note { tick: Tick, note: String },
    /// Removes the first marker on a tick.
    RemoveNote { tick: Tick },
}

/// Why no new trace was made.
#[derive(Clone, Debug, thiserror::Error)]
pub enum EditError {
    /// The game stopped.
    #[error(transparent)]
    Game(#[from] GameError),
    /// The watcher asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// The range holds none of the trace's ticks.
    #[error("the range holds none of the trace's ticks")]
    NoTicks,
    /// The new trace would be past [`limits::TICKS`](netinput_formats::limits::TICKS).
    #[error("the trace would have more than the limit of {} ticks", netinput_formats::limits::TICKS)]
    TooLong,
    /// Cutting the beginning needs the state that the match had reached.
    #[error("cutting off the beginning needs the game, to work out the state to start from")]
    NeedsGame,
    /// The state to start from would not be the recorded match's.
    #[error("the game departs from the recording at tick {0}, so the trace cannot start after that")]
    Departs(Tick),
}

/// Ticks of work between reports of progress.
const STRIDE: u64 = 2048;

/// The ticks that two ranges share, which may be none.
pub fn overlap(a: &Range<Tick>, b: &Range<Tick>) -> Range<Tick> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}
