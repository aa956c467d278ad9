//! Switch bounce, and taps that are too quick for the tick rate.

use netinput_formats::{Micros, TickRate};

/// What one button has done.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ButtonCheck {
    /// Presses, not counting bounces.
    pub presses: u64,
    /// Presses within [`ButtonCheck::BOUNCE`] of a release: the switch, and not a finger.
    pub bounces: u64,
    /// Presses that ended in less than a tick. Latching keeps them; reading once a tick would not.
    pub short_taps: u64,
    /// Presses in the tick of the last release or the next one, which the match sees as one long press.
    pub merged: u64,
    /// The shortest time from a release to the next press, not counting bounces.
    pub shortest_gap: Option<Micros>,
    pressed: Option<Micros>,
    released: Option<Micros>,
    held: bool,
    was_short: bool,
}

impl ButtonCheck {
    /// No finger lifts and presses again this quickly.
    pub const BOUNCE: Micros = Micros(10_000);

    /// The lowest tick rate at which no two of these taps could merge, wherever the ticks fall.
    ///
    /// That takes a whole tick between a release and the next press, so a gap of two.
    pub fn rate_that_keeps_taps(&self) -> Option<TickRate> {
        TickRate::new(2_000_000u64.div_ceil(self.shortest_gap?.0) as u32).ok()
    }

    pub(super) fn push(&mut self, time: Micros, down: bool, rate: TickRate) {
        if std::mem::replace(&mut self.held, down) == down {
            return;
        }
        let since = |earlier: Micros| Micros(time.0.saturating_sub(earlier.0));
        if !down {
            let tick = rate.start_of(netinput_formats::Tick(1));
            self.was_short = self.pressed.is_some_and(|pressed| since(pressed) < tick);
            self.short_taps += u64::from(self.was_short);
            self.released = Some(time);
            return;
        }
        if let Some(released) = self.released {
            let gap = since(released);
            if gap < Self::BOUNCE {
                // The press before goes on, so it was no short tap after all.
                self.short_taps -= u64::from(self.was_short);
                self.bounces += 1;
                return;
            }
            self.merged += u64::from(rate.tick_at(time) - rate.tick_at(released) <= 1);
            self.shortest_gap = Some(self.shortest_gap.map_or(gap, |shortest| shortest.min(gap)));
        }
        self.presses += 1;
        self.pressed = Some(time);
    }
}
