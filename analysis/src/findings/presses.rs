//! Each press as it was sent, against what the match used.

use std::collections::HashMap;
use std::ops::Range;

use netinput_formats::input::Word;
use netinput_formats::trace::{Change, Trace, Trouble};
use netinput_formats::{PlayerId, Tick};

use super::finding::{Finding, FindingKind, Found, subject};
use super::runs::reaching;

pub(super) fn changed(trace: &Trace, player: PlayerId, late: &[Range<Tick>], found: &mut Found) {
    let schema = &trace.header.input;
    let ticks = trace.ticks();
    let mut unused: HashMap<usize, Vec<(Range<Tick>, Word)>> = HashMap::new();
    for incident in trace.body.incidents.iter().filter(|incident| incident.player == player) {
        let Trouble::Unused { ticks, sent } = &incident.trouble else { continue };
        for (lane, value) in
            sent.entries().iter().filter_map(|(name, value)| Some((schema.find(name)?, value)))
        {
            let run = lane.kind.word(value).map(|word| (incident.tick..incident.tick + *ticks, word));
            unused.entry(lane.field).or_default().extend(run);
        }
    }
    for lane in schema.buttons() {
        let Some(unused) = unused.get(&lane.field) else { continue };
        let initial = Change { tick: ticks.start, word: schema.fields()[lane.field].default };
        let used: Vec<_> = [initial]
            .into_iter()
            .chain(trace.body.inputs.column(player.into(), lane.field).stream())
            .collect();
        let [sent, used] = [overlaid(&used, unused), used].map(|changes| {
            held(changes.iter().map(|change| (change.tick, lane.of(change.word).bool())), ticks.end)
        });
        let name = subject(&lane.name);
        compare(&sent, &used, late, |kind, ticks, amount| {
            found.push(Finding { amount, ..Finding::new(kind, player, ticks).about(&name) });
        });
    }
}

/// A column with other words over some runs of ticks. Of changes on one tick, the last counts.
fn overlaid(column: &[Change], runs: &[(Range<Tick>, Word)]) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut under = column[0].word;
    let mut column = column.iter().peekable();
    for (ticks, word) in runs {
        while let Some(change) = column.next_if(|change| change.tick <= ticks.end) {
            under = change.word;
            changes.extend((change.tick < ticks.start).then_some(change));
        }
        changes.extend([Change { tick: ticks.start, word: *word }, Change { tick: ticks.end, word: under }]);
    }
    changes.extend(column);
    changes
}

/// The runs of ticks in which a button is held.
fn held(changes: impl Iterator<Item = (Tick, bool)>, end: Tick) -> Vec<Range<Tick>> {
    let mut runs: Vec<Range<Tick>> = Vec::new();
    let mut changes = changes.peekable();
    while let Some((tick, down)) = changes.next() {
        let until = changes.peek().map_or(end, |next| next.0.min(end));
        match runs.last_mut() {
            _ if !down || until <= tick => {}
            Some(run) if run.end == tick => run.end = until,
            _ => runs.push(tick..until),
        }
    }
    runs
}

fn compare(
    sent: &[Range<Tick>],
    used: &[Range<Tick>],
    late: &[Range<Tick>],
    mut report: impl FnMut(FindingKind, Range<Tick>, Option<u64>),
) {
    let mut seen = Vec::new();
    for press in sent {
        let wholly_late =
            reaching(late, press.start).is_some_and(|run| run.start <= press.start && press.end <= run.end);
        match reaching(used, press.start).filter(|run| run.start < press.end) {
            // The button being down from an earlier press is not this one.
            Some(run) if run.start >= press.start || !wholly_late => seen.push((press, run)),
            _ => report(FindingKind::LostPress, press.clone(), None),
        }
    }
    for (index, &(press, run)) in seen.iter().enumerate() {
        if run.start < press.start {
            report(FindingKind::MergedPress, press.clone(), None);
        } else if run.start > press.start {
            report(FindingKind::LatePress, press.start..run.start, Some(run.start - press.start));
        }
        // A stretch that reaches the next press is reported there, as a merge.
        if run.end > press.end && seen.get(index + 1).is_none_or(|next| next.1 != run) {
            report(FindingKind::LongPress, press.end..run.end, Some(run.end - press.end));
        }
    }
}
