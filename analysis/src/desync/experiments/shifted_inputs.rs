//! Inputs that were recorded a few ticks before or after the ticks that played them.

use netinput_formats::trace::{Change, Trace};
use netinput_formats::{PlayerId, PlayerSet, Tick};

use super::trial::{Found, Trial};
use crate::desync::experiment_runner::ExperimentRunner;
use crate::desync::inputs_alone::inputs_alone;
use crate::desync::{Explanation, RunKind, SearchError, Whose};

/// The most ticks by which inputs are moved.
const FURTHEST: u64 = 10;
/// How many players are each tried as the local one, in a trace that does not say which that is.
const PLAYERS_TRIED: usize = 4;

/// The numbers of ticks by which inputs may be off, the nearest first.
pub fn shifts() -> impl Iterator<Item = i64> {
    (1..=FURTHEST.cast_signed()).flat_map(|ticks| [ticks, -ticks])
}

/// A run with some players' inputs moved, which gives what the recording has where a plain run does not.
pub(super) fn explain(trial: &mut Trial<'_>) -> Found {
    let trace = trial.runner.trace;
    let inputs = inputs_alone(trace, trace.ticks().end.min(trial.end + FURTHEST));
    let recorded = trial.runner.recorded(trial.end)?;
    trial.attempt("inputs moved by a few ticks", |trial| {
        for (players, whose) in groups(trace) {
            if !may_be_shifted(trial, &shifted(&inputs, players, 1))? {
                continue;
            }
            for by in shifts() {
                let moved = shifted(&inputs, players, by);
                // Inputs that are moved earlier run out before the trace does.
                let known = trial.end.min(inputs.ticks().end - by.min(0).unsigned_abs());
                let end = known.max(trial.through_failure());
                let explanation = Explanation::InputsShifted { whose: whose.clone(), by };
                let found = trial.account_for_recording(end, explanation, |trial| {
                    let run =
                        ExperimentRunner { trace: &moved, ..trial.runner }.checksums(RunKind::Plain, end)?;
                    Ok(recorded.compare(&run).first_bad.is_none())
                })?;
                if found.is_some() {
                    return Ok(found);
                }
            }
        }
        Ok(None)
    })
}

/// The players whose inputs a game may record in the same wrong place: all, its own, or the others'.
fn groups(trace: &Trace) -> Vec<(PlayerSet, Whose)> {
    let everyone = trace.players();
    let locals: Vec<PlayerId> = match trace.header.local_player {
        Some(local) => vec![local],
        None => everyone.iter().take(PLAYERS_TRIED).collect(),
    };
    let only = |player| PlayerSet::from_iter([player]);
    let name = |player| trace.header.player_ids.show(player);
    let own = locals.iter().map(|&local| (only(local), Whose::Only(name(local))));
    let others = locals.iter().map(|&local| (everyone - only(local), Whose::AllBut(name(local))));
    let mut groups = vec![(everyone, Whose::Everyone)];
    for (players, whose) in own.chain(others) {
        if !players.is_empty() && groups.iter().all(|(known, _)| *known != players) {
            groups.push((players, whose));
        }
    }
    groups
}

/// Whether a run with some inputs moved by one tick first differs near the failure. If it does not,
/// then those inputs were in their right place before it, or play no part in it.
fn may_be_shifted(trial: &Trial<'_>, moved: &Trace) -> Result<bool, SearchError> {
    let end = trial.end.min(trial.failure.tick + FURTHEST + 1);
    let run = ExperimentRunner { trace: moved, ..trial.runner }.checksums(RunKind::Plain, end)?;
    let parts = trial.plain.compare(&run).first_bad;
    Ok(parts.is_some_and(|tick| Some(tick + FURTHEST) > trial.failure.last_good))
}

/// A trace in which some players' inputs and commands come `by` ticks later.
fn shifted(inputs: &Trace, players: PlayerSet, by: i64) -> Trace {
    let first = inputs.ticks().start;
    let moved = |tick: Tick| Tick(tick.0.saturating_add_signed(by)).max(first);
    let mut trace = inputs.clone();
    for (slot, field, changes) in inputs.body.inputs.columns() {
        if slot.player().is_some_and(|player| players.contains(player)) {
            let column = trace.body.inputs.column_mut(slot, field);
            column.clear();
            for change in changes.stream() {
                let tick = moved(change.tick);
                column.pop_if(|earlier| earlier.tick == tick);
                column.push(Change { tick, ..change });
            }
        }
    }
    for command in trace.body.commands.iter_mut().filter(|command| players.contains(command.player)) {
        command.tick = moved(command.tick);
    }
    trace.body.commands.sort_by_key(|command| command.tick);
    trace
}
