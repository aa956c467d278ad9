//! Every slot's input as it was sent, kept as a column of changes for each field.

use std::ops::Range;

use super::page::Pager;
use super::series::{Packed, Series, SeriesReader};
use crate::input::{Inputs, Word};
use crate::{Slot, SlotSet, Tick};

/// A field taking a new value, which it keeps until the next change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// The first tick with the value.
    pub tick: Tick,
    /// The value.
    pub word: Word,
}

impl Packed for Change {
    fn pack(items: &[Self], numbers: &mut Vec<u64>) {
        let mut last = 0;
        numbers.extend(
            items
                .iter()
                .map(|change| change.tick.0.wrapping_sub(std::mem::replace(&mut last, change.tick.0))),
        );
        numbers.extend(items.iter().map(|change| change.word.0));
    }

    fn unpack(numbers: &[u64]) -> Vec<Self> {
        let (gaps, words) = numbers.split_at(numbers.len() / 2);
        let mut tick = 0_u64;
        let change = |(&gap, &word)| {
            tick = tick.wrapping_add(gap);
            Self { tick: Tick(tick), word: Word(word) }
        };
        gaps.iter().zip(words).map(change).collect()
    }
}

/// Columns of changes, in tick order. Before its first change a field has its default.
#[derive(Clone, Debug)]
pub struct InputTracks {
    slots: [Vec<Series<Change>>; Slot::COUNT],
}

impl Default for InputTracks {
    fn default() -> Self {
        Self { slots: [const { Vec::new() }; Slot::COUNT] }
    }
}

impl InputTracks {
    /// One field's changes.
    pub fn column(&self, slot: Slot, field: usize) -> &Series<Change> {
        static UNCHANGED: Series<Change> = Series::new();
        self.slots[slot.index()].get(field).unwrap_or(&UNCHANGED)
    }

    /// One field's changes, to edit. They must stay in tick order, with at most one a tick.
    pub fn column_mut(&mut self, slot: Slot, field: usize) -> &mut Vec<Change> {
        self.series_mut(slot, field).to_mut()
    }

    #[inline]
    pub(super) fn series_mut(&mut self, slot: Slot, field: usize) -> &mut Series<Change> {
        let columns = &mut self.slots[slot.index()];
        if columns.len() <= field {
            columns.resize_with(field + 1, Series::new);
        }
        &mut columns[field]
    }

    /// Every column that has a change, with its slot and its field's index.
    pub fn columns(&self) -> impl Iterator<Item = (Slot, usize, &Series<Change>)> {
        let of_slot = |slot: Slot| {
            let columns = self.slots[slot.index()].iter().enumerate();
            columns.map(move |(field, column)| (slot, field, column))
        };
        Slot::all().flat_map(of_slot).filter(|(_, _, column)| !column.is_empty())
    }

    /// Adds a tick that is later than any so far: the fields in which `input` differs from `before`.
    #[inline]
    pub fn push(&mut self, tick: Tick, slot: Slot, before: &[Word], input: &[Word]) {
        for (field, (&old, &word)) in before.iter().zip(input).enumerate() {
            if old != word {
                self.series_mut(slot, field).push(Change { tick, word });
            }
        }
    }

    /// The value that a field was last changed to, on or before a tick.
    pub fn word(&self, slot: Slot, field: usize, tick: Tick) -> Option<Word> {
        let column = self.column(slot, field);
        let last = column.partition_point(|change| change.tick <= tick).checked_sub(1)?;
        SeriesReader::default().get(column, last).map(|change| change.word)
    }

    /// Turns `input` from the defaults into a slot's input on a tick.
    pub fn read(&self, slot: Slot, tick: Tick, input: &mut [Word]) {
        for (field, word) in input.iter_mut().enumerate() {
            *word = self.word(slot, field, tick).unwrap_or(*word);
        }
    }

    /// The changes made in some ticks.
    pub(super) fn slice(&self, ticks: &Range<Tick>) -> Self {
        let mut slice = Self::default();
        for (slot, field, column) in self.columns() {
            slice.series_mut(slot, field).extend(column.between(ticks, |change| change.tick));
        }
        slice
    }

