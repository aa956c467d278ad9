//! The experiments that compare a plain run with another run, or with the recording.

use std::time::{Duration, Instant};

use netinput_formats::Tick;
use netinput_formats::trace::{Checksums, Digest};

use crate::desync::differing_fields::{FieldsSeen, read_fields};
use crate::desync::experiment_runner::ExperimentRunner;
use crate::desync::reproduce::Failure;
use crate::desync::stored::one_state_a_tick;
use crate::desync::{Desync, Explanation, RunKind, SearchError};

/// How many ticks before a failure are drawn.
pub const DRAWN: u64 = 256;
/// Two runs can agree by luck, as with the order of a map of two, so quick ones are repeated.
const REPEATS: usize = 10;
const TIME_FOR_REPEATS: Duration = Duration::from_secs(1);

/// What to record when no state of the recording can be compared.
pub const RECORD_STATES: &str = "no state was stored at or after the first bad tick, so no field can be \
    named. Give the recorder the game's state, and tell it when a desync is seen.";

/// A failure, and the plain run that every experiment on it is compared with.
pub(super) struct Trial<'a> {
    pub runner: ExperimentRunner<'a>,
    pub failure: &'a Failure,
    pub plain: Checksums,
    pub end: Tick,
}

impl Trial<'_> {
    /// The first tick before `end` on which a run differs from the plain one.
    pub fn parts(&self, run: RunKind, end: Tick) -> Result<Option<Tick>, SearchError> {
        Ok(self.plain.compare(&self.runner.checksums(run, end)?).first_bad)
    }

    /// The same, for a run that asks of the game what a replay does not, and that it may refuse.
    fn parts_if_able(&self, run: RunKind) -> Result<Option<(RunKind, Tick)>, SearchError> {
        match self.parts(run, self.end) {
            Err(SearchError::Game(_)) => Ok(None),
            tick => Ok(tick?.map(|tick| (run, tick))),
        }
    }

    /// A fresh process that parts from the plain run, or else a drawn run that does, and where.
    pub fn unrepeatable(&self) -> Result<Option<(RunKind, Tick)>, SearchError> {
        if self.runner.is_sandboxed() {
            return Ok(None);
        }
        let began = Instant::now();
        let mut soonest = None;
        for _ in (0..REPEATS).take_while(|&done| done == 0 || began.elapsed() < TIME_FOR_REPEATS) {
            soonest = self.parts(RunKind::Fresh, soonest.unwrap_or(self.end))?.or(soonest);
            if soonest.is_some_and(|tick| tick <= self.failure.tick) {
                break;
            }
        }
        match soonest {
            Some(tick) => Ok(Some((RunKind::Fresh, tick))),
            None => self.parts_if_able(RunKind::Drawn { from: self.failure.tick - DRAWN }),
        }
    }

    /// A run that parts from the plain one because it waits, or because it starts a second later.
    pub fn clock(&self) -> Result<Option<(RunKind, Tick)>, SearchError> {
        if self.runner.is_sandboxed() {
            return Ok(None);
        }
        let paused = RunKind::Paused { before: self.failure.tick };
        let waited = self.parts(paused, self.end)?.map(|tick| (paused, tick));
        let started_later = self.parts(RunKind::Fresh, self.end)?.map(|tick| (RunKind::Fresh, tick));
        Ok(waited.or(started_later))
    }

    /// The desync between a process's first match and its second, if it comes by the failure.
    ///
    /// Many games play one match in a process, so this is only a cause where it fits the failure.
    pub fn leak(&self) -> Result<Option<Desync>, SearchError> {
        let second = if self.runner.is_sandboxed() {
            None
        } else {
            self.parts_if_able(RunKind::Second { after: self.end })?
        };
        let in_time = second.filter(|&(_, tick)| tick <= self.failure.tick);
        in_time.map(|(run, tick)| self.between_runs(run, tick, &mut Vec::new())).transpose()
    }

    /// A field that a load loses is not part of the match at all if a new match loses it too.
    /// That says nothing of a game that resets nothing, whose second match is all wrong at once.
    pub fn leak_behind(&self, rollback: Desync) -> Result<Desync, SearchError> {
        let Some(lost) = rollback.fields.first().map(|field| field.field()) else { return Ok(rollback) };
        let same = |leak: &Desync| {
            let from_start = leak.fields_tick == Some(self.runner.trace.ticks().start);
            let only_that = leak.fields.iter().all(|field| field.field() == lost);
            leak.fields.iter().any(|field| field.field() == lost) && (!from_start || only_that)
        };
        let Desync { tick, last_good, .. } = rollback;
        Ok(self.leak()?.filter(same).map_or(rollback, |leak| Desync { tick, last_good, ..leak }))
    }

    pub fn between_runs(
        &self,
        run: RunKind,
        tick: Tick,
        notes: &mut Vec<String>,
    ) -> Result<Desync, SearchError> {
        let explanation = match run {
            RunKind::Second { .. } => Explanation::OutlivesMatch,
            RunKind::Drawn { .. } => Explanation::DrawingMatters,
            RunKind::Paused { .. } => Explanation::TimeMatters,
            _ => Explanation::RunsDiffer,
        };
        // The tick is the recording's, unless the runs part among ticks that it has no checksum for.
        let mut desync = match tick <= self.failure.tick && Some(tick) > self.failure.last_good {
            true => Desync::new(tick, explanation, [RunKind::Plain, run]),
            false => self.failure.desync(explanation, [RunKind::Plain, run]),
        };
        if self.read_fields(tick, &mut desync, notes)? == FieldsSeen::ChecksumsAlone {
            desync.explanation = Explanation::ChecksumAlone;
        }
        Ok(desync)
    }

    pub fn read_fields(
        &self,
        tick: Tick,
        desync: &mut Desync,
        notes: &mut Vec<String>,
    ) -> Result<FieldsSeen, SearchError> {
        let seen = read_fields(self.runner, tick..self.end, desync)?;
        if seen == FieldsSeen::NoState {
            notes.push("the game does not show its state, so no field can be named.".into());
        }
        Ok(seen)
    }

    /// Compares the plain run with the first stored state that can show the failure.
    pub fn against_recording(&self, notes: &mut Vec<String>) -> Result<Desync, SearchError> {
        let mut desync = self.failure.desync(Explanation::Unexplained, [RunKind::Recorded, RunKind::Plain]);
        // A trial that stops at the failure is of a game that crashes soon after it.
        let end = if self.end == self.failure.tick + 1 { self.end } else { self.runner.trace.ticks().end };
        let stored: Vec<_> =
            one_state_a_tick(self.runner.trace, self.failure.tick..end).take(4).collect::<Result<_, _>>()?;
        let ticks: Vec<Tick> = stored.iter().map(|state| state.tick).collect();
        let replayed =
            if ticks.is_empty() { Vec::new() } else { self.runner.snapshots(RunKind::Plain, &ticks)? };
        for (stored, replayed) in stored.iter().zip(replayed) {
            let Some(state) = replayed.state else { break };
            desync.fields = self.runner.comparison().differences(&stored.value, &state);
            if !desync.fields.is_empty() {
                return Ok(Desync {
                    explanation: Explanation::Unexplained,
                    fields_tick: Some(stored.tick),
                    ..desync
                });
            }
            let digest = Digest::of(stored.tick, replayed.checksum);
            let differs = self
                .runner
                .recorded(stored.tick + 1)?
                .get(stored.tick)
                .is_some_and(|recorded| recorded != digest);
            if differs && desync.explanation != Explanation::ChecksumAlone {
                desync.explanation = Explanation::ChecksumAlone;
                desync.fields_tick = Some(stored.tick);
            }
        }
        if desync.explanation != Explanation::ChecksumAlone {
            notes.push(RECORD_STATES.into());
        }
        Ok(desync)
    }
}
