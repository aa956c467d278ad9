//! How each number in a game's state has been seen to move.

use super::hashing::ByHash;

/// A field's speed is fixed after this many changes, so that its cells keep their meaning.
const CHANGES_FOR_SPEED: u32 = 24;
/// A field that goes one way, and no further than this, marks progress, as a key or an open door does.
const MILESTONE_RANGE: f64 = 4.0;

/// The movement of each field, by [`Leaf::field`](super::leaves::Leaf::field).
pub(super) type Fields = ByHash<Movement>;

#[derive(Clone, Copy)]
pub(super) struct Movement {
    low: f64,
    high: f64,
    rose: bool,
    fell: bool,
    is_whole: bool,
    changes: u32,
    /// The sum of the logarithms of those changes' sizes, each for one tick.
    log_speeds: f64,
}

impl Movement {
    /// One change, which took some ticks.
    pub fn of(from: f64, to: f64, ticks: u64) -> Self {
        let speed = ((to - from).abs() / ticks as f64).clamp(1e-9, 1e30);
        Self {
            low: from.min(to),
            high: from.max(to),
            rose: to > from,
            fell: to < from,
            is_whole: from.fract() == 0.0 && to.fract() == 0.0,
            changes: 1,
            log_speeds: speed.log2(),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.low = self.low.min(other.low);
        self.high = self.high.max(other.high);
        self.rose |= other.rose;
        self.fell |= other.fell;
        if self.changes < CHANGES_FOR_SPEED {
            self.is_whole &= other.is_whole;
            self.changes += other.changes;
            self.log_speeds += other.log_speeds;
        }
    }

    /// About how far it goes in a tick, once that is known. That of a random generator is most of its
    /// range, so distances in this unit find few places in one.
    pub fn speed(&self) -> Option<f64> {
        let speed = || (self.log_speeds / f64::from(self.changes)).round().exp2();
        (self.changes >= CHANGES_FOR_SPEED).then(|| if self.is_whole { speed().max(1.0) } else { speed() })
    }

    /// Its speed, if it goes back and forth over some distance, as a position does and a clock does not.
    pub fn speed_as_coordinate(&self) -> Option<f64> {
        self.speed().filter(|speed| self.rose && self.fell && self.high - self.low > 4.0 * speed)
    }

    /// How many milestones a value of it stands for.
    pub fn milestones(&self, value: f64) -> u64 {
        let is_milestone = self.rose != self.fell && self.is_whole && self.high - self.low <= MILESTONE_RANGE;
        let first = if self.rose { self.low } else { self.high };
        if is_milestone { (value - first).abs().min(MILESTONE_RANGE) as u64 } else { 0 }
    }
}

/// Adds to what is known of a field.
pub(super) fn note(fields: &mut Fields, field: u64, movement: Movement) {
    fields.entry(field).and_modify(|known| known.add(&movement)).or_insert(movement);
}
