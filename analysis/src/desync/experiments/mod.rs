//! From a replay that failed to its cause. Each experiment changes one thing, in a fresh process.

mod rollback;
mod start;

use std::time::{Duration, Instant};

use netinput_formats::Tick;
use netinput_formats::trace::{Checksums, Digest};

use super::differing_fields::{FieldsSeen, read_fields};
use super::experiment_runner::ExperimentRunner;
use super::reproduce::Failure;
use super::stored::one_state_a_tick;
use super::{Desync, Finding, RunKind, SearchError};

/// How far past a failure the experiments run, for a hidden difference to come to light.
const LOOKAHEAD: u64 = 1024;
/// How many ticks before a failure are drawn.
pub(super) const DRAWN: u64 = 256;
/// Two runs can agree by luck, as with the order of a map of two, so quick ones are repeated.
const REPEATS: usize = 10;
const TIME_FOR_REPEATS: Duration = Duration::from_secs(1);

/// What to record when no state of the recording can be compared.
pub(super) const RECORD_STATES: &str = "no state was stored at or after the first bad tick, so no field can be \
    named. Give the recorder the game's state, and tell it when a desync is seen.";

/// Finds the cause of a failure. A game that stops during the experiments has still failed.
pub(super) fn explain(
    runner: ExperimentRunner<'_>,
    failure: &Failure,
    notes: &mut Vec<String>,
) -> Result<Desync, SearchError> {
    let mut stopped = String::new();
    // What went wrong may well crash the game a little later, so the second try looks no further.
    for ahead in [LOOKAHEAD, 1] {
        let mut found = Vec::new();
        match experiment(runner, failure, runner.trace.ticks().end.min(failure.tick + ahead), &mut found) {
            Err(SearchError::Game(error)) => stopped = error.to_string(),
            desync => {
                notes.extend(found);
                return desync;
            }
        }
    }
    notes.push(format!("an experiment stopped: {stopped}"));
    Ok(failure.desync(Finding::Untested, [RunKind::Recorded, RunKind::Plain]))
}

fn experiment(
    runner: ExperimentRunner<'_>,
    failure: &Failure,
    end: Tick,
    notes: &mut Vec<String>,
) -> Result<Desync, SearchError> {
    if failure.run.is_none()
        && let Some(desync) = start::explain(runner, notes)?
    {
        return Ok(desync);
    }
    let trial = Trial { runner, failure, plain: runner.checksums(RunKind::Plain, end)?, end };
    let unrepeatable = trial.unrepeatable()?;
    if let Some((run, tick)) = unrepeatable.filter(|&(_, tick)| tick <= failure.tick) {
        return trial.between_runs(run, tick, notes);
    }
    if let Some(desync) = trial.rollback(notes)? {
        return trial.leak_behind(desync);
    }
    let recorded = runner.recorded(end)?.compare(&trial.plain).first_bad;
    if failure.run.is_some() && recorded.is_none_or(|tick| tick > failure.tick) {
        let finding =
            if failure.run == Some(RunKind::Plain) { Finding::RunsDiffer } else { Finding::SeenOnce };
        return Ok(trial.leak()?.unwrap_or_else(|| {
            notes.push("a fresh process gets past this tick, and the first run did not.".into());
            failure.desync(finding, [RunKind::Recorded, RunKind::Plain])
        }));
    }
    let mut stored_notes = Vec::new();
    let mut desync = trial.against_recording(&mut stored_notes)?;
    if desync.finding != Finding::ChecksumAlone {
        let changed = other_build(runner);
        if let Some((run, tick)) = unrepeatable {
            return trial.between_runs(run, tick, notes);
        } else if runner.is_carried() {
            desync.finding = Finding::CopyDiffers;
            stored_notes.clear();
        } else if changed.is_none()
            && let Some(leak) = trial.leak()?.filter(|leak| leak.fields_tick == Some(failure.tick))
        {
            // The recording may have been of a process's second match.
            return Ok(leak);
        } else if let Some((run, tick)) = trial.clock()? {
            return trial.between_runs(run, tick, notes);
        } else if let Some(changed) = changed {
            // A build id changes with every commit, so it is the cause only once the clock is not.
            desync.finding = changed;
        }
    }
    notes.extend(stored_notes);
    notes.extend(netinput_runner::import::rounding_note(runner.trace));
    notes.extend(other_platform(runner).filter(|_| !runner.is_sandboxed()));
    Ok(desync)
}

