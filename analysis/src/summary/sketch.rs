//! A rough picture of a trace's lanes, which grows while the trace is read.

use std::collections::BTreeMap;
use std::ops::Range;

use netinput_formats::trace::Trace;
use netinput_formats::{Slot, Tick};

use crate::edit::Track;

/// A whole trace is cut into about this many slices.
const SLICES: f32 = 400.0;
const MOST_LANES: usize = 12;

/// How much each of a trace's first few lanes is in use, along the part of the file that has been read.
#[derive(Debug, Default)]
pub struct Sketch {
    lanes: BTreeMap<Track, SketchedLane>,
    /// The share of the file that the slices cover, and the tick after the last that they cover.
    share: f32,
    end: Tick,
}

/// One lane of a [`Sketch`].
#[derive(Debug)]
pub struct SketchedLane {
    /// The slot whose input it is.
    pub slot: Slot,
    /// Its player and its field, such as `player 1: jump`.
    pub name: String,
    /// Stretches of the file, from 0 to 1, each with the share of its ticks on which the lane is in use.
    pub slices: Vec<(Range<f32>, f32)>,
}

impl Sketch {
    /// Takes in a trace that has grown since the last call, and is this share of its file.
    pub fn extend(&mut self, so_far: &Trace, share: f32) {
        let ticks = self.end.max(so_far.body.ticks.start)..so_far.body.ticks.end;
        let count = (((share - self.share) * SLICES) as u64).min(ticks.end - ticks.start);
        if count == 0 {
            return;
        }
        for track in so_far.players().iter().flat_map(|player| Track::all_of(so_far, player.into())) {
            if self.lanes.len() == MOST_LANES {
                break;
            }
            let name =
                format!("{}: {}", so_far.header.player_ids.describe(track.slot), track.lane(so_far).name);
            self.lanes.entry(track).or_insert(SketchedLane { slot: track.slot, name, slices: Vec::new() });
        }
        let tick_at = |slice: u64| ticks.start + (ticks.end - ticks.start) * slice / count;
        let share_at = |slice: u64| self.share + (share - self.share) * slice as f32 / count as f32;
        for (&track, lane) in &mut self.lanes {
            let slice =
                |at| (share_at(at)..share_at(at + 1), in_use(so_far, track, tick_at(at)..tick_at(at + 1)));
            lane.slices.extend((0..count).map(slice));
        }
        self.share = share;
        self.end = ticks.end;
    }

    /// The lanes, by player.
    pub fn lanes(&self) -> impl ExactSizeIterator<Item = &SketchedLane> {
        self.lanes.values()
    }
}

/// The share of some ticks on which a track is away from its default.
fn in_use(trace: &Trace, track: Track, ticks: Range<Tick>) -> f32 {
    let values = track.read(trace, &ticks);
    let ends = values.iter().skip(1).map(|next| next.tick).chain([ticks.end]);
    let used = values.iter().zip(ends).filter(|(value, _)| value.word != track.default_word(trace));
    used.map(|(value, end)| end - value.tick).sum::<u64>() as f32 / (ticks.end - ticks.start) as f32
}
