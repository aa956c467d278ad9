//! From a replay that failed to its cause. Each experiment changes one thing, in a fresh process.

mod origin;
mod rollback;
mod start;
mod trial;

use netinput_formats::Tick;
use origin::{other_build, other_platform};
use trial::Trial;
pub(super) use trial::{DRAWN, RECORD_STATES};

use super::experiment_runner::ExperimentRunner;
use super::reproduce::Failure;
use super::{Desync, Explanation, RunKind, SearchError};

/// How far past a failure the experiments run, for a hidden difference to come to light.
const LOOKAHEAD: u64 = 1024;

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
    Ok(failure.desync(Explanation::Untested, [RunKind::Recorded, RunKind::Plain]))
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
        let explanation =
            if failure.run == Some(RunKind::Plain) { Explanation::RunsDiffer } else { Explanation::SeenOnce };
        return Ok(trial.leak()?.unwrap_or_else(|| {
            notes.push("a fresh process gets past this tick, and the first run did not.".into());
            failure.desync(explanation, [RunKind::Recorded, RunKind::Plain])
        }));
    }
    let mut stored_notes = Vec::new();
    let mut desync = trial.against_recording(&mut stored_notes)?;
    if desync.explanation != Explanation::ChecksumAlone {
        let changed = other_build(runner);
        if let Some((run, tick)) = unrepeatable {
            return trial.between_runs(run, tick, notes);
        } else if runner.is_carried() {
            desync.explanation = Explanation::CopyDiffers;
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
            desync.explanation = changed;
        }
    }
    notes.extend(stored_notes);
    notes.extend(netinput_runner::import::rounding_note(runner.trace));
    notes.extend(other_platform(runner).filter(|_| !runner.is_sandboxed()));
    Ok(desync)
}