/// A game that does not say which build it is gives no evidence of having changed.
fn other_build(runner: ExperimentRunner<'_>) -> Option<Finding> {
    let (expected, actual) = (runner.trace.header.game.build.clone(), runner.game.identity().build.clone());
    (!actual.is_empty() && actual != expected && !runner.is_carried())
        .then_some(Finding::BuildChanged { expected, actual })
}

fn other_platform(runner: ExperimentRunner<'_>) -> Option<String> {
    let (header, here) = (&runner.trace.header, (std::env::consts::OS, std::env::consts::ARCH));
    let there = format!("{} {}", header.os, header.arch);
    (!header.os.is_empty() && (&*header.os, &*header.arch) != here).then(|| {
        let there = netinput_formats::text::printable(&there);
        format!("it was recorded on {there}, and this is {} {}. Replay it there too.", here.0, here.1)
    })
}

/// A failure, and the plain run that every experiment on it is compared with.
struct Trial<'a> {
    runner: ExperimentRunner<'a>,
    failure: &'a Failure,
    plain: Checksums,
    end: Tick,
}

impl Trial<'_> {
    /// The first tick before `end` on which a run differs from the plain one.
    fn parts(&self, run: RunKind, end: Tick) -> Result<Option<Tick>, SearchError> {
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
    fn unrepeatable(&self) -> Result<Option<(RunKind, Tick)>, SearchError> {
        if self.runner.is_sandboxed() {
            return Ok(None);
        }
        let (began, mut soonest) = (Instant::now(), None);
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
    fn clock(&self) -> Result<Option<(RunKind, Tick)>, SearchError> {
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
    fn leak(&self) -> Result<Option<Desync>, SearchError> {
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
    fn leak_behind(&self, rollback: Desync) -> Result<Desync, SearchError> {
        let Some(lost) = rollback.fields.first().map(|field| field.field()) else { return Ok(rollback) };
        let same = |leak: &Desync| {
            let from_start = leak.fields_tick == Some(self.runner.trace.ticks().start);
            let only_that = leak.fields.iter().all(|field| field.field() == lost);
            leak.fields.iter().any(|field| field.field() == lost) && (!from_start || only_that)
        };
        let Desync { tick, last_good, .. } = rollback;
        Ok(self.leak()?.filter(same).map_or(rollback, |leak| Desync { tick, last_good, ..leak }))
    }

    fn between_runs(&self, run: RunKind, tick: Tick, notes: &mut Vec<String>) -> Result<Desync, SearchError> {
        let finding = match run {
            RunKind::Second { .. } => Finding::OutlivesMatch,
            RunKind::Drawn { .. } => Finding::DrawingMatters,
            RunKind::Paused { .. } => Finding::TimeMatters,
            _ => Finding::RunsDiffer,
        };
        // The tick is the recording's, unless the runs part among ticks that it has no checksum for.
        let mut desync = match tick <= self.failure.tick && Some(tick) > self.failure.last_good {
            true => Desync::new(tick, finding, [RunKind::Plain, run]),
            false => self.failure.desync(finding, [RunKind::Plain, run]),
        };
        if self.read_fields(tick, &mut desync, notes)? == FieldsSeen::ChecksumsAlone {
            desync.finding = Finding::ChecksumAlone;
        }
        Ok(desync)
    }

    fn read_fields(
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
    fn against_recording(&self, notes: &mut Vec<String>) -> Result<Desync, SearchError> {
        let mut desync = self.failure.desync(Finding::Unexplained, [RunKind::Recorded, RunKind::Plain]);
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
                    finding: Finding::Unexplained,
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
            if differs && desync.finding != Finding::ChecksumAlone {
                (desync.finding, desync.fields_tick) = (Finding::ChecksumAlone, Some(stored.tick));
            }
        }
        if desync.finding != Finding::ChecksumAlone {
            notes.push(RECORD_STATES.into());
        }
        Ok(desync)
    }
}
