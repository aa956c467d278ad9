//! Choosing an input delay: what each one costs in stalls and rollbacks. It needs no game.

mod figures;
mod timing;

use std::sync::{Mutex, PoisonError};

use netinput_formats::TickRate;
use netinput_formats::text::counted;
use netinput_formats::trace::Trace;
use netinput_runner::progress::{Progress, Watcher};

pub use figures::DelayFigures;

use super::path::in_ticks;
use super::{BadSetting, NetcodeError, Settings, simulate_watched, simulations_at_once};
use crate::parallel::in_parallel;

/// The longest input delay that can be tried, in ticks.
pub const LONGEST_DELAY: u32 = 60;
/// Delays up to this many ticks are tried however good the link is.
const USUAL_DELAYS: u32 = 8;
/// Stalls count as rare when a machine loses no more than one tick in this many to them.
const RARE_STALLS: u64 = 500;
/// A rollback counts as short up to this many milliseconds.
const SHORT_ROLLBACK: f64 = 50.0;

/// What each input delay does to one match on one link.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    rows: Vec<DelayFigures>,
    rate: TickRate,
}

/// Plays a trace's inputs over the links of `settings`, with each input delay from 0 to `longest`.
/// With no `longest`, the delays go far enough to hide the slowest link.
///
/// # Errors
///
/// If the trace has no players, a setting is impossible, or the watcher cancels.
pub fn tune(
    trace: &Trace,
    settings: &Settings,
    longest: Option<u32>,
    watcher: Watcher<'_>,
) -> Result<Tuning, NetcodeError> {
    if trace.players().is_empty() {
        return Err(NetcodeError::NoPlayers);
    }
    settings.check(trace.players(), &trace.header.player_ids, &trace.ticks())?;
    let longest = longest.unwrap_or_else(|| delay_that_hides_the_links(trace, settings));
    BadSetting::unless_within("max-input-delay", longest.into(), 0.0, LONGEST_DELAY.into(), "ticks")?;

    let rows = match timing::figures(trace, settings, longest, watcher)? {
        Some(rows) => rows,
        None => simulated_figures(trace, settings, longest, watcher)?,
    };
    Ok(Tuning { rows, rate: trace.header.tick_rate })
}

/// A row for each delay up to `longest`, from a whole simulation of each.
fn simulated_figures(
    trace: &Trace,
    settings: &Settings,
    longest: u32,
    watcher: Watcher<'_>,
) -> Result<Vec<DelayFigures>, NetcodeError> {
    let delays = 0..longest + 1;
    let ticks_done = Mutex::new(vec![0; delays.len()]);
    let simulated = |input_delay: u32| {
        let settings = Settings { input_delay, keep: Default::default(), ..settings.clone() };
        let of_all = |part: Progress<'_>| {
            let mut ticks_done = ticks_done.lock().unwrap_or_else(PoisonError::into_inner);
            ticks_done[input_delay as usize] = part.done;
            let total = u64::from(longest + 1) * part.total;
            watcher.report(Progress { stage: "Tuning", done: ticks_done.iter().sum(), total })
        };
        simulate_watched(trace, None, &settings, &of_all)
            .map(|outcome| DelayFigures::of(input_delay, &outcome))
    };
    let mut rows = Vec::new();
    in_parallel(delays, simulations_at_once(), simulated, |row| row.map(|row| rows.push(row)))?;
    Ok(rows)
}

fn delay_that_hides_the_links(trace: &Trace, settings: &Settings) -> u32 {
    let links = trace.players().iter().map(|player| &settings.links[player.index()]);
    let slowest = links.map(|link| link.delay + link.jitter).fold(0.0, f64::max);
    (in_ticks(slowest, trace.header.tick_rate).ceil() as u32).clamp(USUAL_DELAYS, LONGEST_DELAY)
}

impl Tuning {
    /// A row for each input delay, from 0 up.
    pub fn rows(&self) -> &[DelayFigures] {
        &self.rows
    }

    /// The shortest delay at which stalls are rare and the typical rollback is short. If there is
    /// none, it is the shortest of those that do least harm.
    pub fn recommended(&self) -> &DelayFigures {
        let harm = |row: &&DelayFigures| {
            let stalls = if has_rare_stalls(row) { 0 } else { row.stalls };
            (row.disconnects, stalls, self.least_typical_rollback(row).max(self.short_rollback()))
        };
        self.rows.iter().min_by_key(harm).unwrap_or(&self.rows[0])
    }

    /// Whether the recommended delay gives smooth play, and is not merely the least bad.
    pub fn is_smooth(&self) -> bool {
        self.fault(self.recommended()).is_none()
    }

    /// Why that delay is recommended, in sentences.
    pub fn reason(&self) -> String {
        let best = self.recommended();
        if let Some(fault) = self.fault(best) {
            let longest = counted(self.rows.len() as u64 - 1, "tick");
            let advice = match best.disconnects == 0 && !has_rare_stalls(best) {
                true => " A wider window would trade stalls for deeper rollbacks.",
                false => "",
            };
            return format!(
                "No delay up to {longest} is enough for this link: even with this one, {fault}.{advice}"
            );
        }
        let stalls = match best.stalls {
            0 => "Nothing stalls".into(),
            _ => format!("Machines stall for only {} of the time", best.stalled_percent()),
        };
        let rollbacks = match best.rollbacks {
            0 => "nothing rolls back".into(),
            _ => format!("the typical rollback is {}", self.in_words(best.typical_rollback)),
        };
        let shorter = best.input_delay.checked_sub(1).and_then(|less| self.fault(&self.rows[less as usize]));
        let shorter = shorter.map(|fault| format!(" With a tick less, {fault}.")).unwrap_or_default();
        format!("{stalls}, and {rollbacks}.{shorter}")
    }

    /// How long some ticks last, to the nearest millisecond.
    pub fn milliseconds(&self, ticks: u32) -> u32 {
        (f64::from(ticks) * 1000.0 / self.rate.per_second()).round() as u32
    }

    /// Some ticks with their time, such as `3 ticks (50 ms)`.
    pub fn in_words(&self, ticks: u32) -> String {
        format!("{} ({} ms)", counted(ticks.into(), "tick"), self.milliseconds(ticks))
    }

    /// The deepest rollback that counts as short, in ticks.
    fn short_rollback(&self) -> u32 {
        in_ticks(SHORT_ROLLBACK, self.rate).round() as u32
    }

    /// The least typical rollback of this delay or any shorter one. More delay makes no rollback
    /// deeper, but once it has done away with the shallow ones, the median of the rest goes up.
    fn least_typical_rollback(&self, row: &DelayFigures) -> u32 {
        let so_far = self.rows[..=row.input_delay as usize].iter();
        so_far.map(|row| row.typical_rollback).min().unwrap_or(0)
    }

    /// What keeps a delay from giving smooth play.
    fn fault(&self, row: &DelayFigures) -> Option<String> {
        if row.disconnects > 0 {
            Some(format!("the match loses {} to a silent link", counted(row.disconnects, "player")))
        } else if !has_rare_stalls(row) {
            Some(format!("machines stall for {} of the time", row.stalled_percent()))
        } else if self.least_typical_rollback(row) > self.short_rollback() {
            Some(format!("the typical rollback is {}", self.in_words(row.typical_rollback)))
        } else {
            None
        }
    }
}

fn has_rare_stalls(row: &DelayFigures) -> bool {
    row.stalls * RARE_STALLS <= row.machine_ticks
}
