//! Telling whether a match could have failed. One that never changes agrees with any game.

use netinput_formats::Tick;
use netinput_formats::trace::Trace;
use netinput_runner::Match;
use netinput_runner::game::GameError;

use super::SearchError;
use super::experiment_runner::{ExperimentRunner, state_if_shown};

/// Whether any input changes after the first tick, or any command is sent.
pub(super) fn inputs_change(trace: &Trace) -> bool {
    let first = trace.ticks().start;
    let mut last_changes = trace.body.inputs.columns().filter_map(|(_, _, column)| column.last());
    last_changes.any(|change| change.tick > first) || !trace.body.commands.is_empty()
}

/// Whether the game's checksum is ever other than it was at the start.
pub(super) fn checksum_changes(runner: ExperimentRunner<'_>) -> Result<bool, SearchError> {
    ever_changes(runner, Match::checksum)
}

/// Whether the game's state is ever other than it was at the start, outside the ignored parts.
pub(super) fn state_changes(runner: ExperimentRunner<'_>) -> Result<bool, SearchError> {
    ever_changes(runner, |running| Ok(state_if_shown(running)?.map(|state| runner.state_hash(&state))))
}

fn ever_changes<T: PartialEq>(
    runner: ExperimentRunner<'_>,
    read: impl Fn(&mut Match) -> Result<T, GameError>,
) -> Result<bool, SearchError> {
    let ticks = runner.trace.ticks();
    let mut playback = runner.start()?;
    let at_start = read(playback.running())?;
    for tick in Tick::each(ticks.clone()) {
        runner.passing("looking for a change", tick, ticks.end)?;
        playback.step()?;
        if read(playback.running())? != at_start {
            return Ok(true);
        }
    }
    Ok(false)
}
