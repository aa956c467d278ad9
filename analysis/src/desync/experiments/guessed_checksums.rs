//! Checksums that were taken from a tick's run on guessed inputs, before a rollback ran it again.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};

use netinput_formats::trace::{Digest, History, Request, Trace};
use netinput_formats::{PlayerSet, Tick};

use super::trial::{Found, Trial};
use crate::desync::experiment_runner::{ExperimentRunner, Measure};
use crate::desync::{Explanation, SearchError};

/// How many ticks ahead of its last confirmed one a peer is taken to guess.
const DEEPEST: u64 = 8;
/// How many ticks from the failure on must be accounted for.
const CHECKED: u64 = 256;
/// A digest has only 16 bits, so one that a guess gives is not enough.
const FEWEST_WRONG: usize = 2;
/// How many players are each tried as the local one, in a trace that does not say which that is.
const PLAYERS_TRIED: usize = 4;

/// A run with guesses, which gives every recorded checksum that a plain run does not.
pub(super) fn explain(trial: &mut Trial<'_>) -> Found {
    let runner = trial.runner;
    let ticks = trial.failure.tick..trial.end.min(trial.failure.tick + CHECKED);
    let recorded = runner.trace.body.checksums.range(ticks.clone());
    let wrong: Vec<_> = recorded.filter(|&(tick, digest)| trial.plain.get(tick) != Some(digest)).collect();
    if runner.measure != Measure::Checksums || wrong.len() < FEWEST_WRONG {
        return Ok(None);
    }
    trial.attempt("checksums of guessed ticks", |trial| {
        for history in histories(runner, &ticks) {
            let found = trial.account_for_recording(ticks.end, Explanation::GuessedChecksums, |trial| {
                let guessed = undone_digests(trial, &history, &ticks)?;
                Ok(wrong.iter().all(|&(tick, Digest(digest))| guessed.contains(&(tick, digest))))
            })?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    })
}

/// The trace's own history, or else for each player who may be the local one, every guess that their
/// machine could have made.
fn histories(runner: ExperimentRunner<'_>, ticks: &Range<Tick>) -> Vec<History> {
    if !runner.history.is_empty() {
        return vec![runner.history.clone()];
    }
    let everyone = runner.trace.players();
    let locals = runner.trace.header.local_player.map_or(everyone, |local| PlayerSet::from_iter([local]));
    let remotes = locals.iter().take(PLAYERS_TRIED).map(|local| everyone - PlayerSet::from_iter([local]));
    remotes
        .filter(|remote| !remote.is_empty())
        .map(|remote| every_guess(runner.trace, remote, ticks))
        .collect()
}

/// Before each tick that leads up to `ticks`, runs ahead with the `remote` players' last inputs, and
/// rolls back.
fn every_guess(trace: &Trace, remote: PlayerSet, ticks: &Range<Tick>) -> History {
    let mut history = History::default();
    for tick in Tick::each(trace.ticks().start..ticks.end) {
        if tick + DEEPEST > ticks.start {
            if tick > trace.ticks().start {
                for player in remote.iter() {
                    history.push(Request::Assume(player, trace.sent(player.into(), tick - 1).into()));
                }
            }
            let ahead = DEEPEST.min(ticks.end - tick);
            history.push(Request::Save);
            (0..ahead).for_each(|_| history.push(Request::Step(remote)));
            history.push(Request::Load(ahead as u32));
        }
        history.push(Request::Step(PlayerSet::EMPTY));
    }
    history
}

/// The digests of those runs of `ticks` that a history undoes. There are none if the runs that it
/// keeps are not the plain run's, since a faulty load would then be the cause.
fn undone_digests(
    trial: &Trial<'_>,
    history: &History,
    ticks: &Range<Tick>,
) -> Result<HashSet<(Tick, u16)>, SearchError> {
    let past_any_rollback = ticks.end + u64::from(history.deepest());
    let mut playback = trial.runner.start()?;
    playback.run_history(history, |running, tick| {
        if ticks.contains(&tick) {
            running.request_checksum()?;
        }
        Ok(if tick > past_any_rollback { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    let mut kept: Vec<(Tick, Digest)> = Vec::new();
    let mut undone = HashSet::new();
    for (tick, checksum) in playback.running().take_checksums()? {
        while let Some((tick, Digest(digest))) = kept.pop_if(|run| run.0 >= tick) {
            undone.insert((tick, digest));
        }
        kept.push((tick, Digest::of(tick, checksum)));
    }
    let is_sound = kept.iter().all(|&(tick, digest)| trial.plain.get(tick) == Some(digest));
    Ok(if is_sound { undone } else { HashSet::new() })
}
