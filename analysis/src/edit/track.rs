//! One lane of one slot: reading its runs of values, and writing over them.

use std::ops::Range;

use netinput_formats::input::{Kind, Lane, Word};
use netinput_formats::trace::{Change, Trace, in_ticks};
use netinput_formats::{Slot, Tick, Value, text};

/// One lane of one slot's input, as it was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Track {
    /// The slot whose input it is.
    pub slot: Slot,
    /// An index into the trace's [`Schema::lanes`](netinput_formats::input::Schema::lanes).
    pub lane: usize,
}

impl Track {
    /// The track of a lane's name.
    pub fn named(trace: &Trace, slot: impl Into<Slot>, name: &str) -> Option<Self> {
        let lane = trace.header.input.lanes().iter().position(|lane| lane.name == name)?;
        Some(Self { slot: slot.into(), lane })
    }

    /// Every track of a slot.
    pub fn all_of(trace: &Trace, slot: Slot) -> impl Iterator<Item = Self> + use<> {
        (0..trace.header.input.lanes().len()).map(move |lane| Self { slot, lane })
    }

    /// The lane's name and type.
    pub fn lane(self, trace: &Trace) -> &Lane {
        &trace.header.input.lanes()[self.lane]
    }

    /// The changes of the field that holds it. [`Lane::of`] takes its part of each.
    pub fn column(self, trace: &Trace) -> &[Change] {
        trace.body.inputs.column(self.slot, self.lane(trace).field)
    }

    /// What it holds until it is set.
    pub fn default_word(self, trace: &Trace) -> Word {
        let lane = self.lane(trace);
        lane.of(trace.header.input.fields()[lane.field].default)
    }

    /// Its value on a tick.
    pub fn word(self, trace: &Trace, tick: Tick) -> Word {
        self.lane(trace).of(self.field_word(trace, tick))
    }

    /// The ticks around `tick` over which it keeps the value that it has there.
    pub fn run_at(self, trace: &Trace, tick: Tick) -> Range<Tick> {
        let lane = self.lane(trace);
        let column = self.column(trace);
        let word = self.word(trace, tick);
        let (before, after) = column.split_at(column.partition_point(|change| change.tick <= tick));
        let same = before.iter().rev().take_while(|change| lane.of(change.word) == word).count();
        let from_start = same == before.len() && self.default_word(trace) == word;
        let first = if from_start { trace.body.ticks.start } else { before[before.len() - same].tick };
        let next = after.iter().find(|change| lane.of(change.word) != word);
        first..next.map_or(trace.body.ticks.end, |change| change.tick)
    }

    /// The first tick after this one on which it leaves its default.
    pub fn press_after(self, trace: &Trace, tick: Tick) -> Option<Tick> {
        let column = self.column(trace);
        (column.partition_point(|change| change.tick <= tick)..column.len())
            .find_map(|at| self.press(trace, at))
    }

    /// The last tick before this one on which it left its default.
    pub fn press_before(self, trace: &Trace, tick: Tick) -> Option<Tick> {
        (0..self.column(trace).partition_point(|change| change.tick < tick))
            .rev()
            .find_map(|at| self.press(trace, at))
    }

    fn press(self, trace: &Trace, change: usize) -> Option<Tick> {
        let lane = self.lane(trace);
        let column = self.column(trace);
        let rest = self.default_word(trace);
        let at_rest = |change: usize| lane.of(column[change].word) == rest;
        (!at_rest(change) && change.checked_sub(1).is_none_or(at_rest)).then_some(column[change].tick)
    }

    /// Its value on the first of some ticks, and each change to its field in the rest.
    pub(crate) fn read(self, trace: &Trace, ticks: &Range<Tick>) -> Vec<Change> {
        let lane = self.lane(trace);
        let later = in_ticks(self.column(trace), &(ticks.start + 1..ticks.end), |change| change.tick);
        let first = Change { tick: ticks.start, word: self.word(trace, ticks.start) };
        [first].into_iter().chain(later.iter().map(|c| Change { word: lane.of(c.word), ..*c })).collect()
    }

