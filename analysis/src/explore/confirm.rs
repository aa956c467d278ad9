//! From a suspicion to a finding: showing the fault in fresh runs of a whole trace, and shrinking that.

use std::collections::BTreeSet;

use netinput_formats::trace::{Checksums, Marker, Trace};
use netinput_formats::{PlayerSet, Tick};
use netinput_recorder::ledger::DESYNC_NOTE;
use netinput_runner::Playback;
use netinput_runner::game::{GameError, GameSource};
use netinput_runner::progress::{UNWATCHED, Watcher};

use super::crash::{Crash, Pace, rolling_back};
use super::fresh::Fresh;
use super::nan;
use super::outcome::Fault;
use crate::desync::{self, Build, Builds, DEFAULT_DISTANCE, SearchError, Shrunk, Verdict};
use crate::edit::cut;

/// How many simulated links a trace is played over, for the faults that take a wrong guess.
const LINKS: u32 = 4;

/// A fault with its shrunk trace, if fresh runs show one.
pub(super) type Confirmed = Result<Option<(Fault, Trace)>, SearchError>;

/// Runs traces that have no checksums, each time in a fresh copy of the game.
pub(super) struct Examiner<'a> {
    pub game: Fresh<'a>,
    pub second: Option<Fresh<'a>>,
    /// Follows the runs that look for a fault.
    pub searching: Watcher<'a>,
    /// Follows shrinking. If it cancels, the best trace so far is kept.
    pub shrinking: Watcher<'a>,
}

