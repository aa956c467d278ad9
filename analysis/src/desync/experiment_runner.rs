//! Running one trace in the different ways that experiments compare.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::time::Duration;

use netinput_formats::game::Viewer;
use netinput_formats::state::Comparison;
use netinput_formats::trace::{Checksums, GameIdentity, Header, History, Request, Trace};
use netinput_formats::{Checksum, PlayerSet, Tick, Value};
use netinput_runner::game::{GameError, GameSource, if_supported};
use netinput_runner::progress::{Progress, Watcher};
use netinput_runner::{IgnoredPaths, Match, Playback};

use super::schedule::{DEFAULT_DISTANCE, Schedule};
use super::stored::{checksums_cover_ignored, comparison_for, one_state_a_tick};
use super::{RunKind, SearchError, chance};

/// Ticks between two reports of progress, and between two collections of a process's checksums.
pub(super) const STRIDE: u64 = 2048;
/// Long enough for a clock that counts whole seconds to move.
pub(super) const PAUSE: Duration = Duration::from_millis(1100);

/// What tells two runs apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    /// The game's checksums.
    Checksums,
    /// Hashes of its states without the ignored parts, for a difference that its checksums do not show.
    States {
        /// The first tick to measure, as asking for a state is slow.
        from: Tick,
    },
}

/// A match as it stood at one moment.
pub(super) struct Snapshot {
    /// Its checksum, by the runner's measure.
    pub checksum: Checksum,
    /// Its whole state. None for a game that cannot show its state.
    pub state: Option<Value>,
}

/// A match's state, or None for a game that cannot show it.
pub(super) fn state_if_shown(running: &mut Match) -> Result<Option<Value>, GameError> {
    if_supported(running.game().state())
}

/// Whether both are declared games, and their texts differ.
pub(super) fn source_differs(a: &GameIdentity, b: &GameIdentity) -> bool {
    let same = a.source.iter().map(|file| &file.text).eq(b.source.iter().map(|file| &file.text));
    !a.source.is_empty() && !b.source.is_empty() && !same
}

/// A trace and a game to run it on.
#[derive(Clone, Copy)]
pub(super) struct ExperimentRunner<'a> {
    pub trace: &'a Trace,
    pub history: &'a History,
    pub game: &'a dyn GameSource,
    /// Whether each run gets a process of its own.
    pub isolated: bool,
    pub watcher: Watcher<'a>,
    pub ignored: &'a IgnoredPaths,
    pub measure: Measure,
}

impl<'a> ExperimentRunner<'a> {
    pub fn new(trace: &'a Trace, game: &'a dyn GameSource, watcher: Watcher<'a>) -> Self {
        let history = &trace.body.history;
        Self {
            trace,
            history,
            game,
            isolated: false,
            watcher,
            ignored: game.ignored(),
            measure: Measure::Checksums,
        }
    }

    /// A runner for a hunt, which compares live runs. It goes by states where checksums cover ignored parts.
    pub fn for_hunt(trace: &'a Trace, game: &'a dyn GameSource, watcher: Watcher<'a>) -> Self {
        let runner = Self::new(trace, game, watcher);
        match checksums_cover_ignored(trace, runner.ignored) {
            true => runner.measuring(Measure::States { from: Tick(0) }),
            false => runner,
        }
    }

    pub fn measuring(self, measure: Measure) -> Self {
        Self { measure, ..self }
    }

