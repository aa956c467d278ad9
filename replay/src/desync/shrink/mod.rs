//! Making a failing trace as small as it can be while it still fails the same way.

mod case;
mod rounds;

use std::fmt;
use std::ops::Range;

use case::{Case, Part};
use netinput_formats::Tick;
use netinput_formats::trace::Trace;

use super::lab::Lab;
use super::look::read_fields;
use super::wording::counted;
use super::{Check, Desync, Run, SearchError, UNWATCHED, Verdict, Watcher, changed, tell, verify_watched};
use crate::edit::cut;
use crate::game::{GameSource, SharedGame};

/// Where fresh processes can agree by luck, this many must each differ from the first.
const WITNESSES: usize = 6;
/// A pass that would run more ticks than this skips ahead while nothing can be dropped.
const THOROUGH_TICKS: usize = 250_000;

/// A smaller trace that fails as a larger one did.
#[derive(Clone, Debug)]
pub struct Shrunk {
    /// The trace.
    pub trace: Trace,
    /// The verdict on it.
    pub verdict: Verdict,
    /// How far shrinking got.
    pub extent: Extent,
    /// The size of the trace that was given.
    pub before: Size,
    /// The size of this one.
    pub after: Size,
}

/// How far shrinking got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Nothing more that was tried could be dropped.
    Minimal,
    /// The watcher asked to stop, and this is the best so far.
    Interrupted,
    /// Only the recording shows the fault, and other inputs would void it, so just the tail was cut.
    TailOnly,
}

/// How much a trace holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[expect(missing_docs, reason = "the fields are named for what they count")]
pub struct Size {
    pub ticks: u64,
    pub players: u64,
    /// A press is a button or an axis held at one value away from its default.
    pub presses: u64,
    pub commands: u64,
    pub rollbacks: u64,
}

impl Size {
    /// Measures a trace.
    pub fn of(trace: &Trace) -> Self {
        Self {
            ticks: trace.body.tick_count(),
            players: trace.players().len() as u64,
            presses: Case::of(trace, false).count(Part::Presses) as u64,
            commands: trace.body.commands.len() as u64,
            rollbacks: trace.body.history.rollbacks(trace.ticks().start).count() as u64,
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ticks, players, presses, commands, rollbacks } = *self;
        write!(
            f,
            "{}, {}, {}",
            counted(ticks, "tick"),
            counted(players, "player"),
            counted(presses, "press")
        )?;
        let mut rare = [(commands, "command"), (rollbacks, "rollback")].into_iter().filter(|part| part.0 > 0);
        rare.try_for_each(|(count, noun)| write!(f, ", {}", counted(count, noun)))
    }
}

/// Drops ticks, players, presses, commands and rollbacks for as long as the trace fails with the
/// same cause, field and system. A watcher that cancels gets the best result so far.
///
/// Other inputs void the recorded checksums, so each candidate is judged by running the two sides
/// that showed the cause. The result is recorded from one of them, and is verified to fail.
pub fn shrink(trace: &Trace, game: &dyn GameSource, watcher: Watcher<'_>) -> Result<Shrunk, SearchError> {
    let verdict = verify_watched(trace, game, watcher)?;
    let fault = verdict.desync().ok_or(SearchError::NothingFails)?;
    let before = Size::of(trace);
    let finished = |small: Trace, extent| {
        let verdict = Verdict { check: Check::Shrink, ..verify_watched(&small, game, UNWATCHED)? };
        let same = verdict.desync().is_some_and(|desync| desync.cause() == fault.cause());
        Ok::<_, SearchError>(same.then(|| Shrunk {
            after: Size::of(&small),
            trace: small,
            verdict,
            extent,
            before,
        }))
    };
    if fault.can_shrink() {
        let copy = changed::copy_if_changed(trace, game)?;
        let best = Case::of(trace, fault.sides[1] == Run::Rollbacks);
        let mut search = Search { game, copy, fault, watcher, best, shown: false };
        let extent = match search.run() {
            Err(SearchError::Cancelled) => Extent::Interrupted,
            ended => ended.map(|()| Extent::Minimal)?,
        };
        if search.shown
            && let Some(shrunk) = finished(search.record()?, extent)?
        {
            return Ok(shrunk);
        }
    }
    let shown = fault.fields_tick.unwrap_or(fault.tick).max(fault.tick);
    let checked = trace.body.checksums.range(shown..trace.ticks().end).next().map_or(shown, |(tick, _)| tick);
    // Ticks that were run ahead and rolled back can be what did the damage.
    for ahead in [0, u64::from(trace.body.history.deepest())] {
        let end = trace.ticks().end.min(checked + 1 + ahead);
        if let Some(shrunk) = finished(cut(trace, trace.header.start.clone(), end), Extent::TailOnly)? {
            return Ok(shrunk);
        }
    }
    let verdict = Verdict { check: Check::Shrink, ..verdict };
    Ok(Shrunk { trace: trace.clone(), verdict, extent: Extent::TailOnly, before, after: before })
}

