//! Trying the faults that a game's engine knows of, such as a type that Bevy does not roll back.

use std::ops::{ControlFlow, Range};

use netinput_formats::game::{Suspect, SuspectKind};
use netinput_formats::text::printable;
use netinput_formats::trace::{Checksums, History, Request};
use netinput_formats::{PlayerSet, Tick};
use netinput_runner::game::GameError;

use super::chance::{MOST_PAIRS, is_beyond_chance};
use super::experiment_runner::{ExperimentRunner, Measure, lasting_steps};
use super::{Desync, Explanation, RunKind, SearchError};

/// A variation may only put a desync off, so one that helps for this many more ticks comes first.
const FURTHER_TICKS: u64 = 120;

/// Which of a run's steps have a variation.
#[derive(Clone, Copy)]
pub(super) enum Varied<'a> {
    Never,
    /// Every step of this tick and later ones.
    From(Tick, &'a str),
    /// The steps that a load undoes.
    WhenUndone(&'a str),
}

/// The game's suspects after a run through a tick. Most games have none.
pub(super) fn after(
    runner: ExperimentRunner<'_>,
    run: RunKind,
    tick: Tick,
) -> Result<Vec<Suspect>, SearchError> {
    if runner.is_sandboxed()
        || matches!(runner.start()?.running().game().suspects(), Err(GameError::Unsupported(_)))
    {
        return Ok(Vec::new());
    }
    Ok(runner.play(run, tick + 1, |_, _| Ok(()))?.game().suspects()?)
}

/// Says what a load leaves out, if one of the game's variations ends the desync. It needs the system
/// at which the runs part, and leaves the desync as it is if the game stops meanwhile.
pub(super) fn explain_load(
    runner: ExperimentRunner<'_>,
    desync: &mut Desync,
    notes: &mut Vec<String>,
) -> Result<(), SearchError> {
    if !matches!(desync.explanation, Explanation::LoadIncomplete { .. } | Explanation::LoadReorders { .. }) {
        return Ok(());
    }
    match first_cure(runner, desync, notes) {
        Ok(Some(suspect)) => desync.explanation = Explanation::Suspected(suspect),
        Ok(None) | Err(SearchError::Game(_)) => {}
        Err(error) => return Err(error),
    }
    Ok(())
}

fn first_cure(
    runner: ExperimentRunner<'_>,
    desync: &Desync,
    notes: &mut Vec<String>,
) -> Result<Option<Suspect>, SearchError> {
    let suspects = after(runner, desync.sides[1], desync.shown_by())?;
    // Sorting the entities makes another match, which may just meet another fault later than this one did.
    let for_now =
        suspects.iter().filter(|suspect| suspect.kind != SuspectKind::QueryOrder).map(|suspect| (suspect, 0));
    for (suspect, further) in suspects.iter().map(|suspect| (suspect, FURTHER_TICKS)).chain(for_now) {
        match cures(runner, desync, suspect, further) {
            Ok(true) => return Ok(Some(suspect.clone())),
            // A game may well stop when one of its systems is skipped.
            Ok(false) | Err(SearchError::Game(_)) => {}
            Err(error) => return Err(error),
        }
    }
    let untried = suspects.iter().filter(|suspect| suspect.kind == SuspectKind::Untried);
    notes.extend(untried.map(|suspect| printable(&suspect.finding).into_owned()));
    Ok(None)
}

/// Whether the desync's sides agree with a suspect's variation, in so many runs beside controls
/// that part that it is no chance.
fn cures(
    runner: ExperimentRunner<'_>,
    desync: &Desync,
    suspect: &Suspect,
    further: u64,
) -> Result<bool, SearchError> {
    let varied = match suspect.kind {
        SuspectKind::Unregistered | SuspectKind::QueryOrder => Varied::From(Tick(0), &suspect.variation),
        // Skipping a system also helps if all it does is feed the one that keeps state.
        SuspectKind::SystemState if suspect.system == desync.system => Varied::WhenUndone(&suspect.variation),
        SuspectKind::SystemState | SuspectKind::SystemOrder | SuspectKind::Untried => return Ok(false),
    };
    let end = runner.trace.ticks().end.min(desync.shown_by() + 1 + further);
    let from = desync.last_good.unwrap_or_default();
    let experiment = |run| checksums(runner, run, varied, from..end);
    let control = |run| checksums(runner, run, Varied::Never, from..desync.shown_by() + 1);
    let varied_plain = experiment(RunKind::Plain)?;
    let plain = control(RunKind::Plain)?;
    let mut hits = 0;
    for pairs in 1..=MOST_PAIRS {
        if varied_plain.compare(&experiment(desync.sides[1])?).first_bad.is_some() {
            break;
        }
        hits += u32::from(plain.compare(&control(desync.sides[1])?).first_bad.is_some());
        if is_beyond_chance(pairs, hits) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The checksums of some ticks in a plain run, or in one with rollbacks, by the runner's measure.
pub(super) fn checksums(
    runner: ExperimentRunner<'_>,
    run: RunKind,
    varied: Varied<'_>,
    ticks: Range<Tick>,
) -> Result<Checksums, SearchError> {
    let first = runner.trace.ticks().start;
    let plain = || Tick::each(first..ticks.end).map(|_| Request::Step(PlayerSet::EMPTY)).collect::<History>();
    let history = runner.history_of(run, ticks.end).unwrap_or_else(|| std::borrow::Cow::Owned(plain()));
    let lasting = lasting_steps(&history, first);
    let steps = history.requests(first).filter(|(_, request)| matches!(request, Request::Step(_)));
    let mut steps = steps
        .enumerate()
        .map(|(step, (tick, _))| (tick, lasting.get((tick - first) as usize) == Some(&step)))
        .peekable();
    let variation = |&(tick, lasts): &(Tick, bool)| match varied {
        Varied::From(from, variation) if tick >= from => variation,
        Varied::WhenUndone(variation) if !lasts => variation,
        _ => "",
    };
    let mut playback = runner.start()?;
    let mut current = steps.peek().map_or("", variation);
    playback.running().game().vary(current)?;
    let mut found = Checksums::default();
    let mut told = Ok(());
    playback.run_history(&history, |running, tick| {
        let lasts = steps.next().is_some_and(|(_, lasts)| lasts);
        if lasts && ticks.contains(&tick) {
            let checksum = match runner.measure {
                Measure::Checksums => running.checksum()?,
                Measure::States { .. } => runner.state_hash(&running.game().state()?),
            };
            found.push(tick, checksum);
        }
        let next = steps.peek().map_or(current, variation);
        if std::mem::replace(&mut current, next) != next {
            running.game().vary(next)?;
        }
        told = runner.passing("a varied run", tick, ticks.end);
        let is_done = told.is_err() || lasts && tick + 1 >= ticks.end;
        Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    told.map(|()| found)
}
