//! Late inputs, wrong guesses, rollbacks, stalls and disconnects.

use std::ops::Range;
use std::sync::Arc;

use netinput_formats::trace::{Incident, Trace, Trouble, in_ticks};
use netinput_formats::{PlayerId, Slot, Tick};

use super::finding::{Finding, FindingKind, Found, subject};
use super::runs::holds;

/// Reports each run of a player's late inputs. Returns the runs, with all that follows a disconnect.
pub(super) fn late_inputs(trace: &Trace, player: PlayerId, found: &mut Found) -> Vec<Range<Tick>> {
    let mut runs: Vec<Finding> = Vec::new();
    for arrival in trace.body.arrivals.iter().filter(|arrival| arrival.player == player) {
        let amount = arrival.late_by.map(u64::from);
        match runs.last_mut() {
            Some(run) if arrival.tick <= run.ticks().end => {
                run.length = arrival.tick + 1 - run.tick;
                run.amount = run.amount.zip(amount).map(|(a, b)| a.max(b));
            }
            _ => {
                let finding = Finding::new(FindingKind::LateInputs, player, arrival.tick..arrival.tick);
                runs.push(Finding { amount, ..finding });
            }
        }
    }
    let mut late: Vec<Range<Tick>> = runs.iter().map(Finding::ticks).collect();
    runs.into_iter().for_each(|run| found.push(run));
    let cut = |incident: &&Incident| incident.player == player && incident.trouble == Trouble::Disconnect;
    if let Some(&Incident { tick: mut first, .. }) = trace.body.incidents.iter().find(cut) {
        while let Some(run) = late.pop_if(|run| run.end >= first) {
            first = first.min(run.start);
        }
        late.push(first..Tick(u64::MAX));
    }
    late
}

/// A guess repeats the last input, so it is wrong wherever what was sent changes on a late tick that
/// some machine did not wait for.
pub(super) fn wrong_guesses(trace: &Trace, player: PlayerId, late: &[Range<Tick>], found: &mut Found) {
    if late.is_empty() {
        return;
    }
    let waited_for = |incident: &Incident| match incident.trouble {
        Trouble::WaitedFor { ticks } if incident.player == player => {
            Some(incident.tick..incident.tick + ticks)
        }
        _ => None,
    };
    let waited_for: Vec<Range<Tick>> = trace.body.incidents.iter().filter_map(waited_for).collect();
    let mut wrong: Vec<(Range<Tick>, &Arc<str>)> = Vec::new();
    let names: Vec<Arc<str>> = trace.header.input.fields().iter().map(|it| subject(&it.name)).collect();
    for (field, name) in names.iter().enumerate() {
        for change in trace.body.inputs.column(player.into(), field).stream() {
            if holds(late, change.tick) && !holds(&waited_for, change.tick) {
                wrong.push((change.tick..change.tick + 1, name));
            }
        }
    }
    for incident in trace.body.incidents.iter().filter(|incident| incident.player == player) {
        if let Trouble::Unused { ticks, sent } = &incident.trouble {
            wrong.extend(
                sent.entries().first().map(|entry| (incident.tick..incident.tick + *ticks, &entry.0)),
            );
        }
    }
    wrong.sort_by_key(|(ticks, _)| ticks.start);
    let first = found.all.len();
    for (ticks, name) in wrong {
        match found.last_since(first) {
            Some(run) if ticks.start <= run.ticks().end => run.length = run.length.max(ticks.end - run.tick),
            _ => found.push(Finding::new(FindingKind::WrongGuess, player, ticks).about(&subject(name))),
        }
    }
}

pub(super) fn incidents(trace: &Trace, found: &mut Found) {
    // A tick's late commands are each player's first, in the order of their incidents.
    let mut commands_seen = [(Tick(0), 0); PlayerId::COUNT];
    for &Incident { tick, player, ref trouble } in &trace.body.incidents {
        found.push(match *trouble {
            Trouble::Unused { .. } | Trouble::WaitedFor { .. } => continue,
            Trouble::Disconnect => Finding::new(FindingKind::Disconnect, player, tick..tick),
            Trouble::Stall { ticks, waiting_for } => {
                let other = trace.header.player_ids.describe(waiting_for.map_or(Slot::Server, Slot::Player));
                let covered = tick..trace.body.ticks.end.min(tick + ticks);
                Finding::new(FindingKind::Stall, player, covered).about(&other.into()).by(ticks)
            }
            Trouble::LateCommand { by } => {
                let seen = &mut commands_seen[player.index()];
                *seen = (tick, if seen.0 == tick { seen.1 + 1 } else { 1 });
                let ran = in_ticks(&trace.body.commands, &(tick..tick + 1), |command| command.tick);
                let command =
                    ran.iter().take(1024).filter(|command| command.player == player).nth(seen.1 - 1);
                let name = command.map_or("", |command| &command.name);
                Finding::new(FindingKind::LateCommand, player, tick..tick).about(&subject(name)).by(by)
            }
        });
    }
}

/// Rollbacks of a tenth of a second or more, which a player can see. Each is one finding.
pub(super) fn deep_rollbacks(trace: &Trace, found: &mut Found) {
    let deep = trace.header.tick_rate.rounded().div_ceil(10).max(2);
    for (position, back) in trace.body.history.rollbacks(trace.body.ticks.start).filter(|it| it.1 >= deep) {
        let ticks = position - u64::from(back)..position;
        found.push(Finding::new(FindingKind::DeepRollback, trace.header.local_player, ticks).by(back.into()));
    }
}