    /// Adds the changes of the ticks that follow these.
    pub fn append(&mut self, later: &Self) {
        for (slot, field, column) in later.columns() {
            self.series_mut(slot, field).extend(column.stream());
        }
    }

    pub(super) fn share(&mut self) {
        self.slots.iter_mut().flatten().for_each(Series::share);
    }

    pub(super) fn page_out(&mut self, pager: &mut Pager) {
        self.slots.iter_mut().flatten().for_each(|column| column.page_out(pager));
    }
}

impl PartialEq for InputTracks {
    fn eq(&self, other: &Self) -> bool {
        self.columns().eq(other.columns())
    }
}

/// Reads all slots' inputs tick by tick. Going forward costs nothing on a tick with no change.
///
/// It keeps places in the tracks that it was made for, so make a new one after editing them.
#[derive(Clone, Debug)]
pub struct InputCursor {
    inputs: Inputs,
    columns: Vec<Place>,
    /// The ticks for which `inputs` holds.
    steady: Range<Tick>,
}

#[derive(Clone, Debug)]
struct Place {
    slot: Slot,
    field: usize,
    default: Word,
    /// How many of the column's changes have been applied.
    applied: usize,
    /// The ticks for which that holds.
    steady: Range<Tick>,
    reader: SeriesReader<Change>,
}

impl InputCursor {
    /// A cursor that is before every change.
    pub fn new(tracks: &InputTracks, defaults: &[Word]) -> Self {
        let steady = Tick(0)..Tick(0);
        let place = |(slot, field, _)| {
            let default = *defaults.get(field)?;
            Some(Place {
                slot,
                field,
                default,
                applied: 0,
                steady: steady.clone(),
                reader: SeriesReader::default(),
            })
        };
        Self {
            inputs: Inputs::filled(defaults),
            columns: tracks.columns().filter_map(place).collect(),
            steady,
        }
    }

    /// Moves to a tick, in either direction. Returns the slots whose input changed.
    #[inline]
    pub fn seek(&mut self, tracks: &InputTracks, tick: Tick) -> SlotSet {
        if self.steady.contains(&tick) { SlotSet::EMPTY } else { self.cross_changes(tracks, tick) }
    }

    /// Every slot's input on the tick.
    #[inline]
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// The next tick on which some input changes.
    pub fn next_change(&self) -> Tick {
        self.steady.end
    }

    fn cross_changes(&mut self, tracks: &InputTracks, tick: Tick) -> SlotSet {
        let mut changed = SlotSet::EMPTY;
        self.steady = Tick(0)..Tick(u64::MAX);
        for place in &mut self.columns {
            if !place.steady.contains(&tick) {
                let word = place.seek(tracks.column(place.slot, place.field), tick);
                let held = std::mem::replace(&mut self.inputs[place.slot][place.field], word);
                if held != word {
                    changed.set(place.slot, true);
                }
            }
            self.steady = self.steady.start.max(place.steady.start)..self.steady.end.min(place.steady.end);
        }
        changed
    }
}

impl Place {
    fn seek(&mut self, column: &Series<Change>, tick: Tick) -> Word {
        // Replays and rollbacks move a few changes at a time; only a far seek is worth a search.
        const NEAR: usize = 8;
        let mut moves = 0;
        loop {
            let last = self.applied.checked_sub(1).and_then(|index| self.reader.get(column, index).copied());
            let next = self.reader.get(column, self.applied).map_or(Tick(u64::MAX), |change| change.tick);
            self.steady = last.map_or(Tick(0), |change| change.tick)..next;
            if self.steady.contains(&tick) || moves > NEAR {
                return last.map_or(self.default, |change| change.word);
            }
            self.applied = match tick < next {
                _ if moves == NEAR => column.partition_point(|change| change.tick <= tick),
                true => self.applied - 1,
                false => self.applied + 1,
            };
            moves += 1;
        }
    }
}
