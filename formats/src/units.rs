//! Ticks, tick rates and times.

use std::fmt;
use std::ops::{Add, AddAssign, Range, Sub};
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use crate::text;

const MILLION: u32 = 1_000_000;
/// Microseconds times millionths of a tick a second make one tick when they reach this.
const ONE_TICK: u128 = 1_000_000_000_000;

/// One step of a match, counted from 0. State `n` and checksum `n` are those after tick `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tick(pub u64);

impl Tick {
    /// The tick before this one, if there is one.
    pub fn previous(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }

    /// Each tick of a range, in order.
    pub fn each(range: Range<Self>) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (range.start.0..range.end.0).map(Self)
    }
}

impl Add<u64> for Tick {
    type Output = Self;
    fn add(self, ticks: u64) -> Self {
        Self(self.0.saturating_add(ticks))
    }
}

impl AddAssign<u64> for Tick {
    fn add_assign(&mut self, ticks: u64) {
        *self = *self + ticks;
    }
}

/// Goes back, stopping at tick 0.
impl Sub<u64> for Tick {
    type Output = Self;
    fn sub(self, ticks: u64) -> Self {
        Self(self.0.saturating_sub(ticks))
    }
}

/// The number of ticks since an earlier one, or 0 if it is not earlier.
impl Sub for Tick {
    type Output = u64;
    fn sub(self, earlier: Self) -> u64 {
        self.0.saturating_sub(earlier.0)
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The items of a list in tick order that fall in some ticks.
pub fn in_ticks<'a, T>(items: &'a [T], ticks: &Range<Tick>, tick: impl Fn(&T) -> Tick) -> &'a [T] {
    let rest = &items[items.partition_point(|item| tick(item) < ticks.start)..];
    &rest[..rest.partition_point(|item| tick(item) < ticks.end)]
}

/// Microseconds since tick 0 began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Micros(pub u64);

impl Micros {
    /// The time in seconds, for display.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

impl From<std::time::Duration> for Micros {
    fn from(time: std::time::Duration) -> Self {
        Self(u64::try_from(time.as_micros()).unwrap_or(u64::MAX))
    }
}

/// Written as `h:mm:ss.mmm`, without the hours when there are none.
impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0 / 1_000_000;
        let millis = self.0 / 1000 % 1000;
        match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
            (0, m, s) => write!(f, "{m}:{s:02}.{millis:03}"),
            (h, m, s) => write!(f, "{h}:{m:02}:{s:02}.{millis:03}"),
        }
    }
}

/// Ticks a second, from 1 to 1,000, exact to a millionth. It is written as `60` or `59.94`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub struct TickRate {
    millionths: u32,
}

/// A tick rate that is not a number from 1 to 1,000.
#[derive(Debug, thiserror::Error)]
#[error("a tick rate of {0} is not from 1 to 1000")]
pub struct BadTickRate(String);

impl TickRate {
    /// Checks a whole number of ticks a second.
    pub fn new(per_second: u32) -> Result<Self, BadTickRate> {
        Self::from_per_second(per_second.into())
    }

    /// Checks a number of ticks a second, and rounds it to the nearest millionth.
    pub fn from_per_second(per_second: f64) -> Result<Self, BadTickRate> {
        let millionths = (per_second * f64::from(MILLION)).round();
        if (1e6..=1e9).contains(&millionths) {
            Ok(Self { millionths: millionths as u32 })
        } else {
            Err(BadTickRate(per_second.to_string()))
        }
    }

    /// Ticks a second.
    pub fn per_second(self) -> f64 {
        f64::from(self.millionths) / f64::from(MILLION)
    }

    /// The whole number of ticks that is nearest to a second.
    pub fn rounded(self) -> u32 {
        (self.millionths + MILLION / 2) / MILLION
    }

    /// Ticks in a million seconds, for exact arithmetic.
    pub fn millionths(self) -> u32 {
        self.millionths
    }

    /// The tick whose window holds `time`: tick `n` takes `[n/r, (n+1)/r)` seconds.
    pub fn tick_at(self, time: Micros) -> Tick {
        Tick((u128::from(time.0) * u128::from(self.millionths) / ONE_TICK) as u64)
    }

    /// The first whole microsecond of a tick's window.
    pub fn start_of(self, tick: Tick) -> Micros {
        let time = (u128::from(tick.0) * ONE_TICK).div_ceil(u128::from(self.millionths));
        Micros(u64::try_from(time).unwrap_or(u64::MAX))
    }
}

impl Default for TickRate {
    fn default() -> Self {
        Self { millionths: 60 * MILLION }
    }
}

impl TryFrom<f64> for TickRate {
    type Error = BadTickRate;
    fn try_from(per_second: f64) -> Result<Self, BadTickRate> {
        Self::from_per_second(per_second)
    }
}

impl FromStr for TickRate {
    type Err = BadTickRate;
    fn from_str(written: &str) -> Result<Self, BadTickRate> {
        let not_a_number = |_| BadTickRate(format!("`{}`", text::printable(written)));
        Self::from_per_second(written.parse().map_err(not_a_number)?)
    }
}

/// A whole rate is an integer, since a game may read it into one.
impl Serialize for TickRate {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.millionths.is_multiple_of(MILLION) {
            out.serialize_u32(self.rounded())
        } else {
            out.serialize_f64(self.per_second())
        }
    }
}

impl fmt::Display for TickRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.per_second().fmt(f)
    }
}
