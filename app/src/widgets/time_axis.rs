//! Which ticks a panel shows, and where each is on the screen.

use std::ops::Range;

use egui::Rangef;
use netinput_formats::{Tick, TickRate};

/// The closest zoom, in ticks across the axis.
const NARROWEST: f64 = 0.25;
/// The least width of a summary's bucket, in points. It grows from the first to the second as more
/// ticks share a point, since by then a lane shows density and no single press.
const BUCKET_WIDTH: [f64; 2] = [2.0, 4.0];

/// A stretch of time in ticks. Tick `n` lasts from `n` to `n + 1`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeWindow {
    pub start: f64,
    pub span: f64,
}

impl TimeWindow {
    pub fn of(ticks: &Range<Tick>) -> Self {
        Self { start: ticks.start.0 as f64, span: (ticks.end - ticks.start).max(1) as f64 }
    }

    pub fn around(middle: f64, span: f64) -> Self {
        Self { start: middle - span / 2.0, span }
    }

    pub fn holds(self, time: f64) -> bool {
        (self.start..self.start + self.span).contains(&time)
    }

    /// The window zoomed in `factor` times, with `anchor` staying where it is on the screen.
    pub fn zoomed(self, factor: f64, anchor: f64, whole: Self) -> Self {
        let span = (self.span / factor).clamp(NARROWEST, whole.span);
        Self { start: anchor - (anchor - self.start) * span / self.span, span }
    }

    pub fn within(self, whole: Self) -> Self {
        let span = self.span.clamp(NARROWEST, whole.span);
        Self { start: self.start.min(whole.start + whole.span - span).max(whole.start), span }
    }

    /// The window that lies a share of the way to `goal`. The span changes by ratio, so that a zoom feels even.
    pub fn towards(self, goal: Self, share: f64) -> Self {
        let span = self.span * (goal.span / self.span).powf(share);
        let zooms = (goal.span / self.span - 1.0).abs() > 1e-3;
        let share = if zooms { (span - self.span) / (goal.span - self.span) } else { share };
        Self { start: self.start + (goal.start - self.start) * share, span }
    }

    pub fn is_near(self, other: Self) -> bool {
        (self.start - other.start).abs().max((self.span - other.span).abs()) < other.span / 500.0
    }
}

/// A [`TimeWindow`] laid across the screen.
#[derive(Clone, Copy)]
pub struct TimeAxis {
    pub across: Rangef,
    pub view: TimeWindow,
    /// The width of one unit of time, in points.
    pub width: f64,
}

impl TimeAxis {
    pub fn new(across: Rangef, view: TimeWindow) -> Self {
        // A narrow panel can leave less than no room beside its names.
        let across = Rangef::new(across.min, across.max.max(across.min + 1.0));
        Self { across, view, width: f64::from(across.span()) / view.span }
    }

    /// The same axis with time in microseconds.
    pub fn in_micros(self, rate: TickRate) -> Self {
        let micros = 1e6 / rate.per_second();
        Self::new(self.across, TimeWindow { start: self.view.start * micros, span: self.view.span * micros })
    }

    /// The x of a time. A time that is out of view is just past the edge.
    #[inline]
    pub fn x(&self, time: f64) -> f32 {
        (self.across.min + ((time - self.view.start) * self.width) as f32)
            .clamp(self.across.min - 8.0, self.across.max + 8.0)
    }

    /// Where a tick begins.
    pub fn start_of(&self, tick: Tick) -> f32 {
        self.x(tick.0 as f64)
    }

    /// The x range of a stretch of time, at least a point and a half wide.
    #[inline]
    pub fn extent(&self, time: &Range<u64>) -> Rangef {
        let left = self.x(time.start as f64);
        Rangef::new(left, self.x(time.end as f64).max(left + 1.5))
    }

    pub fn ticks(&self, ticks: &Range<Tick>) -> Rangef {
        self.extent(&(ticks.start.0..ticks.end.0))
    }

    /// The middle of a tick, or of the part of it that is in view.
    pub fn middle(&self, tick: Tick) -> f32 {
        self.start_of(tick).midpoint(self.x(tick.0 as f64 + 1.0))
    }

    pub fn time_at(&self, x: f32) -> f64 {
        self.view.start + f64::from(x - self.across.min) / self.width
    }

    /// The tick at a place, or the nearest that is in view.
    pub fn tick_at(&self, x: f32) -> Tick {
        let shown = self.shown();
        Tick((self.time_at(x) as u64).min(shown.end.saturating_sub(1)).max(shown.start))
    }

    /// The time that is in view.
    pub fn shown(&self) -> Range<u64> {
        self.view.start as u64..(self.view.start + self.view.span - 1e-6).ceil() as u64
    }

    /// The scale at which to read a summary.
    pub fn scale(&self) -> u32 {
        let least = self.width.recip().clamp(BUCKET_WIDTH[0], BUCKET_WIDTH[1]);
        if self.width >= 1.0 { 0 } else { (least / self.width).log2().ceil() as u32 }
    }
}
