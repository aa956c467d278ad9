//! Inventing play, to find a desync, a crash or a NaN in the corners that nobody has played.
//!
//! [`explore`] keeps the states that are new in some way, and plays short random stretches on from the
//! rarest of them. Each stretch is run again under rollback, and in a second build if there is one.
//! What looks wrong there is only a suspicion. It becomes a [`Finding`] once fresh copies of the game
//! show it on a whole trace, which is then shrunk.

mod archive;
mod cells;
mod confirm;
mod crash;
mod fields;
mod fresh;
mod habit;
mod hashing;
mod instance;
mod inventor;
mod leaves;
mod moves;
mod nan;
mod outcome;
mod round;
mod saves;
mod search;
mod session;
mod settings;
mod suite;
mod tree;
mod values;
mod worker;

use netinput_formats::trace::Header;
use netinput_runner::progress::Watcher;
pub use outcome::{Counts, Exploration, ExploreError, Fault, Finding};
use search::{Search, header_for};
use session::Session;
pub use settings::{Settings, Start, new_match};

use crate::desync::SearchError;

/// How many states are kept in all, and the fewest for one set-up.
const MOST_STATES: usize = 250_000;
const FEWEST_STATES: usize = 2000;
/// Where the starts have several set-ups, each gets this many stretches in turn, and then twice as many.
const FIRST_TURN: u64 = 1024;
/// The most traces in a suite, unless there are more set-ups.
const SUITE_TRACES: usize = 32;

/// Invents play from some traces, until it finds a fault or the settings or the watcher stop it.
///
/// # Errors
///
/// If the game cannot start or play a trace's first tick, or if the search could not have found a
/// fault: there is nothing to play, the match never changes, or only a trace's copy of the game is at hand.
pub fn explore(
    starts: &[Start],
    settings: &Settings,
    watcher: Watcher<'_>,
) -> Result<Exploration, ExploreError> {
    if starts.is_empty() || starts.iter().any(|start| start.trace.ticks().is_empty()) {
        return Err(SearchError::NoTicks.into());
    }
    if let Some(start) = starts.iter().find(|start| start.game.is_fallback()) {
        return Err(SearchError::OnlyTheCopy(start.game.identity().name.clone()).into());
    }
    let mut session = Session::new(starts, settings, watcher);
    let mut set_ups = by_set_up(starts);
    // With more set-ups than there is time for, each seed gets to other ones.
    session.rng.shuffle(&mut set_ups);
    let mut searches = Vec::new();
    let finding = take_turns(&mut session, &set_ups, &mut searches)?;
    let time = if finding.is_some() { session.time_of_suspicion } else { session.elapsed() };
    searches.iter_mut().for_each(Search::rest);
    if finding.is_none() {
        if session.invented == 0 {
            return Err(ExploreError::NothingChecked);
        }
        if !session.saw_change && starts.iter().any(|start| start.game.sandbox().is_none()) {
            return Err(SearchError::NeverChanges.into());
        }
        if searches.len() < set_ups.len() || !searches.iter().all(Search::has_played_all_given) {
            session.note("the search stopped before it had played every given trace to its end.");
        }
        session.note_doubts();
    } else if session.was_shrinking_stopped() {
        session.note("shrinking was stopped early, so a smaller trace may show the same fault.");
    }
    let each = SUITE_TRACES.div_ceil(searches.len().max(1));
    let suite = searches.iter().filter(|_| settings.suite).flat_map(|search| search.suite(each)).collect();
    let was_interrupted = session.was_interrupted();
    Ok(Exploration { finding, counts: session.counts, time, was_interrupted, notes: session.notes, suite })
}

/// The starts' numbers, in groups that begin the same match.
fn by_set_up(starts: &[Start]) -> Vec<Vec<usize>> {
    let mut groups: Vec<(Header, Vec<usize>)> = Vec::new();
    for (index, header) in starts.iter().map(header_for).enumerate() {
        match groups.iter_mut().find(|group| group.0 == header) {
            Some(group) => group.1.push(index),
            None => groups.push((header, vec![index])),
        }
    }
    groups.into_iter().map(|group| group.1).collect()
}

/// Runs a search for each set-up. Only one has copies of the game running at a time.
fn take_turns<'a>(
    session: &mut Session<'a>,
    set_ups: &[Vec<usize>],
    searches: &mut Vec<Search<'a>>,
) -> Result<Option<Finding>, ExploreError> {
    let most_states = (MOST_STATES / set_ups.len()).max(FEWEST_STATES);
    let mut stretches = if set_ups.len() == 1 { u64::MAX } else { FIRST_TURN };
    loop {
        for (place, members) in set_ups.iter().enumerate() {
            if session.is_over() {
                return Ok(None);
            }
            if place == searches.len() {
                searches.push(Search::new(session, members, most_states)?);
            }
            let search = &mut searches[place];
            if let Some((fault, trace)) = search.run(session, stretches)? {
                return Ok(Some(Finding { fault, trace, start: search.start }));
            }
            search.rest();
        }
        stretches = stretches.saturating_mul(2);
    }
}
