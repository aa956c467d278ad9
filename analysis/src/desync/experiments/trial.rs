//! Running an experiment beside its control until chance is ruled out.

use netinput_formats::Tick;
use netinput_formats::trace::Checksums;

use crate::desync::chance::{MOST_PAIRS, is_beyond_chance};
use crate::desync::differing_fields::{FieldsSeen, read_fields};
use crate::desync::experiment_runner::ExperimentRunner;
use crate::desync::reproduce::Failure;
use crate::desync::{Cause, Desync, Explanation, RunKind, SearchError};

/// The desync that an experiment showed, if it showed one.
pub(super) type Found = Result<Option<Desync>, SearchError>;

/// What one run of an experiment gives: the tick on which it shows what the experiment looks for.
pub(super) type Hit = Result<Option<Tick>, SearchError>;

/// What came of repeating an experiment that had shown something once.
pub(super) enum Repeated {
    /// It showed it too often for chance, and no control differed.
    Confirmed {
        /// The first tick on which any of its runs showed it.
        tick: Tick,
        /// Whether some of its runs did not.
        by_chance: bool,
    },
    /// A control differed from the plain run on this tick, so the experiment shows nothing.
    ControlDiffers(Tick),
    /// It showed it too seldom to tell.
    Rare,
}

/// A failure, the plain run that every experiment on it is compared with, and what has been tried.
pub(super) struct Trial<'a> {
    pub runner: ExperimentRunner<'a>,
    pub failure: &'a Failure,
    pub plain: Checksums,
    /// Where the plain run stops.
    pub end: Tick,
    /// How many runs, of any kind, have agreed with the plain one through the failure.
    pub agreeing_runs: u32,
    /// A tick after the failure on which a control differed.
    pub differs_later: Option<Tick>,
    /// The experiments that were run.
    pub tried: Vec<&'static str>,
    /// The experiments that the game refused, or stopped in.
    pub refused: Vec<&'static str>,
    pub notes: Vec<String>,
}

