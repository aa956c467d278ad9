//! Inputs that have been copied, to paste on other ticks.

use std::ops::Range;

use netinput_formats::input::Kind;
use netinput_formats::trace::{Change, Trace};
use netinput_formats::{Slot, Tick};

use super::track::{Stroke, Track};

/// What some tracks held over some ticks.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    length: u64,
    lanes: Vec<CopiedLane>,
}

/// A lane goes by its name and type, since the trace may have another input by the time of the paste.
#[derive(Clone, Debug, PartialEq)]
struct CopiedLane {
    slot: Slot,
    name: String,
    kind: Kind,
    /// Its values, with ticks counted from the clip's first.
    values: Vec<Change>,
}

impl Clip {
    /// Copies some ticks of some tracks.
    pub fn of(trace: &Trace, tracks: &[Track], ticks: &Range<Tick>) -> Self {
        let copy = |&track: &Track| {
            let lane = track.lane(trace);
            let mut values = track.read(trace, ticks);
            values.iter_mut().for_each(|value| value.tick = Tick(value.tick - ticks.start));
            CopiedLane { slot: track.slot, name: lane.name.clone(), kind: lane.kind.clone(), values }
        };
        Self { length: ticks.end - ticks.start, lanes: tracks.iter().map(copy).collect() }
    }

    /// How many ticks it holds.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// The same inputs as another slot's. A clip of several slots stays as it is.
    pub fn given_to(mut self, slot: Slot) -> Self {
        if self.lanes.windows(2).all(|pair| pair[0].slot == pair[1].slot) {
            self.lanes.iter_mut().for_each(|lane| lane.slot = slot);
        }
        self
    }

    /// The tracks of a trace that a paste writes to.
    pub fn tracks(&self, trace: &Trace) -> Vec<Track> {
        self.lanes.iter().filter_map(|lane| lane.track(trace)).collect()
    }

    pub(super) fn strokes(&self, trace: &Trace, first: Tick) -> Vec<Stroke> {
        let stroke = |lane: &CopiedLane| {
            let values = lane.values.iter().map(|value| Change { tick: first + value.tick.0, ..*value });
            Some((lane.track(trace)?, first..first + self.length, values.collect()))
        };
        self.lanes.iter().filter_map(stroke).collect()
    }
}

impl CopiedLane {
    fn track(&self, trace: &Trace) -> Option<Track> {
        Track::named(trace, self.slot, &self.name).filter(|track| track.lane(trace).kind == self.kind)
    }
}
