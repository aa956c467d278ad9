//! What a timeline marks besides the inputs themselves, each as a signal with its summary.

use std::ops::Range;

use netinput_formats::devices::{Control, ControlKind};
use netinput_formats::input::{Kind, Word};
use netinput_formats::trace::{Change, InputCursor, InputTracks, Request, Trace};
use netinput_formats::{PlayerId, Slot, Tick};
use netinput_runner::game::{Game, GameError};
use netinput_runner::pipeline::{self, Stage};
use netinput_runner::playback::{InputMap, SanitizeAhead};

use super::{Cell, Signal, Summary};
use crate::edit::{Track, overlap};

/// The slices of a trace in which [`Series::activity`] counts.
const ACTIVITY_SLICES: u64 = 512;

/// A signal that is 0 wherever nothing is marked, with its summary.
#[derive(Clone, Debug)]
pub struct Series {
    changes: Vec<Change>,
    summary: Summary,
}

impl Series {
    /// A series of values that each last some ticks, given in any order. Where two overlap the earlier wins.
    fn of_spans(trace: &Trace, spans: impl IntoIterator<Item = (Range<Tick>, f32)>) -> Self {
        let mut spans: Vec<_> = spans.into_iter().collect();
        spans.sort_by_key(|(ticks, _)| ticks.start);
        let mut changes = Vec::new();
        let mut covered = Tick(0);
        for (ticks, value) in spans {
            if ticks.end > covered {
                set(&mut changes, ticks.start.max(covered), value);
                set(&mut changes, ticks.end, 0.0);
                covered = ticks.end;
            }
        }
        Self::new(changes, trace.body.ticks.start.0..trace.body.ticks.end.0)
    }

    /// 1 on each of some ticks.
    pub fn of_ticks(trace: &Trace, ticks: impl IntoIterator<Item = Tick>) -> Self {
        Self::of_spans(trace, ticks.into_iter().map(|tick| (tick..tick + 1, 1.0)))
    }

    /// 1 while a player is in the match.
    pub fn present(trace: &Trace, player: PlayerId) -> Self {
        let mut changes = Vec::new();
        set(&mut changes, trace.body.ticks.start, trace.header.start.players().contains(player).into());
        for change in trace.body.presence.iter().filter(|change| change.player == player) {
            set(&mut changes, change.tick, change.joined.into());
        }
        Self::new(changes, trace.body.ticks.start.0..trace.body.ticks.end.0)
    }

    /// 1 where a player sent a command.
    pub fn commands(trace: &Trace, player: PlayerId) -> Self {
        Self::of_ticks(trace, trace.body.commands.iter().filter(|c| c.player == player).map(|c| c.tick))
    }

    /// 1 where a player's input was not there when its tick first ran: by the trace's arrivals, or
    /// if it has none, by the guesses in its history.
    pub fn late(trace: &Trace, player: PlayerId) -> Self {
        if !trace.body.arrivals.is_empty() {
            let arrivals = trace.body.arrivals.iter().filter(|arrival| arrival.player == player);
            return Self::of_ticks(trace, arrivals.map(|arrival| arrival.tick));
        }
        Self::guessed(trace, player)
    }

    /// 1 where the trace's own peer ran a tick on a guess of a player's input.
    pub fn guessed(trace: &Trace, player: PlayerId) -> Self {
        let guesses = trace.body.history.requests(trace.body.ticks.start).filter_map(|(tick, request)| {
            matches!(request, Request::Step(guessed) if guessed.contains(player)).then_some(tick)
        });
        Self::of_ticks(trace, guesses)
    }

    /// 1 where a slot's input was edited.
    pub fn edited(trace: &Trace, slot: Slot) -> Self {
        let spans = trace.body.edited.iter().filter(|span| span.slot == slot);
        Self::of_spans(trace, spans.map(|span| (span.first..span.end, 1.0)))
    }

    /// 1 where two traces' tracks hold different values, over the ticks that both have.
    pub fn differing(traces: [&Trace; 2], tracks: [Track; 2]) -> Self {
        let ticks = overlap(&traces[0].ticks(), &traces[1].ticks());
        let mut sides = [0, 1].map(|side| tracks[side].read(traces[side], &ticks).into_iter().peekable());
        let mut held = [Word(0); 2];
        let mut changes = Vec::new();
        while let Some(tick) = sides.iter_mut().filter_map(|side| Some(side.peek()?.tick)).min() {
            for (side, held) in sides.iter_mut().zip(&mut held) {
                *held = side.next_if(|change| change.tick == tick).map_or(*held, |change| change.word);
            }
            set(&mut changes, tick, (held[0] != held[1]).into());
        }
        set(&mut changes, ticks.end, 0.0);
        Self::new(changes, ticks.start.0..ticks.end.0)
    }

