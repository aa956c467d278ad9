//! From a desync to its cause. Each experiment changes one thing, in a fresh process, and is
//! repeated beside its control before it is believed. This file has the order in which they run.

mod dead_end;
mod guessed_checksums;
mod hidden_inputs;
mod load_order;
mod machine;
mod origin;
mod recording;
mod rollback;
mod shifted_inputs;
mod start;
mod system_order;
mod trial;

pub(super) use hidden_inputs::DRAWN;
use netinput_formats::Tick;
use netinput_formats::trace::Trace;
use origin::other_build;
pub(super) use recording::RECORD_STATES;
pub(super) use shifted_inputs::shifts;
use trial::{Found, Trial};

use super::experiment_runner::ExperimentRunner;
use super::reproduce::Failure;
use super::{Desync, Explanation, RunKind, SearchError, probe_search};

/// How far past a failure the experiments run, for a hidden difference to come to light.
const LOOKAHEAD: u64 = 1024;

/// An experiment, which gives the desync that it shows.
type Experiment = fn(&mut Trial<'_>) -> Found;

/// Finds the cause of a failure. A game that stops during the experiments has still failed.
pub(super) fn explain(
    runner: ExperimentRunner<'_>,
    failure: &Failure,
    notes: &mut Vec<String>,
) -> Result<Desync, SearchError> {
    let found = with_trial(runner, failure, notes, |trial| explain_failure(trial).map(Some))?;
    Ok(found.unwrap_or_else(|| failure.desync(Explanation::Untested, [RunKind::Recorded, RunKind::Plain])))
}

/// Tries to bring out a desync in a trace that replays as it was recorded, but that another peer is
/// known to have parted from by `tick`. `other` is that peer's trace, if it is at hand.
pub(super) fn provoke(
    runner: ExperimentRunner<'_>,
    tick: Tick,
    last_good: Option<Tick>,
    other: Option<&Trace>,
    notes: &mut Vec<String>,
) -> Found {
    let measure = runner.measure;
    let failure = Failure { tick, last_good, run: Some(RunKind::Plain), measure };
    let found = with_trial(runner.isolated(), &failure, notes, |trial| {
        if let Some(other) = other
            && let Some(desync) = start::other_set_up(trial, other)?
        {
            return Ok(Some(desync));
        }
        let experiments: [Experiment; 5] = [
            hidden_inputs::fresh_process,
            hidden_inputs::drawing,
            machine::local_player,
            machine::environment,
            rule_out_chance,
        ];
        let found = first_of(trial, &experiments)?;
        if found.is_none() && !trial.runner.is_sandboxed() {
            dead_end::list_tried(trial);
        }
        Ok(found)
    })?;
    let Some(mut desync) = found else { return Ok(None) };
    probe_search::by_replay(runner.isolated(), &mut desync, notes)?;
    Ok(Some(Desync { measure, ..desync }))
}

/// Runs a search. What went wrong may well crash the game a little later, so if the game stops, a
/// second try looks no further than the failure.
fn with_trial(
    runner: ExperimentRunner<'_>,
    failure: &Failure,
    notes: &mut Vec<String>,
    search: impl Fn(&mut Trial<'_>) -> Found,
) -> Found {
    let mut stopped = None;
    for ahead in [LOOKAHEAD, 1] {
        let end = runner.trace.ticks().end.min(failure.tick + ahead);
        let searched =
            Trial::new(runner, failure, end).and_then(|mut trial| Ok((search(&mut trial)?, trial.notes)));
        match searched {
            Err(SearchError::Game(error)) => stopped = Some(error),
            searched => {
                let (found, trial_notes) = searched?;
                notes.extend(trial_notes);
                notes.extend(stopped.map(|error| format!("a run that went past this tick stopped: {error}")));
                return Ok(found);
            }
        }
    }
    notes.extend(stopped.map(|error| format!("an experiment stopped: {error}")));
    Ok(None)
}

fn first_of(trial: &mut Trial<'_>, experiments: &[Experiment]) -> Found {
    experiments.iter().find_map(|experiment| experiment(trial).transpose()).transpose()
}

fn explain_failure(trial: &mut Trial<'_>) -> Result<Desync, SearchError> {
    let runner = trial.runner;
    let failure = trial.failure;
    if failure.run.is_none()
        && let Some(desync) = start::explain(runner, &mut trial.notes)?
    {
        return Ok(desync);
    }
    let usual: [Experiment; 3] = [hidden_inputs::fresh_process, hidden_inputs::drawing, rollback::history];
    if let Some(desync) = first_of(trial, &usual)? {
        return Ok(desync);
    }
    let departs = runner.recorded(trial.end)?.compare(&trial.plain).first_bad;
    if failure.run.is_some() && departs.is_none_or(|tick| tick > failure.tick) {
        return explain_first_run(trial);
    }
    let mut desync = recording::compare(trial)?;
    let states_agree = desync.explanation == Explanation::ChecksumAlone;
    if runner.is_carried() {
        if !states_agree {
            desync.explanation = Explanation::CopyDiffers;
        }
        return Ok(desync);
    }
    if let Some(found) = guessed_checksums::explain(trial)? {
        return Ok(with_fields_of(desync, found));
    }
    if !states_agree {
        if let Some(found) = explain_other_state(trial)? {
            return Ok(with_fields_of(desync, found));
        }
        // A build id changes with every commit, so it is the cause only once nothing else is.
        desync.explanation = other_build(runner).unwrap_or(Explanation::Unexplained);
    }
    dead_end::advise(trial, &desync);
    Ok(desync)
}

/// The experiments for a recording whose state no plain run has, and that has no rollback to blame.
fn explain_other_state(trial: &mut Trial<'_>) -> Found {
    let same_build = other_build(trial.runner).is_none();
    let experiments: [(Experiment, bool); 9] = [
        (hidden_inputs::later_difference, true),
        (system_order::explain, true),
        (hidden_inputs::recorded_second_match, same_build),
        (shifted_inputs::explain, true),
        (machine::local_player, true),
        (machine::environment, true),
        (rollback::sync_test, same_build),
        (hidden_inputs::clock, true),
        (rule_out_chance, true),
    ];
    let wanted = experiments.into_iter().filter_map(|(experiment, wanted)| wanted.then_some(experiment));
    first_of(trial, &wanted.collect::<Vec<_>>())
}

/// Explains a first run that failed where a fresh process does not.
fn explain_first_run(trial: &mut Trial<'_>) -> Result<Desync, SearchError> {
    if let Some(desync) = first_of(trial, &[hidden_inputs::second_match, rule_out_chance])? {
        return Ok(desync);
    }
    trial.notes.push("a fresh process gets past this tick, and the first run did not.".into());
    dead_end::list_tried(trial);
    let was_plain = trial.failure.run == Some(RunKind::Plain);
    let explanation = if was_plain { Explanation::RunsDiffer } else { Explanation::SeenOnce };
    Ok(trial.failure.desync(explanation, [RunKind::Recorded, RunKind::Plain]))
}

/// An experiment that explains the recording has no fields of its own, and takes the recording's.
fn with_fields_of(recording: Desync, found: Desync) -> Desync {
    match found.sides[0] {
        RunKind::Recorded => Desync { explanation: found.explanation, system: found.system, ..recording },
        _ => found,
    }
}

/// Runs the trace until enough runs have agreed. A run with rollbacks has every chance to go wrong
/// that a plain one has, and more.
fn rule_out_chance(trial: &mut Trial<'_>) -> Found {
    let again: Experiment =
        if trial.runner.history.is_empty() { hidden_inputs::fresh_process } else { rollback::history };
    while trial.agreeing_runs < trial.runner.runs_against_chance() {
        if let Some(desync) = again(trial)? {
            return Ok(Some(Desync { by_chance: true, ..desync }));
        }
    }
    Ok(None)
}