struct Search<'a> {
    game: &'a dyn GameSource,
    /// The trace's own game, where today's is another version of it.
    copy: Option<SharedGame>,
    fault: &'a Desync,
    watcher: Watcher<'a>,
    best: Case,
    /// Whether `best` has been seen to fail.
    shown: bool,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), SearchError> {
        let shown = self.fault.fields_tick.unwrap_or(self.fault.tick).max(self.fault.tick);
        if !self.cut_after(shown)? && !self.keep(self.best.clone())? {
            return Ok(());
        }
        let parts =
            [Part::Players, Part::Ticks, Part::Rollbacks, Part::Presses, Part::Commands, Part::Absences];
        // Dropping one kind of thing can free another, so it goes round until all have been tried in vain.
        let mut in_vain = 0;
        for part in parts.into_iter().cycle() {
            in_vain = if self.reduce(part)? { 0 } else { in_vain + 1 };
            if in_vain == parts.len() {
                break;
            }
        }
        Ok(())
    }

    /// Tries to drop everything after a tick, or else all but what a rollback could reach.
    fn cut_after(&mut self, tick: Tick) -> Result<bool, SearchError> {
        let (kept, all) = ((tick - self.best.ticks.start) as usize + 1, self.best.count(Part::Ticks));
        for end in [kept, kept + 64].into_iter().filter(|&end| end < all) {
            if self.keep(self.best.without(Part::Ticks, end..all))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tries to drop all of one kind of thing, then halves, quarters and so on, from the end.
    fn reduce(&mut self, part: Part) -> Result<bool, SearchError> {
        let at_first = self.best.count(part);
        let mut size = at_first;
        while size > 0 {
            let (mut end, mut misses) = (self.best.count(part), 0);
            while end > 0 {
                let (count, ticks) = (self.best.count(part), self.best.count(Part::Ticks));
                let dropped: Range<usize> = end.saturating_sub(size)..end;
                self.report(part, count - end, count)?;
                let leaves_a_match = part != Part::Ticks || dropped.len() < count;
                misses = if leaves_a_match && self.keep(self.best.without(part, dropped))? {
                    0
                } else {
                    misses + 1
                };
                let hasty = count / size * ticks > THOROUGH_TICKS && part == Part::Ticks;
                end = end.saturating_sub(size << if hasty { misses / 4 } else { 0 });
            }
            size = if size == 1 { 0 } else { size.min(self.best.count(part)).div_ceil(2) };
        }
        Ok(self.best.count(part) < at_first)
    }

    fn report(&self, part: Part, done: usize, total: usize) -> Result<(), SearchError> {
        let left = |part, noun| counted(self.best.count(part) as u64, noun);
        let dropping = format!("{part:?}").to_lowercase();
        let stage = format!(
            "{}, {} left; dropping {dropping}",
            left(Part::Ticks, "tick"),
            left(Part::Presses, "press")
        );
        tell(self.watcher, &stage, done as u64, total as u64)
    }

    /// Makes a candidate the best so far, if it fails the same way.
    fn keep(&mut self, candidate: Case) -> Result<bool, SearchError> {
        let fails = match self.fails(&candidate.trace()) {
            // A game may well stop when a player or a press that it counts on is gone.
            Err(SearchError::Game(_)) => false,
            fails => fails?,
        };
        if fails {
            (self.best, self.shown) = (candidate, true);
        }
        Ok(fails)
    }

    fn lab<'t>(&'t self, trace: &'t Trace) -> (Lab<'t>, [Run; 2]) {
        let lab = Lab::new(trace, self.game, UNWATCHED);
        match self.fault.sides {
            sides @ ([Run::Copy, _] | [_, Run::Rollbacks]) => (lab, sides),
            [plain, Run::Second { .. }] => {
                (lab.isolated(), [plain, Run::Second { after: trace.ticks().end }])
            }
            [plain, Run::Drawn { .. }] => {
                (lab.isolated(), [plain, Run::Drawn { from: trace.ticks().end - super::experiments::DRAWN }])
            }
            sides => (lab.isolated(), sides),
        }
    }

    fn fails(&self, trace: &Trace) -> Result<bool, SearchError> {
        let ((lab, sides), end) = (self.lab(trace), trace.ticks().end);
        let found = match &self.copy {
            Some(copy) => changed::compare(lab, &**copy, &mut Default::default(), &mut Vec::new())?,
            None => {
                let expected = lab.checksums(sides[0], end)?;
                let mut parted = None;
                for _ in 0..if sides[1] == Run::Fresh { WITNESSES } else { 1 } {
                    let Some(tick) = expected.compare(&lab.checksums(sides[1], end)?).first_bad else {
                        return Ok(false);
                    };
                    parted = Some(Desync::new(tick, self.fault.finding.clone(), sides));
                }
                if let Some(desync) = &mut parted {
                    read_fields(lab, desync.tick..end, desync)?;
                }
                parted
            }
        };
        let field = self.fault.fields.first().map(|field| field.field());
        Ok(found.is_some_and(|found| {
            let same_field = match &field {
                Some(field) => found.fields.iter().any(|other| other.field() == *field),
                None => found.fields.is_empty(),
            };
            same_field && found.system == self.fault.system
        }))
    }

    /// The best case, with the checksums of the side that a plain run of today's game departs from.
    fn record(&self) -> Result<Trace, SearchError> {
        let mut trace = self.best.trace();
        let ((lab, sides), end) = (self.lab(&trace), trace.ticks().end);
        trace.body.checksums = match &self.copy {
            Some(copy) => Lab { game: &**copy, ..lab }.checksums(Run::Plain, end)?,
            None => lab.isolated().checksums(sides[1], end)?,
        };
        if self.copy.is_none() {
            trace.header.game = self.game.identity().clone();
        }
        Ok(trace)
    }
}