    /// Each rollback's depth, on the last tick that ran before it.
    pub fn rollbacks(trace: &Trace) -> Self {
        let rollbacks = trace.body.history.rollbacks(trace.body.ticks.start);
        Self::of_spans(trace, rollbacks.map(|(position, depth)| (position - 1..position, depth as f32)))
    }

    /// How often inputs change, in each of a few hundred slices of the trace.
    pub fn activity(trace: &Trace) -> Self {
        let Range { start, end } = trace.ticks();
        let slice = (end - start).div_ceil(ACTIVITY_SLICES).max(1);
        let mut counts = vec![0; (end - start).div_ceil(slice) as usize];
        for (_, _, column) in trace.body.inputs.columns() {
            let mut column = &column[..];
            for (count, index) in counts.iter_mut().zip(1..) {
                let inside = column.partition_point(|change| change.tick < start + index * slice);
                *count += inside;
                column = &column[inside..];
            }
        }
        let span = |(count, index)| (start + index * slice..start + (index + 1) * slice, count as f32);
        Self::of_spans(trace, counts.into_iter().zip(0..).map(span))
    }

    /// One control of a player's devices, in microseconds. A movement lasts one.
    pub fn control(trace: &Trace, player: PlayerId, control: Control) -> Self {
        let mut changes: Vec<Change> = Vec::new();
        let events = trace.body.events[player.index()].iter().map(|latched| latched.event);
        let mut free = Tick(0);
        for event in events.filter(|event| event.control == control) {
            // Events with one time each take a microsecond, so that none is hidden.
            let time = Tick(event.time.0).max(free);
            set(&mut changes, time, event.value);
            free = time + 1;
            if control.kind() == ControlKind::Motion {
                set(&mut changes, free, 0.0);
            }
        }
        let rate = trace.header.tick_rate;
        let ticks = trace.ticks();
        Self::new(changes, rate.start_of(ticks.start).0..rate.start_of(ticks.end).0)
    }

    fn new(changes: Vec<Change>, time: Range<u64>) -> Self {
        Self { summary: Summary::new(signal(&changes), time), changes }
    }

    /// Whether nothing is marked.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// Its value at a time.
    pub fn at(&self, time: u64) -> f32 {
        let before = &self.changes[..self.changes.partition_point(|change| change.tick.0 <= time)];
        before.last().map_or(0.0, |change| change.word.f32())
    }

    /// One cell that summarises the whole series.
    pub fn whole(&self) -> Cell {
        self.summary.whole()
    }

    /// See [`Summary::cells`].
    pub fn cells(&self, scale: u32, time: Range<u64>, give: impl FnMut(Range<u64>, Cell)) {
        self.summary.cells(signal(&self.changes), scale, time, give);
    }
}

fn signal(changes: &[Change]) -> Signal<'_> {
    Signal { changes, default: Word(0), kind: &Kind::F32, bit: None }
}

/// Sets the value from a time on, which is not before the last change's.
fn set(changes: &mut Vec<Change>, tick: Tick, value: f32) {
    changes.pop_if(|last| last.tick == tick);
    if changes.last().map_or(Word(0), |last| last.word) != value.into() {
        changes.push(Change { tick, word: value.into() });
    }
}

/// For each of the trace's lanes, 1 where repair, bounds or `Sanitize` changed what a slot sent.
pub fn mended(game: &mut dyn Game, trace: &Trace, slot: Slot) -> Result<Vec<Series>, GameError> {
    let recorded = &trace.header.input;
    let current = game.interface().input.clone();
    let mut tracks = InputTracks::default();
    for field in 0..recorded.fields().len() {
        tracks.column_mut(slot, field).extend_from_slice(trace.body.inputs.column(slot, field));
    }
    let mut cursor = InputCursor::new(&tracks, &recorded.defaults());
    let mut map = InputMap::new(recorded, &current);
    let mut lanes: Vec<_> =
        recorded.lanes().iter().map(|lane| (current.find(&lane.name), Vec::new())).collect();
    let Range { start: mut tick, end } = trace.ticks();
    let mut read = Vec::new();
    let time = tick.0..end.0;
    let mut sanitize_ahead = SanitizeAhead::new(&tracks, recorded, game);
    while tick < end {
        sanitize_ahead.reach(game, tick)?;
        cursor.seek(&tracks, tick);
        let sent = map.convert(&cursor.inputs()[slot]);
        sent.clone_into(&mut read);
        pipeline::run(game, &mut read, Stage::Sanitized)?;
        for (lane, changes) in &mut lanes {
            set(changes, tick, lane.is_some_and(|lane| lane.get(sent) != lane.get(&read)).into());
        }
        tick = cursor.next_change();
    }
    Ok(lanes.into_iter().map(|(_, changes)| Series::new(changes, time.clone())).collect())
}
