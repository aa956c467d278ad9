//! Two builds of one game, run in step over a trace's inputs and compared after every tick.

mod findings;
mod in_step;
mod new_fields;
mod notes;
mod observed_run;
mod repeats;

pub(super) use in_step::InStep;
use in_step::Pass;
use netinput_formats::Tick;
use netinput_formats::trace::Trace;
use netinput_runner::progress::Watcher;

use super::inert::inputs_change;
use super::{
    Builds, Cause, Check, Desync, Explanation, RunKind, SearchError, Verdict, chance, probe_search, reported,
};

/// Runs two builds in step over a trace's inputs, and compares their checksums and states on every tick.
///
/// Where they part, each is run again, and the cause is [`Cause::Platform`] only if each agrees with
/// itself. Builds with two build ids are two versions: a field that only the newer has is no
/// difference, and the cause is [`Cause::GameChanged`]. What the trace recorded decides nothing.
///
/// # Errors
///
/// If the builds are of two games, if one stops before they part, or if the comparison could not have
/// failed: the trace has no tick, the builds show nothing alike, or the match never changes.
pub fn against(trace: &Trace, builds: Builds<'_>, watcher: Watcher<'_>) -> Result<Verdict, SearchError> {
    let verdict = find_desync(trace, builds, watcher)?;
    if verdict.is_ok() {
        SearchError::unless_todays(builds.first)?;
    }
    Ok(verdict)
}

/// The tick by which two builds differ, in one run of each. It is much quicker than [`against`] where
/// they do, since it looks for no cause.
///
/// # Errors
///
/// As [`against`], but a match that never changes is none.
pub fn builds_part(
    trace: &Trace,
    builds: Builds<'_>,
    watcher: Watcher<'_>,
) -> Result<Option<Tick>, SearchError> {
    check_comparable(trace, builds)?;
    Ok(InStep::new(trace, builds, watcher).parting()?.map(|desync| desync.shown_by()))
}

/// [`against`] for a search that only wants a desync, and makes no claim of a pass.
pub(super) fn find_desync(
    trace: &Trace,
    builds: Builds<'_>,
    watcher: Watcher<'_>,
) -> Result<Verdict, SearchError> {
    check_comparable(trace, builds)?;
    let in_step = InStep::new(trace, builds, watcher);
    let mut pass = in_step.run(trace.ticks().end)?;
    if in_step.desync(&pass).is_none() {
        if !pass.findings.saw_change() && inputs_change(trace) {
            return Err(SearchError::NeverChanges);
        }
        pass = pursue_reported_desync(in_step)?.unwrap_or(pass);
    }
    let mut probe_notes = Vec::new();
    let desync = in_step.desync(&pass).map(|found| explain(in_step, &pass, found, &mut probe_notes));
    let mut desync = desync.transpose()?;
    let mut notes = notes::notes(in_step, &pass, desync.as_ref());
    notes.extend(probe_notes);
    if let Some(desync) = desync.as_mut().filter(|desync| desync.cause() == Cause::Platform) {
        desync.fields.measure_floats();
        desync.probes.iter_mut().for_each(|probe| probe.parts.measure_floats());
    }
    let agreed = desync.as_ref().map_or(trace.ticks().end, |desync| desync.tick) - trace.ticks().start;
    Ok(Verdict { notes, ..Verdict::new(Check::Against, trace, agreed, desync) }
        .ignoring(builds.first.ignored()))
}

fn check_comparable(trace: &Trace, builds: Builds<'_>) -> Result<(), SearchError> {
    let [first, second] = [builds.first, builds.second].map(|game| &game.identity().name);
    // One of two versions may have the name that the game had when the trace was recorded.
    if first != second && *second != trace.header.game.name {
        return Err(SearchError::TwoGames([first.clone(), second.clone()]));
    }
    if trace.ticks().is_empty() { Err(SearchError::NoTicks) } else { Ok(()) }
}

/// A trace that is marked as having had a desync is not passed for one lucky run.
fn pursue_reported_desync(in_step: InStep<'_>) -> Result<Option<Pass<'_>>, SearchError> {
    let Some(tick) = reported::desync_tick(in_step.trace) else { return Ok(None) };
    for _ in 1..chance::RUNS {
        let pass = InStep { isolated: true, ..in_step }.run(tick + 1)?;
        if in_step.desync(&pass).is_some() {
            return Ok(Some(pass));
        }
    }
    Ok(None)
}

/// Settles a desync's cause and its probe. If a build stops meanwhile, the two have still differed.
fn explain(
    in_step: InStep<'_>,
    pass: &Pass<'_>,
    found: Desync,
    notes: &mut Vec<String>,
) -> Result<Desync, SearchError> {
    let mut desync = match repeats::differs_from_itself(in_step, &pass.findings, &found) {
        Err(stopped @ SearchError::BuildStopped(..)) => {
            notes.push(format!("in a later run, {stopped}"));
            return Ok(Desync { explanation: Explanation::BuildsUntested, ..found });
        }
        own => own?.unwrap_or(found),
    };
    let runner = |build| in_step.runner(build).isolated().measuring(desync.measure);
    match desync.sides {
        [RunKind::Build(expected), RunKind::Build(actual)] => {
            let runners = [runner(expected), runner(actual)];
            if let Some(tick) = pass.findings.sightings().find_map(|sighting| sighting.after) {
                probe_search::by_builds(runners, tick, in_step.older.is_some(), &mut desync, notes)?;
            }
        }
        [RunKind::Build(build), _] => probe_search::by_replay(runner(build), &mut desync, notes)?,
        _ => {}
    }
    Ok(desync)
}
