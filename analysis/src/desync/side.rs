//! One side of a desync, to look at: its states, one field over time, and its pictures.

use std::ops::Range;

use netinput_formats::game::{Shape, Viewer};
use netinput_formats::trace::Trace;
use netinput_formats::{Tick, Value};
use netinput_runner::Match;
use netinput_runner::game::{GameError, SharedGame};

use super::experiment_runner::ExperimentRunner;
use super::{Desync, RunKind, SearchError, Watcher, changed};

/// A trace, and one way of running it. Every call runs it from the start, so ask for a range of
/// ticks at a time, on a worker.
#[derive(Clone)]
pub struct Side<'a> {
    trace: &'a Trace,
    run: RunKind,
    game: Option<SharedGame>,
}

impl Desync {
    /// The expected and the actual side. `traces` are those that the search was given, in order.
    /// For a sync test or a sweep, that is the trace that reproduces the desync.
    pub fn open_sides<'a>(
        &self,
        traces: &[&'a Trace],
        game: Option<&SharedGame>,
    ) -> Result<[Side<'a>; 2], SearchError> {
        let open = |side: usize| Side::new(traces[self.traces[side]], self.sides[side], game);
        Ok([open(0)?, open(1)?])
    }
}

impl<'a> Side<'a> {
    /// A side. One that needs the game and is given none shows what the trace stores.
    pub fn new(trace: &'a Trace, run: RunKind, game: Option<&SharedGame>) -> Result<Self, SearchError> {
        let game = match run {
            RunKind::Recorded => None,
            RunKind::Copy => Some(changed::copy_of(trace)?),
            _ => game.cloned(),
        };
        Ok(Self { trace, run: if game.is_some() { run } else { RunKind::Recorded }, game })
    }

    /// How it comes by its states.
    pub fn run(&self) -> RunKind {
        self.run
    }

    /// The state before the first tick, where that is known.
    pub fn start_state(&self) -> Result<Option<Value>, SearchError> {
        let Some(game) = &self.game else { return Ok(self.trace.header.start.state.clone()) };
        let runner = ExperimentRunner::new(self.trace, &**game, super::UNWATCHED).isolated();
        Ok(Some(runner.play(self.run, self.trace.ticks().start, |_, _| Ok(()))?.game().state()?))
    }

    /// The state after each of some ticks. A recording has only those that it stored.
    pub fn states(
        &self,
        ticks: Range<Tick>,
        watcher: Watcher<'_>,
    ) -> Result<Vec<(Tick, Value)>, SearchError> {
        self.read(ticks, watcher, |state| Some(state.clone()))
    }

    /// The part of the state at `path`, after each of some ticks on which it is there.
    pub fn series(
        &self,
        path: &str,
        ticks: Range<Tick>,
        watcher: Watcher<'_>,
    ) -> Result<Vec<(Tick, Value)>, SearchError> {
        self.read(ticks, watcher, |state| state.at(path).cloned())
    }

    /// What the game draws after each of some ticks. A recording has no pictures.
    pub fn pictures(
        &self,
        ticks: Range<Tick>,
        viewer: &Viewer,
        watcher: Watcher<'_>,
    ) -> Result<Vec<(Tick, Vec<Shape>)>, SearchError> {
        self.replay(ticks, watcher, |running| {
            let mut shapes = Vec::new();
            running.game().draw(viewer, &mut shapes).map(|()| Some(shapes))
        })
    }

    fn read(
        &self,
        ticks: Range<Tick>,
        watcher: Watcher<'_>,
        part: impl Fn(&Value) -> Option<Value>,
    ) -> Result<Vec<(Tick, Value)>, SearchError> {
        if self.game.is_some() {
            return self.replay(ticks, watcher, |running| Ok(part(&running.game().state()?)));
        }
        let mut parts = Vec::new();
        for stored in self.trace.body.states.between(&ticks) {
            let stored = stored?;
            parts.extend(part(&stored.value).map(|part| (stored.tick, part)));
        }
        Ok(parts)
    }

    fn replay<T>(
        &self,
        ticks: Range<Tick>,
        watcher: Watcher<'_>,
        look: impl Fn(&mut Match) -> Result<Option<T>, GameError>,
    ) -> Result<Vec<(Tick, T)>, SearchError> {
        let mut seen = Vec::new();
        let Some(game) = &self.game else { return Ok(seen) };
        let end = ticks.end.min(self.trace.ticks().end);
        ExperimentRunner::new(self.trace, &**game, watcher).isolated().play(
            self.run,
            end,
            |running, tick| {
                if tick >= ticks.start {
                    seen.extend(look(running)?.map(|found| (tick, found)));
                }
                Ok(())
            },
        )?;
        Ok(seen)
    }
}
