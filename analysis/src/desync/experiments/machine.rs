//! A match that depends on the machine that it runs on: on whose it is, or on how it is set up.

use netinput_runner::game::Environment;

use super::origin::other_build;
use super::trial::{Found, Trial};
use crate::desync::{Explanation, RunKind};

/// A run as each of the other players.
pub(super) fn local_player(trial: &mut Trial<'_>) -> Found {
    let trace = trial.runner.trace;
    let others = trace.players().iter().filter(|&player| Some(player) != trace.header.local_player);
    let as_player = |player| {
        (RunKind::AsPlayer(player), Explanation::LocalPlayerMatters(trace.header.player_ids.show(player)))
    };
    trial.first_that_fits(others.map(as_player))
}

/// A run in each of some other environments.
pub(super) fn environment(trial: &mut Trial<'_>) -> Found {
    let elsewhere =
        |environment| (RunKind::Elsewhere(environment), Explanation::EnvironmentMatters(environment));
    // A sound game may read its own files, which a new build may have changed. So the folder counts only
    // for one build, and where it is known that the desync began on that very tick.
    let failure = trial.failure;
    let is_pinned = failure.last_good.is_some() || failure.tick == trial.runner.trace.ticks().start;
    let folder_counts = is_pinned && other_build(trial.runner).is_none();
    let others =
        Environment::OTHERS.into_iter().filter(|&other| folder_counts || other != Environment::EmptyFolder);
    let found = trial.first_that_fits(others.map(elsewhere))?;
    // Those runs get new processes even where the controls share one, which may be all that matters.
    let unchanged = RunKind::Elsewhere(Environment::Unchanged);
    match found {
        Some(_) => Ok(trial.vary(unchanged, trial.through_failure(), Explanation::OutlivesMatch)?.or(found)),
        None => Ok(None),
    }
}
