//! Columns of changes at every scale, so that drawing ten hours costs what drawing a minute does.
//!
//! Time is cut into buckets of a power of two, counted from 0, so a view that slides keeps its
//! buckets. Its unit is the column's own: ticks for inputs, and microseconds for device events.

mod marks;
mod sketch;

use std::ops::Range;

pub use marks::{Series, mended};
use netinput_formats::input::{Kind, Word};
use netinput_formats::trace::{Change, Trace};
pub use sketch::{Sketch, SketchedLane};

use crate::edit::Track;

/// The finest level has at least this many changes to a bucket. Finer views read the column itself.
const CHANGES_PER_BUCKET: u64 = 2;

/// A column of changes, read as numbers.
#[derive(Clone, Copy, Debug)]
pub struct Signal<'a> {
    changes: &'a [Change],
    default: Word,
    kind: &'a Kind,
    bit: Option<u8>,
}

/// What a signal did over some time. Values that are not finite are left out, and count as 0 in the mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// The lowest value. It is above `max` if there was none.
    pub min: f32,
    /// The highest value.
    pub max: f32,
    /// The mean, which for a button is the share of the time that it was held.
    pub mean: f32,
}

/// A signal's cells for buckets of each size, from a few changes up to all of them.
#[derive(Clone, Debug)]
pub struct Summary {
    start: u64,
    /// The buckets of the first level are `1 << finest` long, and each level's are twice the last's.
    finest: u32,
    levels: Vec<Vec<Cell>>,
}

impl<'a> Signal<'a> {
    /// A track's input as it was sent.
    pub fn of(trace: &'a Trace, track: Track) -> Self {
        let lane = track.lane(trace);
        let default = trace.header.input.fields()[lane.field].default;
        Self { changes: track.column(trace), default, kind: &lane.kind, bit: lane.bit }
    }

    #[inline]
    fn number(&self, word: Word) -> f32 {
        self.bit.map_or_else(|| self.kind.number(word) as f32, |bit| (word.0 >> bit & 1) as f32)
    }

    /// Gives the cells of some buckets, with those in which nothing changes as one.
    fn scan(&self, scale: u32, buckets: Range<u64>, mut give: impl FnMut(Range<u64>, Cell)) {
        let mut next = self.changes.partition_point(|change| change.tick.0 < buckets.start << scale);
        let mut held = self.number(next.checked_sub(1).map_or(self.default, |last| self.changes[last].word));
        let mut bucket = buckets.start;
        let per_unit = 1.0 / (1_u64 << scale) as f32;
        while bucket < buckets.end {
            let busy = self.changes.get(next).map_or(buckets.end, |c| (c.tick.0 >> scale).min(buckets.end));
            if bucket < busy {
                give(std::mem::replace(&mut bucket, busy)..busy, Cell::EMPTY.with(held, 1.0));
                continue;
            }
            let mut cell = Cell::EMPTY;
            let mut since = bucket << scale;
            let end = (bucket + 1) << scale;
            while let Some(change) = self.changes.get(next).filter(|change| change.tick.0 < end) {
                if change.tick.0 > bucket << scale {
                    cell = cell.with(held, (change.tick.0 - since) as f32 * per_unit);
                }
                held = self.number(change.word);
                since = change.tick.0;
                next += 1;
            }
            give(bucket..bucket + 1, cell.with(held, (end - since) as f32 * per_unit));
            bucket += 1;
        }
    }
}

impl Cell {
    const EMPTY: Self = Self { min: f32::INFINITY, max: f32::NEG_INFINITY, mean: 0.0 };

    /// Whether it holds no finite value.
    pub fn is_empty(self) -> bool {
        self.min > self.max
    }

    #[inline]
    fn with(self, value: f32, share: f32) -> Self {
        if !value.is_finite() {
            return self;
        }
        Self { min: self.min.min(value), max: self.max.max(value), mean: self.mean + value * share }
    }

    fn beside(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            mean: self.mean.midpoint(other.mean),
        }
    }
}

impl Summary {
    /// Summarises a signal over some time, in one pass over its changes.
    pub fn new(signal: Signal<'_>, time: Range<u64>) -> Self {
        let buckets = (signal.changes.len() as u64 / CHANGES_PER_BUCKET).max(1);
        let finest = (time.end.saturating_sub(time.start) / buckets).max(2).ilog2().min(61) + 1;
        let mut first = time.start >> finest;
        let mut cells = Vec::new();
        let end = time.end.div_ceil(1 << finest).max(first + 1);
        signal.scan(finest, first..end, |buckets, cell| cells.extend(buckets.map(|_| cell)));
        let mut levels = Vec::new();
        while cells.len() > 2 {
            // A bucket at either end may have only one of its halves.
            let (odd, even) = cells.split_at((first & 1) as usize);
            let pairs = even.chunks(2).map(|pair| pair[0].beside(pair[pair.len() - 1]));
            let coarser = odd.iter().copied().chain(pairs).collect();
            levels.push(std::mem::replace(&mut cells, coarser));
            first >>= 1;
        }
        levels.push(cells);
        Self { start: time.start, finest, levels }
    }

    /// One cell that summarises the whole signal.
    pub fn whole(&self) -> Cell {
        self.levels.last().into_iter().flatten().copied().reduce(Cell::beside).unwrap_or(Cell::EMPTY)
    }

    /// Gives the cells of the buckets `1 << scale` long that touch `time`, in order and with equal
    /// neighbours as one. `signal` is the one that was summarised. At scale 0 these are its runs.
    #[inline]
    pub fn cells(
        &self,
        signal: Signal<'_>,
        scale: u32,
        time: Range<u64>,
        mut give: impl FnMut(Range<u64>, Cell),
    ) {
        let scale = scale.min(self.finest + self.levels.len() as u32 - 1);
        let buckets = time.start >> scale..time.end.div_ceil(1 << scale);
        let mut open: Option<(Range<u64>, Cell)> = None;
        let mut close =
            |(buckets, cell): (Range<u64>, Cell)| give(buckets.start << scale..buckets.end << scale, cell);
        let mut join = |buckets: Range<u64>, cell: Cell| match &mut open {
            Some((run, same)) if *same == cell => run.end = buckets.end,
            _ => open.replace((buckets, cell)).into_iter().for_each(&mut close),
        };
        match scale.checked_sub(self.finest) {
            None => signal.scan(scale, buckets, join),
            Some(level) => {
                let first = self.start >> scale;
                let skipped = buckets.start.saturating_sub(first);
                let cells = self.levels[level as usize].iter().skip(skipped as usize);
                (first + skipped..buckets.end).zip(cells).for_each(|(at, &cell)| join(at..at + 1, cell));
            }
        }
        open.into_iter().for_each(close);
    }
}
