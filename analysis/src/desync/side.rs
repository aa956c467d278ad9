//! One side of a desync, to look at: its states, one field over time, and its pictures.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use netinput_formats::game::{Shape, Viewer};
use netinput_formats::trace::Trace;
use netinput_formats::{Tick, Value};
use netinput_runner::Match;
use netinput_runner::game::{GameError, SharedGame};
use netinput_runner::progress::{Progress, UNWATCHED, Watcher};

use super::experiment_runner::{ExperimentRunner, STRIDE};
use super::stored::one_state_a_tick;
use super::{Desync, RunKind, SearchError, changed};
use crate::seek::{DEFAULT_BUDGET, Seeker};

/// A tick, and the state after it.
type StateAfter = (Tick, Arc<Value>);

/// A trace, and one way of running it. Unless it is [seeking](Side::seeking), every call runs it from
/// the start, so ask for a range of ticks at a time, on a worker.
#[derive(Clone)]
pub struct Side<'a> {
    trace: &'a Trace,
    run: RunKind,
    game: Option<SharedGame>,
    seeker: Option<&'a SideSeeker>,
}

/// Keeps one side's match and saved states from one look to the next.
pub struct SideSeeker {
    trace: Arc<Trace>,
    started: Mutex<Option<Seeker>>,
}

impl SideSeeker {
    /// A seeker for a side that is a run of `trace`. It starts no match until it is used.
    pub fn new(trace: Arc<Trace>) -> Self {
        Self { trace, started: Mutex::default() }
    }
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

    /// The expected and the actual side of a desync between two builds, which are given in order.
    pub fn open_build_sides<'a>(
        &self,
        trace: &'a Trace,
        builds: [&SharedGame; 2],
    ) -> Result<[Side<'a>; 2], SearchError> {
        let open = |run: RunKind| Side::new(trace, run, run.build().map(|build| builds[build.index()]));
        Ok([open(self.sides[0])?, open(self.sides[1])?])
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
        Ok(Self { trace, run: if game.is_some() { run } else { RunKind::Recorded }, game, seeker: None })
    }

    /// Gets to its ticks through `seeker`, which no other side may use, if that gives the very states
    /// that its own kind of run does. Only a plain run of a declared game is sure to: any other game
    /// that has a desync may have a faulty load, or keep something from one match to the next.
    pub fn seeking(self, seeker: &'a SideSeeker) -> Self {
        let is_declared = self.game.as_ref().is_some_and(|game| !game.identity().source.is_empty());
        let is_exact = is_declared && matches!(self.run, RunKind::Plain | RunKind::Copy);
        Self { seeker: is_exact.then_some(seeker), ..self }
    }

    /// How it comes by its states.
    pub fn run(&self) -> RunKind {
        self.run
    }

    /// The state before the first tick, where that is known.
    pub fn start_state(&self) -> Result<Option<Value>, SearchError> {
        let Some(game) = &self.game else { return Ok(self.trace.header.start.state.clone()) };
        let runner = ExperimentRunner::new(self.trace, &**game, UNWATCHED).isolated();
        Ok(Some(runner.play(self.run, self.trace.ticks().start, |_, _| Ok(()))?.game().state()?))
    }

    /// The state after each of some ticks, unless they take more than `bytes` of memory. A recording
    /// has only those that it stored.
    pub fn states(
        &self,
        ticks: Range<Tick>,
        mut bytes: usize,
        watcher: Watcher<'_>,
    ) -> Result<Option<Vec<StateAfter>>, SearchError> {
        let mut states = Some(Vec::new());
        self.read(ticks, watcher, |tick, state| {
            match bytes.checked_sub(state.memory()).zip(states.as_mut()) {
                Some((left, states)) => {
                    bytes = left;
                    states.push((tick, state));
                }
                None => states = None,
            }
            states.is_some()
        })?;
        Ok(states)
    }

    /// The part of the state at `path`, after each of some ticks on which it is there.
    pub fn series(
        &self,
        path: &str,
        ticks: Range<Tick>,
        watcher: Watcher<'_>,
    ) -> Result<Vec<(Tick, Value)>, SearchError> {
        let mut parts = Vec::new();
        self.read(ticks, watcher, |tick, state| {
            parts.extend(state.at(path).map(|part| (tick, part.clone())));
            true
        })?;
        Ok(parts)
    }

    /// What the game draws after each of some ticks. A recording has no pictures.
    pub fn pictures(
        &self,
        ticks: Range<Tick>,
        viewer: &Viewer,
        watcher: Watcher<'_>,
    ) -> Result<Vec<(Tick, Vec<Shape>)>, SearchError> {
        let mut pictures = Vec::new();
        self.replay(ticks, watcher, |running, tick| {
            let mut shapes = Vec::new();
            running.game().draw(viewer, &mut shapes).map(|()| pictures.push((tick, shapes)))
        })?;
        Ok(pictures)
    }

    /// Hands over the state after each of some ticks, for as long as `take` wants more.
    fn read(
        &self,
        ticks: Range<Tick>,
        watcher: Watcher<'_>,
        mut take: impl FnMut(Tick, Arc<Value>) -> bool,
    ) -> Result<(), SearchError> {
        if self.game.is_some() {
            let mut wants_more = true;
            return self.replay(ticks, watcher, |running, tick| {
                wants_more = wants_more && take(tick, running.game().state()?.into());
                Ok(())
            });
        }
        for stored in one_state_a_tick(self.trace, ticks) {
            let stored = stored?;
            if !take(stored.tick, stored.value) {
                break;
            }
        }
        Ok(())
    }

    fn replay(
        &self,
        ticks: Range<Tick>,
        watcher: Watcher<'_>,
        mut look: impl FnMut(&mut Match, Tick) -> Result<(), GameError>,
    ) -> Result<(), SearchError> {
        let Some(game) = &self.game else { return Ok(()) };
        let held = self.trace.ticks();
        let end = ticks.end.min(held.end);
        let Some(kept) = self.seeker else {
            let visit =
                |running: &mut Match, tick| if tick >= ticks.start { look(running, tick) } else { Ok(()) };
            return ExperimentRunner::new(self.trace, &**game, watcher)
                .isolated()
                .play(self.run, end, visit)
                .map(drop);
        };
        let mut started = kept.started.lock().unwrap_or_else(PoisonError::into_inner);
        let seeker = match &mut *started {
            Some(seeker) => seeker,
            // The two sides together take half of what the Timeline does.
            none => none.insert(Seeker::new(game.clone(), kept.trace.clone(), DEFAULT_BUDGET / 4)?),
        };
        let mut done = 0;
        for tick in Tick::each(ticks.start.max(held.start)..end) {
            while !seeker.approach(tick + 1, STRIDE)? {
                done += STRIDE;
                watcher.report(Progress {
                    stage: self.run.label(),
                    done: done.min(end - held.start),
                    total: end - held.start,
                })?;
            }
            look(seeker.seek(tick + 1)?, tick)?;
        }
        Ok(())
    }
}
