//! Finding a desync: its tick, its fields and its cause.
//!
//! [`verify`] replays a trace and gives a [`Verdict`]. A cause is only ever named when an
//! experiment showed it: two [`Run`]s that differ in one thing, and whose states part.

mod blame;
mod changed;
mod difference;
mod experiments;
mod finding;
mod lab;
mod verdict;
mod verify;
mod wording;

use std::ops::ControlFlow;

pub use difference::{Difference, DifferenceKind, differences};
pub use finding::{Cause, Finding};
pub use lab::Run;
pub use verdict::{Check, Desync, Invocation, Outcome, Verdict};
pub use verify::{verify, verify_watched};

use crate::game::GameError;

/// Why a search gave no verdict.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    /// The trace has no checksum to reproduce.
    #[error("the trace has no checksum, so there is nothing to verify: record checksums or states with it")]
    NoChecksums,
    /// The game stopped, or lacks a part that the search needs.
    #[error(transparent)]
    Game(#[from] GameError),
    /// The game that the trace carries cannot be run.
    #[error("the trace's own copy of the game cannot be run: {0}")]
    Copy(String),
    /// The watcher asked to stop.
    #[error("the search was cancelled")]
    Cancelled,
}

/// How far one stage of a search has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// What is being done, in a few words.
    pub stage: &'a str,
    /// How much of it is done.
    pub done: u64,
    /// How much of it there is.
    pub total: u64,
}

/// Is told of progress every few thousand ticks, and cancels the search by breaking.
pub type Watcher<'a> = &'a (dyn Fn(Progress<'_>) -> ControlFlow<()> + Sync);

/// A watcher that shows nothing and never cancels.
pub const UNWATCHED: Watcher<'static> = &|_| ControlFlow::Continue(());

fn tell(watcher: Watcher<'_>, stage: &str, done: u64, total: u64) -> Result<(), SearchError> {
    watcher(Progress { stage, done, total }).continue_value().ok_or(SearchError::Cancelled)
}