    /// The splice that gives it `values` over `ticks`, and leaves every other tick and bit alone.
    /// The first of `values` is on or before the first tick.
    pub(super) fn write(self, trace: &Trace, ticks: &Range<Tick>, values: &[Change]) -> Splice {
        let schema = &trace.header.input;
        let lane = self.lane(trace);
        // The tick after the last takes back what it had.
        let ticks_touched = ticks.start..(ticks.end + 1).min(trace.body.ticks.end);
        let old = in_ticks(self.column(trace), ticks, |change| change.tick);
        let mut moments: Vec<Tick> = old.iter().chain(values).map(|change| change.tick).collect();
        moments.extend([ticks.start, ticks.end]);
        moments.retain(|tick| *tick <= ticks.end && ticks_touched.contains(tick));
        moments.sort_unstable();

        let mut input = schema.defaults();
        let mut held = ticks.start.previous().map_or(input[lane.field], |tick| self.field_word(trace, tick));
        let mut changes = Vec::new();
        for tick in moments {
            input[lane.field] = self.field_word(trace, tick);
            let value = values[..values.partition_point(|value| value.tick <= tick)].last();
            if let Some(value) = value.filter(|value| tick < ticks.end && lane.kind.holds(value.word)) {
                schema.put(&mut input, lane, value.word);
            }
            if std::mem::replace(&mut held, input[lane.field]) != held {
                changes.push(Change { tick, word: held });
            }
        }
        Splice { slot: self.slot, field: lane.field, ticks: ticks_touched, changes }
    }

    fn field_word(self, trace: &Trace, tick: Tick) -> Word {
        let field = self.lane(trace).field;
        trace.body.inputs.word(self.slot, field, tick).unwrap_or(trace.header.input.fields()[field].default)
    }
}

/// Values for a track over some ticks.
pub(super) type Stroke = (Track, Range<Tick>, Vec<Change>);

/// Changes that take the place of a column's own over some ticks.
#[derive(Clone, Debug)]
pub(super) struct Splice {
    pub slot: Slot,
    pub field: usize,
    pub ticks: Range<Tick>,
    changes: Vec<Change>,
}

impl Splice {
    /// Whether the column already has these changes.
    pub fn is_idle(&self, trace: &Trace) -> bool {
        in_ticks(trace.body.inputs.column(self.slot, self.field), &self.ticks, |c| c.tick) == self.changes
    }

    /// Trades its changes with the column's, so that a second swap undoes the first.
    pub fn swap(&mut self, trace: &mut Trace) {
        let column = trace.body.inputs.column_mut(self.slot, self.field);
        let place = |tick| column.partition_point(|change: &Change| change.tick < tick);
        let replaced = place(self.ticks.start)..place(self.ticks.end);
        self.changes = column.splice(replaced, std::mem::take(&mut self.changes)).collect();
    }
}

/// Typed text that is no value of a lane.
#[derive(Debug, thiserror::Error)]
#[error("`{}` is not a value of type {kind}", text::printable(text))]
pub struct BadText {
    text: String,
    kind: Kind,
}

/// Reads a typed value. Bounds do not apply, and `NaN` and `inf` are floats: a peer can send those.
pub fn parse_word(kind: &Kind, typed: &str) -> Result<Word, BadText> {
    let typed = typed.trim();
    let value = match kind {
        Kind::Bool => match typed.to_ascii_lowercase().as_str() {
            "true" | "1" => Some(Value::Bool(true)),
            "false" | "0" => Some(Value::Bool(false)),
            _ => None,
        },
        Kind::F32 => typed.parse().ok().map(Value::F32),
        Kind::F64 => typed.parse().ok().map(Value::F64),
        Kind::UInt(_) => typed.parse::<u64>().ok().map(Value::from),
        Kind::Int(_) | Kind::Enum(_) => Some(typed.parse().map_or_else(|_| typed.into(), Value::Int)),
    };
    value
        .and_then(|value| kind.word(&value))
        .ok_or_else(|| BadText { text: typed.into(), kind: kind.clone() })
}
