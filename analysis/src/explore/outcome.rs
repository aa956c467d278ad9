//! What an exploration gives.

use std::time::Duration;

use netinput_formats::Tick;
use netinput_formats::trace::Trace;
use netinput_runner::game::GameError;

use crate::desync::{Build, SearchError, Verdict};

/// The result of [`explore`](super::explore()).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exploration {
    /// The fault that ended the search, if there was one.
    pub finding: Option<Finding>,
    /// How much was played.
    pub counts: Counts,
    /// How long the search took, without confirming and shrinking its finding.
    pub time: Duration,
    /// Whether the watcher stopped the search.
    pub was_interrupted: bool,
    /// What a reader should know besides. Each is a sentence that is safe to print.
    pub notes: Vec<String>,
    /// If the settings asked for them: the traces that reached most new ground. Each has been verified.
    pub suite: Vec<Trace>,
}

/// How much an exploration has played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Counts {
    /// Stretches that were played and checked.
    pub stretches: u64,
    /// Their ticks, each counted once.
    pub ticks: u64,
    /// States that were kept to go on from.
    pub states: u64,
    /// Stretches that looked wrong, and that no fresh run showed to be.
    pub unconfirmed: u64,
}

/// A fault that a fresh run has shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What goes wrong.
    pub fault: Fault,
    /// The trace that shows it, shrunk.
    pub trace: Trace,
    /// Which of the starts it was reached from, counted from 0.
    pub start: usize,
}

/// What goes wrong in a finding's trace.
#[derive(Clone, Debug)]
pub enum Fault {
    /// Two runs of it part, or two builds.
    Desync(Box<Verdict>),
    /// The game panics, crashes or hangs.
    Crash {
        /// The tick on which it does.
        tick: Tick,
        /// Which build does.
        build: Build,
        /// What a replay says of it. It is safe to print.
        message: String,
    },
    /// A field turns NaN that never is in the given traces.
    Nan {
        /// The first tick after which it is.
        tick: Tick,
        /// The field's path.
        path: String,
    },
}

/// Why an exploration could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExploreError {
    /// There is no player, or nothing that one could send.
    #[error(
        "there is no play to invent: give a trace in which players' inputs change, or have the game declare \
         its input"
    )]
    NothingToPlay,
    /// No stretch passed its checks, and none showed a fault.
    #[error("the search stopped before it had checked any play of its own, so nothing was tested")]
    NothingChecked,
    /// The game cannot start, or a search that this one relies on failed.
    #[error(transparent)]
    Search(#[from] SearchError),
}

impl From<GameError> for ExploreError {
    fn from(error: GameError) -> Self {
        Self::Search(error.into())
    }
}
