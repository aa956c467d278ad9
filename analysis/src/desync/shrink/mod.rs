//! Making a failing trace as small as it can be while it still fails the same way.

mod case;
mod reducer;
mod rounds;
mod search;

use std::fmt;

use case::{Case, Part};
use netinput_formats::text::counted;
use netinput_formats::trace::Trace;
use netinput_runner::game::GameSource;
use netinput_runner::progress::{UNWATCHED, Watcher};
pub use reducer::Extent;
use reducer::{Fails, Reducer};
use search::{Judge, Search};

use super::reported::mark_desync;
use super::verify::find_desync;
use super::{Builds, Check, Desync, RunKind, SearchError, Verdict, against, changed};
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
    let find = |trace: &Trace, watcher: Watcher<'_>| find_desync(trace, game, watcher);
    let judge =
        |_: &Desync| Ok((game, changed::copy_if_changed(trace, game)?.map_or(Judge::Runs, Judge::Copy)));
    shrink_by(trace, watcher, find, judge)
}

/// [`shrink`] for a trace on which two builds part. Each candidate is judged by running both.
///
/// The result has the checksums of the second build, or of the older version. So it also fails in a
/// plain replay in the other build, on a machine that has only that one.
pub fn shrink_against(
    trace: &Trace,
    builds: Builds<'_>,
    watcher: Watcher<'_>,
) -> Result<Shrunk, SearchError> {
    let find = |trace: &Trace, watcher: Watcher<'_>| against::find_desync(trace, builds, watcher);
    let judge = |fault: &Desync| {
        Ok(match fault.sides[1] {
            RunKind::BuildAgain(build) => (builds.get(build), Judge::Runs),
            _ => (builds.first, Judge::Builds { builds, older: builds.older(trace) }),
        })
    };
    shrink_by(trace, watcher, find, judge)
}

/// [`shrink`] for a fault that is no desync, such as a crash. It gives the inputs and the rollbacks of the
/// smallest trace that `fails`, unless none was seen to.
pub(crate) fn shrink_while(
    trace: &Trace,
    game: &dyn GameSource,
    fails: Fails<'_>,
    watcher: Watcher<'_>,
) -> Result<Option<Trace>, SearchError> {
    let case = Case::of(trace, !trace.body.history.is_empty());
    let (_, smallest) = Reducer::new(case, game, fails, watcher)?.smallest(trace.ticks().end)?;
    Ok(smallest.map(|(inputs, _)| inputs))
}

/// `find` gives the whole verdict on a trace, and `judge` the game and the way to try a fault's candidates.
fn shrink_by<'a>(
    trace: &Trace,
    watcher: Watcher<'_>,
    find: impl Fn(&Trace, Watcher<'_>) -> Result<Verdict, SearchError>,
    judge: impl FnOnce(&Desync) -> Result<(&'a dyn GameSource, Judge<'a>), SearchError>,
) -> Result<Shrunk, SearchError> {
    let verdict = find(trace, watcher)?;
    let fault = verdict.desync().ok_or(SearchError::NothingFails)?;
    let before = Size::of(trace);
    let finished = |mut small: Trace, extent| {
        if fault.by_chance {
            let last = small.ticks().end - 1;
            mark_desync(&mut small, last);
        }
        let verdict = Verdict { check: Check::Shrink, ..find(&small, UNWATCHED)? };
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
        let (game, judge) = judge(fault)?;
        let search = Search::new(game, judge, fault);
        let fails = |candidate: &Trace| search.fails(candidate);
        let case = Case::of(trace, fault.sides[1] == RunKind::Rollbacks);
        let (extent, smallest) = Reducer::new(case, game, &fails, watcher)?.smallest(fault.shown_by())?;
        if let Some((inputs, shown)) = smallest
            && let Some(shrunk) = finished(search.record(&inputs, shown)?, extent)?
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
