//! A game that reads something besides its inputs: chance, its drawing, an earlier match or the clock.

use super::trial::{Found, Trial};
use crate::desync::{Explanation, RunKind};

/// How many ticks before a failure are drawn.
pub const DRAWN: u64 = 256;

/// Another process, with nothing changed.
pub(super) fn fresh_process(trial: &mut Trial<'_>) -> Found {
    if trial.runner.is_sandboxed() {
        return Ok(None);
    }
    // Only the first looks past the failure.
    let end = if trial.agreeing_runs == 1 { trial.end } else { trial.through_failure() };
    match trial.parts(RunKind::Fresh, end)? {
        Some(tick) if tick <= trial.failure.tick => trial.runs_differ(tick).map(Some),
        later => {
            trial.differs_later = trial.differs_later.or(later);
            Ok(None)
        }
    }
}

/// Two plain runs that differed only after the failure, which counts once the likelier causes are out.
pub(super) fn later_difference(trial: &mut Trial<'_>) -> Found {
    trial.differs_later.map(|tick| trial.runs_differ(tick)).transpose()
}

/// A run that is drawn between its ticks.
pub(super) fn drawing(trial: &mut Trial<'_>) -> Found {
    if trial.runner.is_sandboxed() {
        return Ok(None);
    }
    let drawn = RunKind::Drawn { from: trial.failure.tick - DRAWN };
    trial.vary(drawn, trial.through_failure(), Explanation::DrawingMatters)
}

/// A process's second match. Many games play one match in a process, so the caller checks that it
/// fits the failure.
pub(super) fn second_match(trial: &mut Trial<'_>) -> Found {
    if trial.runner.is_sandboxed() {
        return Ok(None);
    }
    trial.vary(RunKind::Second { after: trial.end }, trial.through_failure(), Explanation::OutlivesMatch)
}

/// A second match that parts on the very tick that the recording does, which may have been of one.
pub(super) fn recorded_second_match(trial: &mut Trial<'_>) -> Found {
    let tick = Some(trial.failure.tick);
    let found = second_match(trial)?;
    Ok(found.filter(|found| found.fields_tick == tick || found.sides[1] == RunKind::Fresh))
}

/// A run that waits for a second, and then one that starts that much later.
pub(super) fn clock(trial: &mut Trial<'_>) -> Found {
    if trial.runner.is_sandboxed() {
        return Ok(None);
    }
    let paused = RunKind::Paused { before: trial.failure.tick };
    if let Some(desync) = trial.vary(paused, trial.end, Explanation::TimeMatters)? {
        return Ok(Some(desync));
    }
    trial.parts(RunKind::Fresh, trial.end)?.map(|tick| trial.runs_differ(tick)).transpose()
}
