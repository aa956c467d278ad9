//! How often a device reports.

use netinput_formats::Micros;

/// A longer silence is the hand stopping, and not the device's pace.
const PAUSE: u64 = 50_000;
/// Long enough that events which were read in bunches still average out.
const RUN: f64 = 500_000.0;

/// The pace of a device's busiest half second. It reports only changes, so slower ones say less.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReportRate {
    /// Reports a second.
    pub per_second: f64,
    /// The standard deviation of the time between them.
    pub jitter: Micros,
}

/// Times the events of one axis.
#[derive(Clone, Debug, Default)]
pub(super) struct RateMeter {
    last: Option<Micros>,
    run: SteadyMovement,
    fastest: Option<ReportRate>,
}

#[derive(Clone, Debug, Default)]
struct SteadyMovement {
    intervals: f64,
    sum: f64,
    squares: f64,
}

impl RateMeter {
    pub fn push(&mut self, time: Micros) {
        let interval = self.last.replace(time).map(|last| time.0.saturating_sub(last.0));
        let Some(interval) = interval.filter(|&interval| interval <= PAUSE) else {
            self.run = SteadyMovement::default();
            return;
        };
        self.run.intervals += 1.0;
        self.run.sum += interval as f64;
        self.run.squares += (interval * interval) as f64;
        if self.run.sum >= RUN {
            let SteadyMovement { intervals, sum, squares } = std::mem::take(&mut self.run);
            let mean = sum / intervals;
            let jitter = Micros((squares / intervals - mean * mean).max(0.0).sqrt().round() as u64);
            let rate = ReportRate { per_second: 1e6 / mean, jitter };
            self.fastest = self.fastest.filter(|fastest| fastest.per_second > rate.per_second).or(Some(rate));
        }
    }

    pub fn fastest(&self) -> Option<ReportRate> {
        self.fastest
    }
}
