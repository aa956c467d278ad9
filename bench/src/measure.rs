//! Timing a job, and printing it beside its peer as a row of a Markdown table.

use std::fmt;
use std::time::Instant;

pub const HEADING: &str =
    "| What | netinput | Beside | Theirs | Ratio | Target | Met |\n|---|--:|---|--:|--:|--:|---|";

/// What a figure counts.
#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Bytes,
    Count,
}

/// One comparison. Less is better on both sides.
pub struct Row {
    pub what: String,
    pub unit: Unit,
    pub ours: f64,
    /// The peer or baseline.
    pub beside: &'static str,
    pub theirs: f64,
    /// The highest ratio of ours to theirs that meets the target. None for a row that only reports.
    pub target: Option<f64>,
}

/// Runs a job several times. Returns its shortest time in seconds, and its last result.
pub fn best_of<T>(runs: usize, mut job: impl FnMut() -> anyhow::Result<T>) -> anyhow::Result<(f64, T)> {
    let mut best = f64::INFINITY;
    for run in 1.. {
        let start = Instant::now();
        let result = std::hint::black_box(job()?);
        best = best.min(start.elapsed().as_secs_f64());
        if run >= runs {
            return Ok((best, result));
        }
    }
    unreachable!("the runs are counted without end")
}

impl Unit {
    pub fn show(self, figure: f64) -> String {
        let (steps, base): (&[&str], f64) = match self {
            Self::Seconds => (&["ns", "µs", "ms", "s"], 1e-9),
            Self::Count => return figure.to_string(),
            Self::Bytes => (&["B", "KB", "MB", "GB"], 1.0),
        };
        let step = (((figure / base).log10() / 3.0).floor().max(0.0) as usize).min(steps.len() - 1);
        let shown = figure / base / 1000_f64.powi(step as i32);
        let decimals = 2 - (shown.log10().floor().clamp(0.0, 2.0) as usize);
        format!("{shown:.decimals$} {}", steps[step])
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { what, unit, ours, beside, theirs, target } = self;
        let ratio = ours / theirs;
        let show = |ratio: f64| if ratio < 0.1 { format!("{ratio:.4}") } else { format!("{ratio:.2}") };
        let met = target.map_or("", |target| if ratio <= target { "yes" } else { "NO" });
        let target = target.map_or_else(String::new, show);
        let ours = unit.show(*ours);
        let theirs = unit.show(*theirs);
        let ratio = show(ratio);
        write!(f, "| {what} | {ours} | {beside} | {theirs} | {ratio} | {target} | {met} |")
    }
}
