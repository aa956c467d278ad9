//! Whether a trace was recorded by another build, or on another platform.

use crate::desync::experiment_runner::ExperimentRunner;
use crate::desync::platforms::{close_floats_note, recorded_on, this_platform};
use crate::desync::{Differences, Explanation};

/// The explanation that the builds differ. A game that does not say which build it is gives none.
pub(super) fn other_build(runner: ExperimentRunner<'_>) -> Option<Explanation> {
    let expected = runner.trace.header.game.build.clone();
    let actual = runner.game.identity().build.clone();
    (!actual.is_empty() && actual != expected && !runner.is_carried())
        .then_some(Explanation::BuildChanged { expected, actual })
}

/// What to say of a trace that was recorded on another platform than this.
pub(super) fn platform_notes(runner: ExperimentRunner<'_>, fields: &Differences) -> Vec<String> {
    let here = this_platform();
    let Some(there) = recorded_on(&runner.trace.header).filter(|there| *there != here) else {
        return Vec::new();
    };
    let platforms = format!("it was recorded on {there}, and this is {here}. Replay it there too.");
    [platforms].into_iter().chain(close_floats_note(fields)).collect()
}
