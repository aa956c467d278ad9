//! The first tick on which two traces were given different things to run.

use std::ops::Range;

use netinput_formats::input::{Lane, Spelling, Word};
use netinput_formats::state::{Comparison, Differences};
use netinput_formats::trace::{Change, Series, SeriesReader, Trace, in_ticks};
use netinput_formats::{Slot, Tick, Value};

use super::roster::Roster;

/// The first of `ticks` whose inputs, players or commands differ, and how. Fields go by name,
/// and players by id.
pub(super) fn first_difference(traces: [&Trace; 2], ticks: &Range<Tick>) -> Option<(Tick, Differences)> {
    let mut found = Vec::new();
    let [ours, theirs] = traces.map(|trace| &trace.header.input);
    let roster = Roster::new(traces);
    for [slot, their_slot] in roster.slots() {
        let Some(from) = comparable_from(traces, slot, ticks) else { continue };
        // A peer may write its own input one way, and the same input from the network another.
        for lane in ours.lanes().iter().filter(|lane| !Spelling::is_held_by(&lane.name)) {
            let Some(other) = theirs.find(&lane.name) else { continue };
            let tracks =
                [LaneReader::of(traces[0], slot, lane), LaneReader::of(traces[1], their_slot, other)];
            // Named bits go by their names, which say more than the number that holds them.
            let by_bits = lane.bit.is_none() && !ours.fields()[lane.field].bits.is_empty();
            if by_bits && ours.lanes() != theirs.lanes() {
                continue;
            }
            if let Some((tick, a, b)) = part(tracks, from..ticks.end) {
                let path = format!("inputs.{}.{}", roster.name(slot), lane.name);
                found.push((
                    (tick, by_bits),
                    Comparison::default().differences_under(path.trim_end_matches('.'), &a, &b),
                ));
            }
        }
    }
    found.extend(
        players_part(traces, &roster, ticks)
            .into_iter()
            .chain(commands_part(traces, &roster, ticks))
            .map(|(tick, d)| ((tick, false), d)),
    );
    let first = found.iter().map(|(order, _)| *order).min()?;
    let fields = found.into_iter().filter(|(order, _)| *order == first).map(|(_, fields)| fields);
    Some((first.0, fields.collect()))
}

/// A peer that joined late knows nothing of a player who had left, until they come back.
fn comparable_from(traces: [&Trace; 2], slot: Slot, ticks: &Range<Tick>) -> Option<Tick> {
    let Some(player) = slot.player() else {
        return traces.iter().all(|trace| trace.header.host.is_none()).then_some(ticks.start);
    };
    if traces[0].ticks().start == traces[1].ticks().start
        || traces[0].players_at(ticks.start).contains(player)
    {
        return Some(ticks.start);
    }
    let later = in_ticks(&traces[0].body.presence, ticks, |change| change.tick);
    later.iter().find(|change| change.player == player).map(|change| change.tick)
}

/// One lane of one slot, read forwards.
struct LaneReader<'a> {
    lane: &'a Lane,
    word: Word,
    column: &'a Series<Change>,
    reader: SeriesReader<Change>,
    /// How many of the column's changes have been read.
    applied: usize,
}

impl<'a> LaneReader<'a> {
    fn of(trace: &'a Trace, slot: Slot, lane: &'a Lane) -> Self {
        let word = trace.header.input.fields()[lane.field].default;
        Self {
            lane,
            word,
            column: trace.body.inputs.column(slot, lane.field),
            reader: SeriesReader::default(),
            applied: 0,
        }
    }

    fn word_on(&mut self, tick: Tick) -> Word {
        while let Some(next) = self.reader.get(self.column, self.applied).filter(|next| next.tick <= tick) {
            self.word = next.word;
            self.applied += 1;
        }
        self.lane.of(self.word)
    }

    fn next_change(&mut self) -> Tick {
        self.reader.get(self.column, self.applied).map_or(Tick(u64::MAX), |change| change.tick)
    }
}

fn part([mut ours, mut theirs]: [LaneReader<'_>; 2], ticks: Range<Tick>) -> Option<(Tick, Value, Value)> {
    let same_kind = ours.lane.kind == theirs.lane.kind;
    let mut tick = ticks.start;
    if ours.lane.bit == theirs.lane.bit && same_kind && ours.word == theirs.word {
        // Peers nearly always ran the same inputs, and equal changes need no closer look.
        if let Some(last) = ours.column.shared_length(theirs.column).checked_sub(1) {
            [ours.applied, theirs.applied] = [last; 2];
            tick = tick.max(ours.next_change());
        }
    }
    while tick < ticks.end {
        let a = ours.word_on(tick);
        let b = theirs.word_on(tick);
        if a != b || !same_kind {
            let a = ours.lane.kind.value(a);
            let b = theirs.lane.kind.value(b);
            if !Comparison::default().agree(&a, &b) {
                return Some((tick, a, b));
            }
        }
        tick = ours.next_change().min(theirs.next_change());
    }
    None
}

fn players_part(
    traces: [&Trace; 2],
    roster: &Roster<'_>,
    ticks: &Range<Tick>,
) -> Option<(Tick, Differences)> {
    let mut present = traces.map(|trace| trace.players_at(ticks.start));
    let mut ahead =
        traces.map(|trace| in_ticks(&trace.body.presence, &(ticks.start + 1..ticks.end), |p| p.tick));
    let mut tick = ticks.start;
    while roster.names(0, present[0]) == roster.names(1, present[1]) {
        tick = ahead.iter().filter_map(|changes| Some(changes.first()?.tick)).min()?;
        for (players, changes) in present.iter_mut().zip(&mut ahead) {
            let now;
            (now, *changes) = changes.split_at(changes.partition_point(|change| change.tick == tick));
            now.iter().for_each(|change| players.set(change.player, change.joined));
        }
    }
    let [a, b] = [0, 1].map(|side| {
        Value::Map(roster.names(side, present[side]).into_iter().map(|id| (id.into(), true.into())).collect())
    });
    Some((tick, Comparison::default().differences_under("players", &a, &b)))
}

fn commands_part(
    traces: [&Trace; 2],
    roster: &Roster<'_>,
    ticks: &Range<Tick>,
) -> Option<(Tick, Differences)> {
    let within = |ticks: &Range<Tick>| traces.map(|trace| in_ticks(&trace.body.commands, ticks, |c| c.tick));
    let mut rest = ticks.clone();
    loop {
        let tick = within(&rest).iter().filter_map(|commands| Some(commands.first()?.tick)).min()?;
        let commands = within(&(tick..tick + 1));
        let [a, b] = [0, 1].map(|side| {
            let each = commands[side].iter().map(|command| {
                let player = ("player".into(), roster.value(side, command.player));
                let name = if command.name.is_empty() { "value" } else { &command.name };
                Value::Map(vec![player, (name.into(), command.value.clone())])
            });
            Value::List(each.collect())
        });
        match Comparison::default().differences_under("commands", &a, &b) {
            same if same.is_empty() => rest.start = tick + 1,
            fields => return Some((tick, fields)),
        }
    }
}