    /// What the recording has before `end`, by the runner's measure.
    pub fn recorded(&self, end: Tick) -> Result<Cow<'a, Checksums>, SearchError> {
        Ok(match self.measure {
            Measure::Checksums => Cow::Borrowed(&self.trace.body.checksums),
            Measure::States { from } => Cow::Owned(self.stored_state_hashes(from..end)?),
        })
    }

    /// The hashes of the stored states. A state that has been through JSON hashes differently from the
    /// game's own, so one that agrees with a plain run takes that run's hash.
    fn stored_state_hashes(&self, ticks: Range<Tick>) -> Result<Checksums, SearchError> {
        let mut stored = one_state_a_tick(self.trace, ticks.clone()).peekable();
        let mut hashes = Checksums::default();
        self.play(RunKind::Plain, ticks.end.min(self.trace.ticks().end), |running, tick| {
            if let Some(next) = stored.next_if(|next| !next.as_ref().is_ok_and(|next| next.tick > tick)) {
                let recorded = next?.value;
                let live = running.game().state()?;
                let agrees = self.comparison().agree(&recorded, &live);
                hashes.push(tick, self.state_hash(if agrees { &live } else { &recorded }));
            }
            Ok(())
        })?;
        Ok(hashes)
    }

    /// How its states are compared.
    pub fn comparison(&self) -> Comparison<'a> {
        comparison_for(&[self.trace], self.ignored)
    }

    /// A hash that is equal for those of the game's states that agree.
    pub fn state_hash(&self, state: &Value) -> Checksum {
        Checksum(self.comparison().fingerprint(state))
    }

    /// What the recording has before its first tick, by the runner's measure.
    pub fn recorded_start(&self) -> Option<Checksum> {
        let start = &self.trace.header.start;
        match self.measure {
            Measure::Checksums => start.checksum,
            Measure::States { .. } => start.state.as_ref().map(|state| self.state_hash(state)),
        }
    }

    /// A match as it stands.
    pub fn snapshot(&self, running: &mut Match) -> Result<Snapshot, GameError> {
        let state = state_if_shown(running)?;
        let checksum = match (self.measure, &state) {
            (Measure::States { .. }, Some(state)) => self.state_hash(state),
            _ => running.checksum()?,
        };
        Ok(Snapshot { checksum, state })
    }

    pub fn isolated(self) -> Self {
        Self { isolated: true, ..self }
    }

    /// Whether the game has no way to read anything but its inputs.
    pub fn is_sandboxed(&self) -> bool {
        self.game.sandbox().is_some()
    }

    /// How many runs must agree before chance is ruled out.
    pub fn runs_against_chance(&self) -> u32 {
        if self.is_sandboxed() { 1 } else { chance::RUNS }
    }

    /// Whether the game is the very one that the trace carries.
    pub fn is_carried(&self) -> bool {
        let recorded = &self.trace.header.game;
        self.is_sandboxed() && !recorded.source.is_empty() && !source_differs(recorded, self.game.identity())
    }

    pub fn start(&self) -> Result<Playback<&'a Trace>, GameError> {
        Playback::new(if self.isolated { self.game.open_isolated() } else { self.game.open() }?, self.trace)
    }

    /// Tells the watcher of every [`STRIDE`]th tick on the way to `end`.
    #[inline]
    pub fn passing(&self, stage: &str, tick: Tick, end: Tick) -> Result<(), SearchError> {
        let first = self.trace.body.ticks.start;
        if (tick - first).is_multiple_of(STRIDE) {
            self.watcher.report(Progress::through(stage, &(first..end), tick))?;
        }
        Ok(())
    }

    /// Runs the ticks before `end`, and visits each in order, after the last step that runs it.
    pub fn play(
        &self,
        run: RunKind,
        end: Tick,
        visit: impl FnMut(&mut Match, Tick) -> Result<(), GameError>,
    ) -> Result<Match, SearchError> {
        self.play_announced(run, end, |_, _| Ok(()), visit)
    }

    /// [`play`](Self::play), with a call of `before` when the next step is the last to run its tick.
    /// A load or a drawing may still come between the two.
    pub fn play_announced(
        &self,
        run: RunKind,
        end: Tick,
        mut before: impl FnMut(&mut Match, Tick) -> Result<(), GameError>,
        mut visit: impl FnMut(&mut Match, Tick) -> Result<(), GameError>,
    ) -> Result<Match, SearchError> {
        let as_another;
        let mut playback = match run {
            RunKind::AsPlayer(player) => {
                let header = Header { local_player: Some(player), ..self.trace.header.clone() };
                as_another = Trace { header, ..self.trace.clone() };
                ExperimentRunner { trace: &as_another, ..*self }.start()?
            }
            RunKind::Elsewhere(environment) => Playback::new(self.game.open_in(environment)?, self.trace)?,
            RunKind::Second { after } => {
                let mut first = self.play_plainly(after)?;
                first.checksum()?;
                Playback::new(first.into_game(), self.trace)?
            }
            _ => self.start()?,
        };
        if let Some(history) = self.history_of(run, end) {
            return ExperimentRunner { history: &history, ..*self }
                .play_history(playback, end, before, visit);
        }
        let mut shapes = Vec::new();
        for tick in Tick::each(playback.next_tick()..end) {
            self.passing(run.label(), tick, end)?;
            before(playback.running(), tick)?;
            match run {
                RunKind::Drawn { from } if tick >= from => {
                    shapes.clear();
                    playback.running().game().draw(&Viewer::default(), &mut shapes)?;
                }
                RunKind::Paused { before } if tick == before => {
                    playback.running().checksum()?;
                    std::thread::sleep(PAUSE);
                }
                _ => {}
            }
            playback.step()?;
            visit(playback.running(), tick)?;
        }
        Ok(playback.into_match())
    }

    /// The saves, loads and guesses that a run makes on its way to `end`, if it makes any.
    pub fn history_of(&self, run: RunKind, end: Tick) -> Option<Cow<'a, History>> {
        match run {
            RunKind::Rollbacks => Some(Cow::Borrowed(self.history)),
            RunKind::SyncTest { from } => {
                let ticks = self.trace.ticks();
                let from = from.clamp(ticks.start, ticks.end);
                let schedule = Schedule { ticks: from..ticks.end, distance: DEFAULT_DISTANCE.into() };
                let rounds = schedule.history(ticks.end.min(end + schedule.distance));
                let plain = Tick::each(ticks.start..from).map(|_| Request::Step(PlayerSet::EMPTY));
                Some(Cow::Owned(plain.chain(rounds.requests(from).map(|(_, request)| request)).collect()))
            }
            _ => None,
        }
    }

    fn play_plainly(&self, end: Tick) -> Result<Match, SearchError> {
        let mut playback = self.start()?;
        for tick in Tick::each(playback.next_tick()..end) {
            self.passing("a first match", tick, end)?;
            playback.step()?;
        }
        Ok(playback.into_match())
    }

    fn play_history(
        &self,
        mut playback: Playback<&Trace>,
        end: Tick,
        mut before: impl FnMut(&mut Match, Tick) -> Result<(), GameError>,
        mut visit: impl FnMut(&mut Match, Tick) -> Result<(), GameError>,
    ) -> Result<Match, SearchError> {
        let first = self.trace.body.ticks.start;
        let mut lasting =
            lasting_steps(self.history, first).into_iter().take((end - first) as usize).peekable();
        let mut step = 0;
        let mut told = Ok(());
        let mut unvisited = first;
        if lasting.peek() == Some(&step) {
            before(playback.running(), first)?;
        }
        playback.run_history(self.history, |running, tick| {
            if lasting.next_if_eq(&step).is_some() {
                visit(running, tick)?;
                unvisited = tick + 1;
                told = self.passing(RunKind::Rollbacks.label(), tick, end);
            }
            step += 1;
            if lasting.peek() == Some(&step) {
                before(running, unvisited)?;
            }
            let more = told.is_ok() && lasting.peek().is_some();
            Ok(if more { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        told.map(|()| playback.into_match())
    }

    /// The checksum of every tick before `end`, by the runner's measure. Each tick is also visited.
    pub fn checksums_visiting<C: Default + Extend<(Tick, Checksum)>>(
        &self,
        run: RunKind,
        end: Tick,
        mut visit: impl FnMut(&mut Match, Tick) -> Result<(), GameError>,
    ) -> Result<C, SearchError> {
        let mut all = C::default();
        let mut ended = self.play(run, end, |running, tick| {
            match self.measure {
                Measure::Checksums => running.request_checksum()?,
                Measure::States { from } if tick >= from => {
                    all.extend([(tick, self.state_hash(&running.game().state()?))]);
                }
                Measure::States { .. } => {}
            }
            if (tick.0 + 1).is_multiple_of(STRIDE) {
                all.extend(running.take_checksums()?);
            }
            visit(running, tick)
        })?;
        all.extend(ended.take_checksums()?);
        Ok(all)
    }

    /// The checksum of every tick before `end`, by the runner's measure.
    pub fn checksums(&self, run: RunKind, end: Tick) -> Result<Checksums, SearchError> {
        self.checksums_visiting(run, end, |_, _| Ok(()))
    }

    /// The trace with what a run gives by the measure: every checksum, or the states of the `shown` ticks.
    pub fn record(&self, run: RunKind, shown: Range<Tick>) -> Result<Trace, SearchError> {
        let mut trace = self.trace.clone();
        let end = trace.ticks().end;
        match self.measure {
            Measure::Checksums => trace.body.checksums = self.checksums(run, end)?,
            Measure::States { .. } => {
                self.play(run, end.min(shown.end), |running, tick| {
                    if shown.contains(&tick) {
                        trace.body.states.push(tick, running.game().state()?)?;
                    }
                    Ok(())
                })?;
            }
        }
        Ok(trace)
    }

    /// The match after each of some ticks, which are in order.
    pub fn snapshots(&self, run: RunKind, ticks: &[Tick]) -> Result<Vec<Snapshot>, SearchError> {
        let mut taken = Vec::new();
        self.play(run, ticks.last().map_or(Tick(0), |&last| last + 1), |running, tick| {
            if ticks.get(taken.len()) == Some(&tick) {
                taken.push(self.snapshot(running)?);
            }
            Ok(())
        })?;
        Ok(taken)
    }
}

/// For each tick from the first, which of a history's steps is the last to run it.
pub(super) fn lasting_steps(history: &History, first: Tick) -> Vec<usize> {
    let mut lasting = Vec::new();
    let steps = history.requests(first).filter(|(_, request)| matches!(request, Request::Step(_)));
    for (step, (tick, _)) in steps.enumerate() {
        lasting.truncate((tick - first) as usize);
        lasting.push(step);
    }
    lasting
}
