//! A recording in which two systems that have no order ran the other way round.

use netinput_formats::game::SuspectKind;

use super::trial::{Found, Trial};
use crate::desync::suspects::{self, Varied};
use crate::desync::{Desync, Explanation, RunKind};

/// Swaps each such pair from the first tick that may be bad. Threads may have ordered them either
/// way on the ticks before, where it made no difference.
pub(super) fn explain(trial: &mut Trial<'_>) -> Found {
    let runner = trial.runner;
    let end = trial.through_failure();
    let from = trial.failure.last_good.map_or(runner.trace.ticks().start, |good| good + 1);
    let recorded = runner.recorded(end)?;
    let all = suspects::after(runner, RunKind::Plain, trial.failure.tick)?;
    for suspect in all.into_iter().filter(|suspect| suspect.kind == SuspectKind::SystemOrder) {
        let gives_recording = |_: &Trial<'_>| {
            let swapped = suspects::checksums(
                runner,
                RunKind::Plain,
                Varied::From(from, &suspect.variation),
                from..end,
            )?;
            Ok(recorded.compare(&swapped).first_bad.is_none())
        };
        let explanation = Explanation::Suspected(suspect.clone());
        let name = "unordered systems the other way round";
        let found =
            trial.attempt(name, |trial| trial.account_for_recording(end, explanation, gives_recording))?;
        if let Some(desync) = found {
            let is_shown = matches!(desync.explanation, Explanation::Suspected(_));
            return Ok(Some(Desync { system: suspect.system.filter(|_| is_shown), ..desync }));
        }
    }
    Ok(None)
}
