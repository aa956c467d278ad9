//! Replaying two peers' traces on their game, to find why they part and which of them is at fault.

use netinput_formats::trace::Trace;
use netinput_runner::game::GameSource;
use netinput_runner::progress::Watcher;

use super::agreement::Parting;
use crate::desync::experiment_runner::{ExperimentRunner, Measure};
use crate::desync::experiments::{RECORD_STATES, provoke};
use crate::desync::stored::{HASH_COVERS_IGNORED, ONLY_STATES_DIFFER};
use crate::desync::verify::replay_once;
use crate::desync::{Cause, Desync, Outcome, Peer, SearchError, reported};

/// What replaying two traces showed.
pub(super) enum Replayed {
    Cause(Box<Desync>),
    NoCause {
        /// The peer whom the game does not reproduce, where it does reproduce the other.
        at_fault: Option<Peer>,
        reproduced_any: bool,
    },
}

/// Takes the cause from whichever trace the game fails to reproduce by the tick on which they part.
/// If it reproduces both, the cause is something in which the two machines differed.
pub(super) fn both(
    traces: [&Trace; 2],
    game: &dyn GameSource,
    parting: Parting,
    watcher: Watcher<'_>,
    notes: &mut Vec<String>,
) -> Result<Replayed, SearchError> {
    let peer = |side: usize| {
        let header = &traces[side].header;
        Peer { trace: side, player: header.local_player.map(|player| header.player_ids.show(player)) }
    };
    let mut reproduced = Vec::new();
    let mut departed = Vec::new();
    let mut unexplained = Vec::new();
    for (side, which) in ["first", "second"].into_iter().enumerate() {
        let mut verdict = match replay_once(traces[side], game, watcher) {
            // The traces part whether or not the game can run them.
            Err(SearchError::Game(error)) => {
                unexplained.push(format!("replaying the {which} trace stopped: {error}"));
                continue;
            }
            verdict => verdict?,
        };
        verdict.notes.retain(|note| !is_said_by_diff(note));
        match verdict.outcome {
            Outcome::Desync(own) if own.tick <= parting.tick => {
                if !matches!(own.cause(), Cause::Unknown | Cause::GameChanged) {
                    notes.extend(verdict.notes);
                    // Where plain runs differ from each other, neither peer is more right than the other.
                    let at_fault = (!own.by_chance).then(|| peer(side));
                    return Ok(Replayed::Cause(Desync { traces: [side; 2], at_fault, ..*own }.into()));
                }
                departed.push(side);
                unexplained.push(format!(
                    "this game does not reproduce the {which} trace from tick {} on.",
                    own.tick
                ));
                verdict.notes.retain(|note| !unexplained.contains(note));
                unexplained.extend(verdict.notes);
            }
            _ => reproduced.push(side),
        }
    }
    if reproduced.len() == traces.len() {
        let mut runner = ExperimentRunner::for_hunt(traces[0], game, watcher);
        if parting.in_states {
            let from = parting.last_good.map_or(traces[0].ticks().start, |good| good + 1);
            runner = runner.measuring(Measure::States { from });
        }
        let other = Some(traces[1]).filter(|other| other.ticks().start == traces[0].ticks().start);
        if let Some(found) = provoke(runner, parting.tick, parting.last_good, other, notes)? {
            let needs_peer = reported::desync_tick(traces[0]).is_none_or(|tick| tick < parting.tick);
            return Ok(Replayed::Cause(Desync { needs_peer, ..found }.into()));
        }
    }
    notes.extend(unexplained);
    let at_fault = departed.first().filter(|_| !reproduced.is_empty()).map(|&side| peer(side));
    Ok(Replayed::NoCause { at_fault, reproduced_any: !reproduced.is_empty() })
}

/// Whether a note on one trace is of something that the comparison of both speaks of, where it holds.
fn is_said_by_diff(note: &str) -> bool {
    [RECORD_STATES, ONLY_STATES_DIFFER, HASH_COVERS_IGNORED].contains(&note)
}
