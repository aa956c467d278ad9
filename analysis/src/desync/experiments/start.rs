//! A match that is wrong before its first tick.

use netinput_runner::Playback;

use super::origin::other_build;
use crate::desync::experiment_runner::{ExperimentRunner, PAUSE};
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
    let second = started()?;
    let steady = first.checksum == second.checksum;
    if steady && Some(first.checksum) == runner.recorded_start() {
        let mut again = Playback::new(runner.start()?.into_match().into_game(), runner.trace)?;
        let again = runner.snapshot(again.running())?;
        let sides = [RunKind::Plain, RunKind::Second { after: start.first_tick }];
        let fields = first
            .state
            .zip(again.state)
            .map(|(a, b)| runner.comparison().differences(&a, &b))
            .unwrap_or_default();
        let desync = Desync { fields, ..Desync::at_start(runner.trace, Explanation::OutlivesMatch, sides) };
        return Ok((again.checksum != first.checksum).then_some(desync));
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
