//! Running with and without a peer's rollbacks, and with and without its guesses.

use netinput_formats::input::Inputs;
use netinput_formats::trace::{History, Request, in_ticks};
use netinput_formats::{PlayerId, PlayerSet, Tick};

use super::hidden_inputs::second_match;
use super::load_order::reordered_part;
use super::trial::{Found, Trial};
use crate::desync::experiment_runner::{ExperimentRunner, lasting_steps};
use crate::desync::{DEFAULT_DISTANCE, Desync, Explanation, RunKind, SearchError};

const LOAD_INCOMPLETE: Explanation = Explanation::LoadIncomplete { reproduced: false };

/// A run with the trace's own saves, loads and guesses.
pub(super) fn history(trial: &mut Trial<'_>) -> Found {
    if trial.runner.history.is_empty() {
        return Ok(None);
    }
    let end = trial.through_failure();
    let Some(tick) = trial.parts(RunKind::Rollbacks, end)? else {
        trial.note_tried("the trace's rollbacks");
        return Ok(None);
    };
    let mut desync = trial.confirm(RunKind::Rollbacks, tick, end, LOAD_INCOMPLETE)?;
    if desync.explanation != LOAD_INCOMPLETE {
        return Ok(Some(desync));
    }
    let runner = trial.runner;
    desync.explanation = if let Some(guess) = lasting_guess(trial, desync.tick)? {
        guess
    } else if let Some(path) = reordered_part(runner, runner.history, desync.tick)? {
        Explanation::LoadReorders { path }
    } else {
        let replayed = runner.checksums(RunKind::Rollbacks, trial.end)?;
        Explanation::LoadIncomplete {
            reproduced: runner.recorded(trial.end)?.compare(&replayed).first_bad.is_none(),
        }
    };
    leak_behind(trial, desync).map(Some)
}

/// A run that rolls back before every tick near the failure, for a trace that does not say when its peer did.
pub(super) fn sync_test(trial: &mut Trial<'_>) -> Found {
    if !trial.runner.history.is_empty() {
        return Ok(None);
    }
    let end = trial.through_failure();
    // The rollback that did it may be of a guess that repeated a press from just before the failure.
    let lead_up = trial.failure.last_good.map_or(Tick(0), |good| good - u64::from(DEFAULT_DISTANCE));
    let mut found = trial.vary(RunKind::SyncTest { from: lead_up }, end, LOAD_INCOMPLETE)?;
    if found.is_none() && lead_up > trial.runner.trace.ticks().start {
        // What an earlier load lost may have taken until now to show.
        found = trial.first_that_fits([(RunKind::SyncTest { from: Tick(0) }, LOAD_INCOMPLETE)])?;
    }
    let mut desync = match found {
        Some(desync) if desync.explanation == LOAD_INCOMPLETE => desync,
        other => return Ok(other),
    };
    let history = trial.runner.history_of(desync.sides[1], end).unwrap_or_default();
    let parted = desync.fields_tick.map_or(desync.tick, |tick| tick.min(desync.tick));
    if let Some(path) = reordered_part(trial.runner, &history, parted)? {
        desync.explanation = Explanation::LoadReorders { path };
    }
    trial.notes.push(
        "the trace has no rollbacks, so a sync test stood in for them. If the game never rolls back, this \
         fault is not the one that was recorded."
            .into(),
    );
    leak_behind(trial, desync).map(Some)
}

/// The guess that no rollback undid, if the history is sound once such guesses are put right.
fn lasting_guess(trial: &Trial<'_>, bad: Tick) -> Result<Option<Explanation>, SearchError> {
    let (wrong, unguessed) = without_lasting_guesses(trial.runner, bad);
    if unguessed == *trial.runner.history {
        return Ok(None);
    }
    let righted = ExperimentRunner { history: &unguessed, ..trial.runner };
    for _ in 0..righted.runs_against_chance() {
        if trial.plain.compare(&righted.checksums(RunKind::Rollbacks, bad + 1)?).first_bad.is_some() {
            return Ok(None);
        }
    }
    let ids = &trial.runner.trace.header.player_ids;
    Ok(Some(wrong.map_or(Explanation::ActsOnGuess, |(player, tick)| Explanation::GuessKept {
        player: ids.show(player),
        tick,
    })))
}

/// A field that a load loses is not part of the match at all if a new match loses it too.
/// That says nothing of a game that resets nothing, whose second match is all wrong at once.
fn leak_behind(trial: &mut Trial<'_>, rollback: Desync) -> Result<Desync, SearchError> {
    let Some(lost) = rollback.fields.first().map(|field| field.field()) else { return Ok(rollback) };
    let first_tick = trial.runner.trace.ticks().start;
    let same = |leak: &Desync| {
        let only_that = leak.fields.iter().all(|field| field.field() == lost);
        leak.explanation == Explanation::OutlivesMatch
            && leak.fields.iter().any(|field| field.field() == lost)
            && (leak.fields_tick != Some(first_tick) || only_that)
    };
    let Desync { tick, last_good, .. } = rollback;
    Ok(second_match(trial)?.filter(same).map_or(rollback, |leak| Desync { tick, last_good, ..leak }))
}

/// Of the guesses up to `until` that no rollback undid: the last wrong one, and the history
/// with the true inputs in place of them all.
fn without_lasting_guesses(runner: ExperimentRunner<'_>, until: Tick) -> (Option<(PlayerId, Tick)>, History) {
    let trace = runner.trace;
    let first = trace.ticks().start;
    let mut lasting = lasting_steps(runner.history, first).into_iter().peekable();
    let mut assumed = Inputs::filled(&trace.header.input.defaults());
    let mut step = 0;
    let mut kept = None;
    let mut righted = History::default();
    for (tick, mut request) in runner.history.requests(first) {
        match &mut request {
            Request::Assume(player, input) => assumed[*player].copy_from_slice(input),
            Request::Step(guessed) => {
                if lasting.next_if_eq(&step).is_some() && tick <= until {
                    let now = tick..tick + 1;
                    let presence = in_ticks(&trace.body.presence, &now, |p| p.tick).iter().map(|p| p.player);
                    let commands = in_ticks(&trace.body.commands, &now, |c| c.tick).iter().map(|c| c.player);
                    let unseen: PlayerSet = presence.chain(commands).collect();
                    let wrong =
                        |&p: &PlayerId| unseen.contains(p) || assumed[p] != *trace.sent(p.into(), tick);
                    kept = guessed.iter().find(wrong).map(|player| (player, tick)).or(kept);
                    *guessed = PlayerSet::EMPTY;
                }
                step += 1;
            }
            _ => {}
        }
        righted.push(request);
    }
    (kept, righted)
}
