//! How long work tells of its progress, and how it is cancelled.

use std::ops::Range;

use netinput_formats::Tick;

/// The error of work whose watcher asked it to stop.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// How far one stage of some work has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// What is being done, in a few words.
    pub stage: &'a str,
    /// How much of it is done.
    pub done: u64,
    /// How much of it there is.
    pub total: u64,
}

impl<'a> Progress<'a> {
    /// A stage that goes through `ticks`, and has done those before `next`.
    pub fn through(stage: &'a str, ticks: &Range<Tick>, next: Tick) -> Self {
        Self { stage, done: next - ticks.start, total: ticks.end - ticks.start }
    }

    /// The share that is done, from 0 to 1.
    pub fn fraction(self) -> f32 {
        self.done as f32 / self.total.max(1) as f32
    }
}

/// Follows long work. A closure that takes a [`Progress`] is one.
pub trait Watch: Sync {
    /// Is called every few thousand ticks or so. An error stops the work.
    fn report(&self, progress: Progress<'_>) -> Result<(), Cancelled>;
}

impl<F: Fn(Progress<'_>) -> Result<(), Cancelled> + Sync> Watch for F {
    fn report(&self, progress: Progress<'_>) -> Result<(), Cancelled> {
        self(progress)
    }
}

/// The argument by which long work is followed and cancelled.
pub type Watcher<'a> = &'a dyn Watch;

/// A watcher that shows nothing and never cancels.
pub const UNWATCHED: Watcher<'static> = &|_: Progress<'_>| Ok(());
