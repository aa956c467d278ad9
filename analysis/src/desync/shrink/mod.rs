//! Making a failing trace as small as it can be while it still fails the same way.

mod case;
mod rounds;
mod search;

use std::fmt;

use case::{Case, Part};
use netinput_formats::text::counted;
use netinput_formats::trace::Trace;
use netinput_runner::game::GameSource;
use netinput_runner::progress::{UNWATCHED, Watcher};
pub use search::Extent;
use search::Search;

use super::reported::mark_desync;
use super::verify::find_desync;
use super::{Check, SearchError, Verdict};
use crate::edit::cut;

/// A smaller trace that fails as a larger one did.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
    let verdict = find_desync(trace, game, watcher)?;
    let fault = verdict.desync().ok_or(SearchError::NothingFails)?;
    let before = Size::of(trace);
    let finished = |mut small: Trace, extent| {
        if fault.by_chance {
            let last = small.ticks().end - 1;
            mark_desync(&mut small, last);
        }
        let verdict = Verdict { check: Check::Shrink, ..find_desync(&small, game, UNWATCHED)? };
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
        let mut search = Search::new(trace, game, fault, watcher)?;
        let extent = match search.run() {
            Err(SearchError::Cancelled(_)) => Extent::Interrupted,
            extent => extent?,
        };
        if let Some(small) = search.record()?
            && let Some(shrunk) = finished(small, extent)?
        {
            return Ok(shrunk);
        }
    }
    let shown = fault.shown_by();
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
