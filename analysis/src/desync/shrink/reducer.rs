//! Trying smaller and smaller cases, and keeping each that fails the same way.

use std::ops::Range;

use netinput_formats::Tick;
use netinput_formats::text::counted;
use netinput_formats::trace::Trace;
use netinput_runner::Playback;
use netinput_runner::game::GameSource;
use netinput_runner::progress::{Progress, Watcher};

use super::case::{Case, Part};
use crate::desync::SearchError;

const PARTS: [Part; 6] =
    [Part::Players, Part::Ticks, Part::Rollbacks, Part::Presses, Part::Commands, Part::Absences];
/// How far shrinking got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Nothing more that was tried could be dropped.
    Minimal,
    /// The fault needs so much of a long trace that each press and tick was not tried on its own.
    Stalled,
    /// The watcher asked to stop, and this is the best so far.
    Interrupted,
    /// Only the recording shows the fault, and other inputs would void it, so just the tail was cut.
    TailOnly,
}

/// A pass of more pieces than this, which would also run more ticks than this, only tries a sample.
/// Otherwise a fault that needs most of an hour would take an hour's run for each of its presses.
const ALWAYS_TRIED: usize = 32;
const THOROUGH_TICKS: usize = 1_000_000;
const SAMPLED: usize = 4;
/// A tick's cost is counted once more for every this many values in the match's first state.
const VALUES_PER_TICK: usize = 2000;

/// Gives the tick by which a trace with no checksums shows a fault, if it does.
pub(crate) type Fails<'a> = &'a dyn Fn(&Trace) -> Result<Option<Tick>, SearchError>;

pub(super) struct Reducer<'a> {
    fails: Fails<'a>,
    watcher: Watcher<'a>,
    best: Case,
    /// The tick by which `best` has been seen to fail, once it has.
    shown: Option<Tick>,
    /// Whether `best` has been seen not to fail without its last tick.
    needs_last_tick: bool,
    thorough_ticks: usize,
}

impl<'a> Reducer<'a> {
    pub fn new(
        case: Case,
        game: &dyn GameSource,
        fails: Fails<'a>,
        watcher: Watcher<'a>,
    ) -> Result<Self, SearchError> {
        let state = Playback::new(game.open_isolated()?, case.trace())?.running().game().state();
        let thorough_ticks =
            THOROUGH_TICKS / (1 + state.map_or(0, |state| state.leaf_count()) / VALUES_PER_TICK);
        Ok(Self { fails, watcher, best: case, shown: None, needs_last_tick: false, thorough_ticks })
    }

    /// How far it got, and the smallest case that was seen to fail, with the tick by which that does.
    pub fn smallest(mut self, shown_by: Tick) -> Result<(Extent, Option<(Trace, Tick)>), SearchError> {
        let extent = match self.run(shown_by) {
            Err(SearchError::Cancelled(_)) => Extent::Interrupted,
            extent => extent?,
        };
        Ok((extent, self.shown.map(|shown| (self.best.trace(), shown))))
    }

    fn run(&mut self, shown_by: Tick) -> Result<Extent, SearchError> {
        if !self.cut_after(shown_by)? && !self.keep(self.best.clone())? {
            return Ok(Extent::TailOnly);
        }
        // Dropping one kind of thing can free another, so it goes round until all have been tried in vain.
        let mut in_vain = 0;
        for part in PARTS.into_iter().cycle() {
            let before = self.best.count(part);
            self.reduce(part)?;
            let worthwhile = if self.is_too_costly(part, 1) { before / 10 } else { 0 };
            in_vain = if before - self.best.count(part) > worthwhile { 0 } else { in_vain + 1 };
            if in_vain == PARTS.len() {
                break;
            }
        }
        Ok(if PARTS.iter().any(|&part| self.is_too_costly(part, 1)) {
            Extent::Stalled
        } else {
            Extent::Minimal
        })
    }

    /// Whether trying every piece of this size would take too long.
    fn is_too_costly(&self, part: Part, size: usize) -> bool {
        let pieces = self.best.count(part) / size;
        pieces > ALWAYS_TRIED && pieces * self.best.count(Part::Ticks) > self.thorough_ticks
    }

    /// Tries to drop everything after a tick, or else all but what a rollback could reach.
    fn cut_after(&mut self, tick: Tick) -> Result<bool, SearchError> {
        let kept = (tick - self.best.ticks.start) as usize + 1;
        let all = self.best.count(Part::Ticks);
        for end in [kept, kept + 64].into_iter().filter(|&end| end < all) {
            if self.keep(self.best.beginning(end))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tries to drop all of one kind of thing, then halves, quarters and so on, from the end.
    fn reduce(&mut self, part: Part) -> Result<(), SearchError> {
        let mut size = self.best.count(part);
        while size > 0 {
            let mut end = self.best.count(part);
            let stride = if self.is_too_costly(part, size) { end.div_ceil(SAMPLED) } else { size };
            while end > 0 {
                let count = self.best.count(part);
                self.report(part, count - end, count)?;
                let dropped = end.saturating_sub(size)..end;
                let leaves_a_match = part != Part::Ticks || dropped.len() < count;
                if leaves_a_match && self.try_without(part, dropped)? {
                    // The fault may now come sooner, and a tail slows every later run.
                    let Range { start, end } = self.best.ticks;
                    if let Some(shown) = self.shown.filter(|&shown| end - shown > 64 + (end - start) / 64) {
                        self.cut_after(shown)?;
                    }
                }
                end = end.saturating_sub(stride).min(self.best.count(part));
            }
            size = if size == 1 { 0 } else { size.min(self.best.count(part)).div_ceil(2) };
        }
        Ok(())
    }

    /// Drops some things if the rest still fails. Where little happens, dropping any ticks only makes the
    /// match end sooner. If it needs its last tick, then none of those candidates is worth a run.
    fn try_without(&mut self, part: Part, dropped: Range<usize>) -> Result<bool, SearchError> {
        let candidate = self.best.without(part, dropped);
        let ticks = candidate.count(Part::Ticks);
        let ends_sooner = part == Part::Ticks && candidate == self.best.beginning(ticks);
        if ends_sooner && self.needs_last_tick {
            return Ok(false);
        } else if self.keep(candidate)? {
            return Ok(true);
        } else if ends_sooner {
            let all_but_last = self.best.count(Part::Ticks) - 1;
            self.needs_last_tick = ticks == all_but_last || !self.keep(self.best.beginning(all_but_last))?;
            return Ok(!self.needs_last_tick);
        }
        Ok(false)
    }

    fn report(&self, part: Part, done: usize, total: usize) -> Result<(), SearchError> {
        let left = |part, noun| counted(self.best.count(part) as u64, noun);
        let dropping = format!("{part:?}").to_lowercase();
        let stage = format!(
            "{}, {} left; dropping {dropping}",
            left(Part::Ticks, "tick"),
            left(Part::Presses, "press")
        );
        Ok(self.watcher.report(Progress { stage: &stage, done: done as u64, total: total as u64 })?)
    }

    /// Makes a candidate the best so far, if it fails the same way.
    fn keep(&mut self, candidate: Case) -> Result<bool, SearchError> {
        let shown = match (self.fails)(&candidate.trace()) {
            // A game may well stop when a player or a press that it counts on is gone.
            Err(SearchError::Game(_) | SearchError::BuildStopped(..)) => None,
            shown => shown?,
        };
        if shown.is_some() {
            self.best = candidate;
            self.shown = shown;
            self.needs_last_tick = false;
        }
        Ok(shown.is_some())
    }
}
