//! A match that is wrong before its first tick.

use netinput_formats::trace::Trace;
use netinput_runner::Playback;

use super::origin::other_build;
use super::trial::{Found, Trial};
use crate::desync::experiment_runner::{ExperimentRunner, PAUSE, Snapshot};
use crate::desync::{Desync, Explanation, RunKind, SearchError};

/// Explains a wrong checksum or state before the first tick, unless a fresh process gets it right.
pub(super) fn explain(
    runner: ExperimentRunner<'_>,
    notes: &mut Vec<String>,
) -> Result<Option<Desync>, SearchError> {
    let started = || runner.snapshot(runner.start()?.running());
    let start = &runner.trace.header.start;
    let first = started()?;
    if !runner.is_sandboxed() && Some(first.checksum) != runner.recorded_start() {
        // A game that is seeded from the clock starts alike twice within one second.
        std::thread::sleep(PAUSE);
    }
    let is_as_recorded = Some(first.checksum) == runner.recorded_start();
    // Otherwise the cause is the start, whether or not that is left to chance.
    let chance_matters = is_as_recorded || other_build(runner).is_some();
    let mut second = started()?;
    for _ in 1..if chance_matters { runner.runs_against_chance() } else { 1 } {
        if second.checksum == first.checksum {
            second = started()?;
        }
    }
    let steady = first.checksum == second.checksum;
    if steady && is_as_recorded {
        return second_start(runner, &first);
    }
    let (sides, states) = match steady {
        true => ([RunKind::Recorded, RunKind::Plain], start.state.as_ref().zip(first.state.as_ref())),
        false => ([RunKind::Plain, RunKind::Fresh], first.state.as_ref().zip(second.state.as_ref())),
    };
    let fields = states.map(|(expected, actual)| runner.comparison().differences(expected, actual));
    let explanation = match &fields {
        Some(fields) if fields.is_empty() => Explanation::ChecksumAlone,
        _ => other_build(runner).filter(|_| steady).unwrap_or(Explanation::StartsDiffer),
    };
    if fields.is_none() {
        notes.push("the state before the first tick was not stored, so no field can be named.".into());
    }
    Ok(Some(Desync {
        fields: fields.unwrap_or_default(),
        ..Desync::at_start(runner.trace, explanation, sides)
    }))
}

/// The desync between a process's first start and its second, if every second start differs.
fn second_start(runner: ExperimentRunner<'_>, first: &Snapshot) -> Found {
    let sides = [RunKind::Plain, RunKind::Second { after: runner.trace.ticks().start }];
    let mut desync = Desync::at_start(runner.trace, Explanation::OutlivesMatch, sides);
    for _ in 0..runner.runs_against_chance() {
        let mut again = Playback::new(runner.start()?.into_match().into_game(), runner.trace)?;
        let again = runner.snapshot(again.running())?;
        if again.checksum == first.checksum {
            return Ok(None);
        }
        if let Some((expected, actual)) = first.state.as_ref().zip(again.state.as_ref()) {
            desync.fields = runner.comparison().differences(expected, actual);
        }
    }
    Ok(Some(desync))
}

/// A run with another peer's set-up and tick rate, which parts from the plain run where that peer did.
pub(super) fn other_set_up(trial: &mut Trial<'_>, other: &Trace) -> Found {
    let own = &trial.runner.trace.header;
    let mut header = own.clone();
    header.tick_rate = other.header.tick_rate;
    header.start.setup = other.header.start.setup.clone();
    if header == *own {
        return Ok(None);
    }
    let swapped = Trace { header, ..trial.runner.trace.clone() };
    let end = trial.through_failure();
    trial.attempt("the other peer's set-up", |trial| {
        trial.account_for_recording(end, Explanation::SetUpMatters, |trial| {
            let run = ExperimentRunner { trace: &swapped, ..trial.runner }.checksums(RunKind::Plain, end)?;
            Ok(trial.plain.compare(&run).first_bad.is_some_and(|tick| trial.fits(tick)))
        })
    })
}
