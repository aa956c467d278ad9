//! Comparing a plain run's states with those that the recording stored.

use netinput_formats::Tick;
use netinput_formats::trace::Digest;

use super::trial::Trial;
use crate::desync::stored::one_state_a_tick;
use crate::desync::{Desync, Explanation, RunKind, SearchError};

/// What to record when no state of the recording can be compared.
pub const RECORD_STATES: &str = "no state was stored at or after the first bad tick, so no field can be \
    named. Give the recorder the game's state, and tell it when a desync is seen.";

/// The failure, with the fields of the first stored state that can show it. It is unexplained, unless
/// the states agree.
pub(super) fn compare(trial: &Trial<'_>) -> Result<Desync, SearchError> {
    let Trial { runner, failure, .. } = trial;
    let mut desync = failure.desync(Explanation::Unexplained, [RunKind::Recorded, RunKind::Plain]);
    // A trial that stops at the failure is of a game that crashes soon after it.
    let end = if trial.end == failure.tick + 1 { trial.end } else { runner.trace.ticks().end };
    let stored: Vec<_> =
        one_state_a_tick(runner.trace, failure.tick..end).take(4).collect::<Result<_, _>>()?;
    let ticks: Vec<Tick> = stored.iter().map(|state| state.tick).collect();
    let replayed = if ticks.is_empty() { Vec::new() } else { runner.snapshots(RunKind::Plain, &ticks)? };
    for (stored, replayed) in stored.iter().zip(replayed) {
        let Some(state) = replayed.state else { break };
        desync.fields = runner.comparison().differences(&stored.value, &state);
        if !desync.fields.is_empty() {
            return Ok(Desync {
                explanation: Explanation::Unexplained,
                fields_tick: Some(stored.tick),
                ..desync
            });
        }
        let digest = Digest::of(stored.tick, replayed.checksum);
        let differs =
            runner.recorded(stored.tick + 1)?.get(stored.tick).is_some_and(|recorded| recorded != digest);
        if differs && desync.explanation != Explanation::ChecksumAlone {
            desync.explanation = Explanation::ChecksumAlone;
            desync.fields_tick = Some(stored.tick);
        }
    }
    Ok(desync)
}
