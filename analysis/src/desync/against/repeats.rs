//! Showing that each of two builds agrees with itself, before their difference is put down to the builds.

use netinput_formats::Tick;

use super::findings::Findings;
use super::in_step::InStep;
use super::observed_run::Observation;
use crate::desync::chance::RUNS_OF_EACH_BUILD;
use crate::desync::experiment_runner::{ExperimentRunner, Measure};
use crate::desync::{Build, Desync, Differences, Explanation, RunKind, SearchError};

/// Runs the builds by turns, each time in a fresh process, up to the moments at which they differed.
/// If one shows something else than it did, this gives the desync between its two runs in place of `found`.
pub(super) fn differs_from_itself(
    in_step: InStep<'_>,
    findings: &Findings<'_>,
    found: &Desync,
) -> Result<Option<Desync>, SearchError> {
    for _ in 0..RUNS_OF_EACH_BUILD {
        for build in Build::BOTH {
            let runner = in_step.runner(build).isolated();
            if runner.is_sandboxed() {
                continue;
            }
            let Some((after, fields)) =
                run_again(runner, build, findings).map_err(|error| error.in_build(build))?
            else {
                continue;
            };
            let is_checksum_alone = fields.is_empty() && found.explanation == Explanation::ChecksumAlone;
            let from = runner.trace.ticks().start;
            return Ok(Some(Desync {
                explanation: match is_checksum_alone {
                    true => Explanation::ChecksumAlone,
                    false => Explanation::BuildDiffersFromItself(build),
                },
                sides: [RunKind::Build(build), RunKind::BuildAgain(build)],
                measure: if fields.is_empty() { Measure::Checksums } else { Measure::States { from } },
                fields,
                fields_tick: after,
                by_chance: true,
                ..found.clone()
            }));
        }
    }
    Ok(None)
}

/// The first moment at which a build does not show what it did before, and the fields that differ.
/// Fields say more than checksums do, so a moment that has some comes first.
fn run_again(
    runner: ExperimentRunner<'_>,
    build: Build,
    findings: &Findings<'_>,
) -> Result<Option<(Option<Tick>, Differences)>, SearchError> {
    let mut playback = runner.start()?;
    let mut differs = None;
    for sighting in findings.sightings() {
        let end = sighting.after.map_or(playback.next_tick(), |tick| tick + 1);
        for tick in Tick::each(playback.next_tick()..end) {
            runner.passing(RunKind::BuildAgain(build).label(), tick, end)?;
            playback.step()?;
        }
        let before = &sighting.observed[build.index()];
        let again = Observation::of(&mut playback, before.parts())?;
        let states = before.state.as_ref().zip(again.state.as_ref());
        let fields = states.map(|(a, b)| runner.comparison().differences(a, b)).unwrap_or_default();
        if !fields.is_empty() || before.checksum != again.checksum {
            differs = Some((sighting.after, fields));
        }
    }
    Ok(differs)
}
