//! The time of a live match.

use std::time::{Duration, Instant};

use netinput_formats::Micros;

/// Turns instants into the time since tick 0, leaving out pauses and suspends.
///
/// It never reads the wall clock, so setting the date changes nothing. Some platforms count a suspend
/// in their monotonic clock: a silence longer than [`PlayClock::LONGEST_GAP`] is taken for one, and
/// costs no play time. So ask for [`PlayClock::now`] more often than that, and time the events that are
/// waiting first, oldest first.
///
/// ```
/// use std::time::{Duration, Instant};
/// use netinput_formats::Micros;
/// use netinput_capture::PlayClock;
///
/// let start = Instant::now();
/// let mut clock = PlayClock::starting(start);
/// assert_eq!(clock.time_of(start + Duration::from_millis(20)), Micros(20_000));
/// assert_eq!(clock.time_of(start + Duration::from_secs(3600)), Micros(20_000));
/// ```
#[derive(Clone, Debug)]
pub struct PlayClock {
    latest: Instant,
    played: Duration,
    /// The play time at which the last pause or suspend ended. No late event is timed before it.
    unbroken_since: Duration,
    paused: bool,
}

impl PlayClock {
    /// The longest silence that still counts as play.
    pub const LONGEST_GAP: Duration = Duration::from_secs(5);

    /// A running clock whose tick 0 begins at `start`.
    pub fn starting(start: Instant) -> Self {
        Self { latest: start, played: Duration::ZERO, unbroken_since: Duration::ZERO, paused: false }
    }

    /// The play time of an instant.
    pub fn time_of(&mut self, at: Instant) -> Micros {
        let Some(gap) = at.checked_duration_since(self.latest) else {
            return self.played.saturating_sub(self.latest - at).max(self.unbroken_since).into();
        };
        if self.paused || gap > Self::LONGEST_GAP {
            self.unbroken_since = self.played;
        } else {
            self.played += gap;
        }
        self.latest = at;
        self.played.into()
    }

    /// The play time now.
    pub fn now(&mut self) -> Micros {
        self.time_of(Instant::now())
    }

    /// Stops or restarts the clock at an instant.
    pub fn set_paused(&mut self, paused: bool, at: Instant) {
        self.time_of(at);
        self.paused = paused;
    }

    /// Whether the clock is stopped.
    pub fn is_paused(&self) -> bool {
        self.paused
    }
}
