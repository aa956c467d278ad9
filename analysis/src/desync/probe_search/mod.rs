//! From a desync to the line at which its sides part, by the probes of both.

mod collect;
mod compare;

use std::ops::Range;

use collect::{ProbedRun, probed_run, stored};
use compare::ProbeComparison;
use netinput_formats::Tick;
use netinput_formats::state::Comparison;
use netinput_formats::trace::Trace;

use super::experiment_runner::ExperimentRunner;
use super::probe_difference::ProbeDifference;
use super::{Cause, Desync, Explanation, RunKind, SearchError, chance};

/// How many ticks before a desync are looked at, for a difference that took time to reach the checksum.
const LOOK_BACK: u64 = 300;
/// The most ticks whose probes a run is asked for.
const MOST_TICKS: u64 = 4096;

/// Runs a desync's sides again, and names the first probe at which they part. A game with no
/// probes, or one that stops meanwhile, leaves the desync as it is.
pub(super) fn by_replay(
    runner: ExperimentRunner<'_>,
    desync: &mut Desync,
    notes: &mut Vec<String>,
) -> Result<(), SearchError> {
    if runner.is_sandboxed() || !lies_in_a_tick(desync) {
        return Ok(());
    }
    let searched = match desync.sides {
        [RunKind::Recorded, run] => against_recording(runner, run, desync, notes),
        _ => between_runs(runner, desync, notes),
    };
    match searched {
        Ok(found) => name(found, desync),
        Err(SearchError::Game(_)) => {}
        Err(error) => return Err(error),
    }
    Ok(())
}

/// Runs the expected build and the actual one again, and names the first probe at which they part
/// by the end of `tick`. `lines_moved` says that they are of two versions of the source.
pub(super) fn by_builds(
    [expected, actual]: [ExperimentRunner<'_>; 2],
    tick: Tick,
    lines_moved: bool,
    desync: &mut Desync,
    notes: &mut Vec<String>,
) -> Result<(), SearchError> {
    let suspects = tick..tick + 1;
    let ticks = looked_at(&suspects).start.max(expected.trace.ticks().start)..suspects.end;
    let mut runs = Vec::new();
    for runner in [expected, actual] {
        match probed_run(runner, RunKind::Plain, ticks.clone()) {
            // A build whose probes are compiled out has not lost each of them to a fault.
            Ok(run) if !run.is_silent() => runs.push(run),
            Ok(_) | Err(SearchError::Game(_)) => return Ok(()),
            Err(error) => return Err(error),
        }
    }
    let sides = [&runs[0].ticks[..], &runs[1].ticks];
    let comparison = ProbeComparison::new(sides, suspects, expected.comparison(), lines_moved);
    name(comparison.first_difference(notes), desync);
    Ok(())
}

/// Names the first probe that differs between those that two peers' traces hold.
pub(super) fn by_files(
    traces: [&Trace; 2],
    values: Comparison<'_>,
    desync: &mut Desync,
    notes: &mut Vec<String>,
) {
    if !lies_in_a_tick(desync) {
        return;
    }
    let suspects = suspects(desync, traces[0].ticks().start.max(traces[1].ticks().start));
    let lacking = traces.map(|trace| stored(trace, &suspects).is_empty());
    if lacking.contains(&true) {
        if traces.iter().any(|trace| !trace.body.probes.is_empty()) {
            notes.push(no_probes(if lacking[0] { "the first trace" } else { "the second trace" }, desync));
        }
        return;
    }
    let sides = traces.map(|trace| stored(trace, &looked_at(&suspects)));
    let builds_differ = traces[0].header.game.build != traces[1].header.game.build;
    let found = ProbeComparison::new(sides, suspects, values, builds_differ).first_difference(notes);
    name(found.map(|found| ProbeDifference { between_peers: true, ..found }), desync);
}

/// Whether the game's own code made the sides part in some tick, and nothing has said where yet.
fn lies_in_a_tick(desync: &Desync) -> bool {
    desync.system.is_none()
        && desync.explanation != Explanation::GuessedChecksums
        && desync.fields_tick.is_some()
        && !matches!(desync.cause(), Cause::Inputs | Cause::Start)
}

/// The ticks on one of which the sides' checksums or states came to differ.
fn suspects(desync: &Desync, first: Tick) -> Range<Tick> {
    desync.last_good.map_or(first, |good| good + 1).min(desync.tick)..desync.tick + 1
}

fn looked_at(suspects: &Range<Tick>) -> Range<Tick> {
    suspects.start - LOOK_BACK..suspects.end
}

fn no_probes(which: &str, desync: &Desync) -> String {
    format!(
        "{which} holds no probes of tick {}, so no line can be named. Have the game report a desync as \
         soon as it sees one, which keeps the probes that led up to it.",
        desync.tick
    )
}

fn name(found: Option<ProbeDifference>, desync: &mut Desync) {
    if let Some(found) = found {
        desync.system = Some(found.probe().site.name.clone());
        desync.place = found.probe().site.place();
        desync.probes = Some(found);
    }
}

fn against_recording(
    runner: ExperimentRunner<'_>,
    run: RunKind,
    desync: &Desync,
    notes: &mut Vec<String>,
) -> Result<Option<ProbeDifference>, SearchError> {
    let trace = runner.trace;
    let suspects = suspects(desync, trace.ticks().start);
    if stored(trace, &suspects).is_empty() {
        notes.extend((!trace.body.probes.is_empty()).then(|| no_probes("the trace", desync)));
        return Ok(None);
    }
    // A recording's first tick may also have the probes of setting the match up, which a replay lacks.
    let after_set_up = suspects.start.min(trace.ticks().start + 1);
    let ticks = looked_at(&suspects).start.max(after_set_up)..suspects.end;
    let replayed = probed_run(runner, run, ticks.start.max(ticks.end - MOST_TICKS)..ticks.end)?;
    // A build whose probes are compiled out has not lost each of them to a fault.
    if replayed.is_silent() {
        return Ok(None);
    }
    let builds_differ = trace.header.game.build != runner.game.identity().build;
    let sides = [stored(trace, &ticks), &replayed.ticks];
    Ok(ProbeComparison::new(sides, suspects, runner.comparison(), builds_differ).first_difference(notes))
}

/// A fault that strikes by chance may do so on another tick this time, so the runs' own checksums
/// say which tick is the bad one.
fn between_runs(
    runner: ExperimentRunner<'_>,
    desync: &Desync,
    notes: &mut Vec<String>,
) -> Result<Option<ProbeDifference>, SearchError> {
    let end = runner.trace.ticks().end.min(desync.shown_by() + 1);
    let ticks = looked_at(&suspects(desync, runner.trace.ticks().start)).start.max(end - MOST_TICKS)..end;
    for _ in 0..if matches!(desync.sides[1], RunKind::Paused { .. }) { 1 } else { chance::RUNS } {
        let expected = probed_run(runner, desync.sides[0], ticks.clone())?;
        let actual = probed_run(runner, desync.sides[1], ticks.clone())?;
        if expected.is_silent() && actual.is_silent() {
            break;
        }
        let began_in_sight = |&bad: &Tick| bad > ticks.start || bad == runner.trace.ticks().start;
        if let Some(bad) = ProbedRun::first_bad(&expected, &actual).filter(began_in_sight) {
            let sides = [&expected.ticks[..], &actual.ticks];
            return Ok(
                ProbeComparison::new(sides, bad..bad + 1, runner.comparison(), false).first_difference(notes)
            );
        }
    }
    Ok(None)
}
