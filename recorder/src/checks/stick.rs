//! A stick's trail, range and resting place.

use std::collections::VecDeque;

use netinput_formats::Micros;

const TRAIL: usize = 400;
/// An x and a y this close in time are one report, and so one point of the trail.
const ONE_REPORT: u64 = 500;
/// A stick rests when it stays this long within [`WOBBLE`] of one place, nearer the centre than [`NEAR`].
const REST: u64 = 500_000;
const WOBBLE: f32 = 0.03;
const NEAR: f32 = 0.35;
/// Only the latest rests count, so that a thumb which once held a slight tilt is forgotten.
const RESTS: usize = 5;

/// What one stick has done.
#[derive(Clone, Debug, Default)]
pub struct StickCheck {
    trail: VecDeque<[f32; 2]>,
    /// The time and the axis of an event that may be the first half of a report.
    half: Option<(Micros, usize)>,
    low: [f32; 2],
    high: [f32; 2],
    stay: Stay,
    rests: VecDeque<f32>,
}

/// The time since the stick last really moved.
#[derive(Clone, Debug, Default)]
struct Stay {
    since: Micros,
    place: [f32; 2],
    farthest: f32,
    counted: bool,
}

impl StickCheck {
    /// Its latest positions, oldest first.
    pub fn trail(&self) -> impl ExactSizeIterator<Item = [f32; 2]> + '_ {
        self.trail.iter().copied()
    }

    /// Where it is now.
    pub fn position(&self) -> [f32; 2] {
        self.trail.back().copied().unwrap_or_default()
    }

    /// The lowest x and y that it has reached, then the highest.
    pub fn range(&self) -> [[f32; 2]; 2] {
        [self.low, self.high]
    }

    /// The farthest from the centre that it has lately come to rest.
    pub fn drift(&self) -> Option<f32> {
        self.rests.iter().copied().reduce(f32::max)
    }

    /// A radial dead zone that hides the drift: a quarter more and 0.02, in hundredths.
    pub fn suggested_dead_zone(&self) -> Option<f32> {
        Some((self.drift()? * 125.0 + 2.0).ceil() / 100.0)
    }

    pub(super) fn has_moved(&self) -> bool {
        !self.trail.is_empty()
    }

    pub(super) fn push(&mut self, time: Micros, axis: usize, value: f32) {
        self.advance(time);
        let first = !self.has_moved();
        let mut place = self.position();
        place[axis] = value;
        match self.half.take() {
            Some((at, other)) if other != axis && time.0.saturating_sub(at.0) < ONE_REPORT => {
                self.trail.pop_back();
            }
            _ => self.half = Some((time, axis)),
        }
        push_bounded(&mut self.trail, place, TRAIL);
        self.low[axis] = self.low[axis].min(value);
        self.high[axis] = self.high[axis].max(value);
        if first || (place[0] - self.stay.place[0]).hypot(place[1] - self.stay.place[1]) > WOBBLE {
            self.stay = Stay { since: time, place, ..Stay::default() };
        }
        self.stay.farthest = self.stay.farthest.max(place[0].hypot(place[1]));
    }

    pub(super) fn advance(&mut self, now: Micros) {
        let still = now.0.saturating_sub(self.stay.since.0);
        if self.has_moved() && still >= REST && self.stay.farthest < NEAR {
            if std::mem::replace(&mut self.stay.counted, true) {
                self.rests.pop_back();
            }
            push_bounded(&mut self.rests, self.stay.farthest, RESTS);
        }
    }
}

fn push_bounded<T>(latest: &mut VecDeque<T>, item: T, most: usize) {
    if latest.len() == most {
        latest.pop_front();
    }
    latest.push_back(item);
}
