//! What to tell the user when no experiment showed a cause: what was tried, and what to record next.

use super::origin::platform_notes;
use super::recording::RECORD_STATES;
use super::trial::Trial;
use crate::desync::{Desync, Explanation, RunKind};

const RECORD_PROBES: &str = "to find the line, call `probe` in the game's random generator and after each \
    phase of a tick, record both peers, and `diff` their traces.";
const RECORD_HISTORY: &str = "the trace has no rollbacks. If the game rolls back, record its saves, loads \
    and guesses too.";

/// Adds the notes for a desync that only the recording shows.
pub(super) fn advise(trial: &mut Trial<'_>, desync: &Desync) {
    let runner = trial.runner;
    if desync.fields.is_empty() && desync.explanation != Explanation::ChecksumAlone {
        trial.notes.push(RECORD_STATES.into());
    }
    trial.notes.extend(netinput_runner::import::rounding_note(runner.trace));
    if runner.is_sandboxed() {
        return;
    }
    trial.notes.extend(platform_notes(runner, &desync.fields));
    if desync.explanation == Explanation::Unexplained {
        list_tried(trial);
        trial.notes.extend(runner.history.is_empty().then(|| RECORD_HISTORY.into()));
    }
}

/// Adds the list of experiments, and what would show more.
pub(super) fn list_tried(trial: &mut Trial<'_>) {
    let Trial { runner, tried, refused, agreeing_runs, notes, .. } = trial;
    notes.push(format!("{agreeing_runs} runs agreed with each other. Tried: {}.", tried.join(", ")));
    refused.retain(|name| !tried.contains(name));
    if !refused.is_empty() {
        notes.push(format!("not tried, as the game or this machine cannot run it: {}.", refused.join(", ")));
    }
    if tried.contains(&RunKind::AsPlayer(Default::default()).label()) {
        notes.push(
            "a run as another local player shows nothing unless the game asks netinput who that is: \
             `Turn::local_player` in Rust, or `local_player` in the protocol's `start`."
                .into(),
        );
    }
    notes.extend(runner.trace.body.probes.is_empty().then(|| RECORD_PROBES.into()));
}