impl<'a> Trial<'a> {
    pub fn new(runner: ExperimentRunner<'a>, failure: &'a Failure, end: Tick) -> Result<Self, SearchError> {
        Ok(Self {
            runner,
            failure,
            plain: runner.checksums(RunKind::Plain, end)?,
            end,
            agreeing_runs: 1,
            differs_later: None,
            tried: Vec::new(),
            refused: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// Where a run can stop once it has run the tick that failed.
    pub fn through_failure(&self) -> Tick {
        self.end.min(self.failure.tick + 1)
    }

    /// Whether a run that first differs on this tick parts where the failure did.
    pub fn fits(&self, tick: Tick) -> bool {
        tick <= self.failure.tick && Some(tick) > self.failure.last_good
    }

    /// The first tick before `end` on which a run differs from the plain one.
    pub fn parts(&mut self, run: RunKind, end: Tick) -> Hit {
        let tick = self.plain.compare(&self.runner.checksums(run, end)?).first_bad;
        self.agreeing_runs += u32::from(tick.is_none_or(|tick| tick > self.failure.tick));
        Ok(tick)
    }

    /// Makes the first run of an experiment that the game may refuse, and keeps its name for the verdict.
    pub fn attempt<T>(
        &mut self,
        name: &'static str,
        run: impl FnOnce(&mut Self) -> Result<Option<T>, SearchError>,
    ) -> Result<Option<T>, SearchError> {
        match run(self) {
            Err(SearchError::Game(_)) => {
                add_once(&mut self.refused, name);
                Ok(None)
            }
            result => {
                self.note_tried(name);
                result
            }
        }
    }

    /// Keeps an experiment's name for the verdict.
    pub fn note_tried(&mut self, name: &'static str) {
        add_once(&mut self.tried, name);
    }

    /// Repeats an experiment that has shown something on `tick`. Each run follows a control of its own
    /// up to `end`, so that what changes with time shows in the controls too.
    pub fn repeat(
        &mut self,
        mut tick: Tick,
        end: Tick,
        experiment: impl Fn(&mut Self) -> Hit,
    ) -> Result<Repeated, SearchError> {
        if self.runner.is_sandboxed() {
            return Ok(Repeated::Confirmed { tick, by_chance: false });
        }
        let mut hits = 0;
        for pairs in 1..=MOST_PAIRS {
            if let Some(tick) = self.parts(RunKind::Fresh, end)? {
                return Ok(Repeated::ControlDiffers(tick));
            }
            if let Some(again) = experiment(self)? {
                hits += 1;
                tick = tick.min(again);
            }
            if is_beyond_chance(pairs, hits) {
                return Ok(Repeated::Confirmed { tick, by_chance: hits < pairs });
            }
        }
        Ok(Repeated::Rare)
    }

    /// The whole experiment for a kind of run that should agree with the plain one up to `end`.
    pub fn vary(&mut self, run: RunKind, end: Tick, explanation: Explanation) -> Found {
        let first = self.attempt(run.label(), |trial| trial.parts(run, end))?;
        first.map(|tick| self.confirm(run, tick, end, explanation)).transpose()
    }

    /// The first of some experiments whose run parts from the plain one where the failure did. One that
    /// parts sooner, where the recording still agrees, is not what happened.
    pub fn first_that_fits(&mut self, runs: impl IntoIterator<Item = (RunKind, Explanation)>) -> Found {
        if self.runner.is_sandboxed() {
            return Ok(None);
        }
        let end = self.through_failure();
        let mut too_soon = None;
        for (run, explanation) in runs {
            match self.attempt(run.label(), |trial| trial.parts(run, end))? {
                Some(tick) if self.fits(tick) => return self.confirm(run, tick, end, explanation).map(Some),
                Some(tick) => too_soon = too_soon.or(Some((run.label(), tick))),
                None => {}
            }
        }
        self.notes.extend(too_soon.map(|(run, tick)| {
            format!(
                "{run} differs from tick {tick} on. That is too soon to be this desync, and is a fault too."
            )
        }));
        Ok(None)
    }

    /// Repeats a run that parted from the plain one on `tick`. The desync has the `explanation` unless
    /// the repeats put it down to chance.
    pub fn confirm(
        &mut self,
        run: RunKind,
        tick: Tick,
        end: Tick,
        explanation: Explanation,
    ) -> Result<Desync, SearchError> {
        match self.repeat(tick, end, |trial| trial.parts(run, end))? {
            Repeated::Confirmed { tick, by_chance } => self.between_runs(run, tick, explanation, by_chance),
            Repeated::ControlDiffers(tick) => self.runs_differ(tick),
            Repeated::Rare => self.between_runs(run, tick, Explanation::Rare, true),
        }
    }

    /// The whole experiment for runs that are judged against the recording, or another peer's.
    pub fn account_for_recording(
        &mut self,
        end: Tick,
        explanation: Explanation,
        holds: impl Fn(&Self) -> Result<bool, SearchError>,
    ) -> Found {
        if !holds(self)? {
            return Ok(None);
        }
        let tick = self.failure.tick;
        let explanation = match self.repeat(tick, end, |trial| Ok(holds(trial)?.then_some(tick)))? {
            Repeated::Confirmed { .. } => explanation,
            Repeated::ControlDiffers(tick) => return self.runs_differ(tick).map(Some),
            Repeated::Rare => Explanation::Rare,
        };
        Ok(Some(self.failure.desync(explanation, [RunKind::Recorded, RunKind::Plain])))
    }

    /// The desync between two plain runs, which one run is enough to show.
    pub fn runs_differ(&mut self, tick: Tick) -> Result<Desync, SearchError> {
        self.between_runs(RunKind::Fresh, tick, Explanation::RunsDiffer, true)
    }

    fn between_runs(
        &mut self,
        run: RunKind,
        tick: Tick,
        explanation: Explanation,
        by_chance: bool,
    ) -> Result<Desync, SearchError> {
        let sides = [RunKind::Plain, run];
        // The tick is the recording's, unless the runs part among ticks that it has no checksum for, or
        // the run is the recording's own.
        let desync = match self.fits(tick) || run == RunKind::Rollbacks {
            true => Desync::new(tick, explanation, sides),
            false => self.failure.desync(explanation, sides),
        };
        let mut desync = Desync { by_chance, ..desync };
        match read_fields(self.runner, tick..self.end, &mut desync)? {
            FieldsSeen::NoState => {
                self.notes.push("the game does not show its state, so no field can be named.".into());
            }
            FieldsSeen::ChecksumsAlone if desync.cause() == Cause::Unrepeatable => {
                desync.explanation = Explanation::ChecksumAlone;
            }
            FieldsSeen::ChecksumsAlone => self.notes.push(
                "the states look equal, so what differs is in the checksum and not in the state.".into(),
            ),
            FieldsSeen::Fields | FieldsSeen::Nothing => {}
        }
        Ok(desync)
    }
}

fn add_once(names: &mut Vec<&'static str>, name: &'static str) {
    if !names.contains(&name) {
        names.push(name);
    }
}