impl Examiner<'_> {
    /// A crash in either build, with the trace's rollbacks if it has any.
    pub fn crash(&self, trace: &Trace) -> Confirmed {
        let builds = [(Build::First, Some(&self.game)), (Build::Second, self.second.as_ref())];
        for (build, game) in builds.into_iter().filter_map(|(build, game)| Some((build, game?))) {
            let Some(crash) = Crash::of(trace, game, Pace::Quick)? else { continue };
            let is_the_same = |trace: &Trace| {
                let again = Crash::of(trace, game, Pace::Quick)?;
                Ok(again.filter(|again| again.is_like(&crash)).map(|again| again.tick))
            };
            for candidate in [&self.shrunk(trace, &is_the_same)?, trace] {
                if let Some(found) = recorded_crash(candidate, game, build)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// A crash that takes a rollback.
    pub fn crash_under_rollback(&self, trace: &Trace) -> Confirmed {
        for distance in [1, DEFAULT_DISTANCE as usize] {
            let mut trace = trace.clone();
            trace.body.history = rolling_back(&trace, distance);
            if let Some(found) = unless_game_fails(self.crash(&trace))? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// One of the `blamed` fields turning NaN.
    pub fn nan(&self, trace: &Trace, blamed: &BTreeSet<String>) -> Confirmed {
        let first = |trace: &Trace, pace| Ok(nan::first(trace, &self.game, blamed, pace)?);
        if unless_game_fails(first(trace, Pace::Quick))?.is_none() {
            return Ok(None);
        }
        let small = self.shrunk(trace, &|trace| Ok(first(trace, Pace::Quick)?.map(|found| found.0)))?;
        let Some((tick, path)) = unless_game_fails(first(&small, Pace::Careful))? else { return Ok(None) };
        let mut small = recorded(&cut(&small, small.header.start.clone(), tick + 1), &self.game, tick + 1)?;
        small.body.markers.push(Marker { tick, note: format!("{path} turns NaN") });
        Ok(Some((Fault::Nan { tick, path }, small)))
    }

    /// A desync between the two builds.
    pub fn builds_differ(&self, trace: &Trace) -> Confirmed {
        let Some(second) = &self.second else { return Ok(None) };
        let builds = Builds { first: &self.game, second };
        match desync::builds_part(trace, builds, self.searching) {
            Ok(Some(_)) => shrunk_or_whole(desync::shrink_against(trace, builds, self.shrinking), || {
                let whole = recorded(trace, second, trace.ticks().end)?;
                Ok((desync::against(&whole, builds, UNWATCHED)?, whole))
            }),
            Ok(None) | Err(SearchError::BuildStopped(..)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// A desync of any cause within one build. The quickest searches come first.
    pub fn desync(&self, trace: &Trace, distance: u32) -> Confirmed {
        let game = &self.game;
        let watcher = self.searching;
        let searches: [&dyn Fn() -> Result<Option<Trace>, SearchError>; 5] = [
            &|| Ok(desync::synctest(trace, game, distance, watcher)?.reproducer),
            &|| Ok(desync::synctest(trace, game, DEFAULT_DISTANCE, watcher)?.reproducer),
            &|| Ok(desync::sweep(trace, game, LINKS, watcher)?.reproducer),
            &|| self.as_second_match(trace),
            &|| self.as_reported(trace),
        ];
        for search in searches {
            let Some(failing) = unless_game_fails(search())? else { continue };
            let shrunk = desync::shrink(&failing, game, self.shrinking);
            if let Some(found) = shrunk_or_whole(shrunk, || Ok((desync::verify(&failing, game)?, failing)))? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// What a copy records that has played the trace before, if that is not what it recorded then.
    fn as_second_match(&self, trace: &Trace) -> Result<Option<Trace>, SearchError> {
        let end = trace.ticks().end;
        let mut game = self.game.open()?;
        let mut runs = [Checksums::default(), Checksums::default()];
        for checksums in &mut runs {
            let mut playback = Playback::new(game, trace)?;
            playback.checksums_until(end, |_| true, checksums)?;
            game = playback.into_match().into_game();
        }
        let [first, second] = runs;
        let mut failing = trace.clone();
        failing.body.checksums = second;
        Ok((first != failing.body.checksums).then_some(failing))
    }

    /// The trace marked as having had a desync, if it then fails. A replay gives such a trace every experiment.
    fn as_reported(&self, trace: &Trace) -> Result<Option<Trace>, SearchError> {
        let end = trace.ticks().end;
        let mut marked = recorded(trace, &self.game, end)?;
        marked.body.markers.push(Marker { tick: end - 1, note: DESYNC_NOTE.into() });
        let verdict = desync::verify_watched(&marked, &self.game, self.searching)?;
        Ok(verdict.desync().is_some().then_some(marked))
    }

    /// The smallest trace that `fails`. Its players stay, and so does a first tick that is sound, since a
    /// game may well go wrong in another way without them.
    fn shrunk(
        &self,
        trace: &Trace,
        fails: &dyn Fn(&Trace) -> Result<Option<Tick>, SearchError>,
    ) -> Result<Trace, SearchError> {
        let first = trace.ticks().start;
        let opening = |trace: &Trace| -> PlayerSet { trace.players_at(first) };
        let fails_fairly = |candidate: &Trace| {
            if candidate.body.tick_count() < 2 || !(opening(trace) - opening(candidate)).is_empty() {
                return Ok(None);
            }
            let first_tick = cut(candidate, candidate.header.start.clone(), first + 1);
            match fails(candidate)? {
                Some(tick) if tick > first && fails(&first_tick)?.is_none() => Ok(Some(tick)),
                _ => Ok(None),
            }
        };
        Ok(desync::shrink_while(trace, &self.game, &fails_fairly, self.shrinking)?
            .unwrap_or_else(|| trace.clone()))
    }
}

/// A shrunk desync, or the `whole` one if shrinking was stopped before it had anything to keep.
fn shrunk_or_whole(
    shrunk: Result<Shrunk, SearchError>,
    whole: impl FnOnce() -> Result<(Verdict, Trace), SearchError>,
) -> Confirmed {
    let found = shrunk.map(|shrunk| (shrunk.verdict, shrunk.trace)).or_else(|_| whole()).ok();
    let failing = found.filter(|(verdict, _)| verdict.desync().is_some());
    Ok(failing.map(|(verdict, trace)| (Fault::Desync(verdict.into()), trace)))
}

/// A trace on which the game stops, with the checksums of the ticks before that, if a replay stops on it too.
fn recorded_crash(trace: &Trace, game: &dyn GameSource, build: Build) -> Confirmed {
    let Some(Crash { tick, message }) = Crash::of(trace, game, Pace::Careful)? else { return Ok(None) };
    let trace = match trace.body.history.is_empty() {
        true if tick == trace.ticks().start => return Err(GameError::Failed(message).into()),
        true => recorded(&cut(trace, trace.header.start.clone(), tick + 1), game, tick),
        false => recorded(trace, game, trace.ticks().end),
    };
    let Some(trace) = unless_game_fails(trace.map(Some))? else { return Ok(None) };
    Ok(match desync::verify_watched(&trace, game, UNWATCHED) {
        Err(SearchError::Game(GameError::Failed(message))) => {
            Some((Fault::Crash { tick, build, message }, trace))
        }
        Ok(verdict) if verdict.desync().is_some() => Some((Fault::Desync(verdict.into()), trace)),
        _ => None,
    })
}

/// The trace as a fresh copy of a game records it, with a checksum for each tick before `end`.
pub(super) fn recorded(trace: &Trace, game: &dyn GameSource, end: Tick) -> Result<Trace, SearchError> {
    let mut whole = trace.clone();
    whole.header.game.build.clone_from(&game.identity().build);
    let mut playback = Playback::new(game.open_isolated()?, trace)?;
    playback.checksums_until(end, |_| true, &mut whole.body.checksums)?;
    Ok(whole)
}

/// A search that the game cannot take part in, or that stops it, has shown nothing.
fn unless_game_fails<T>(searched: Result<Option<T>, SearchError>) -> Result<Option<T>, SearchError> {
    match searched {
        Err(cancelled @ SearchError::Cancelled(_)) => Err(cancelled),
        searched => Ok(searched.unwrap_or(None)),
    }
}
