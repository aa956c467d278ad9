//! Running a game up to one tick, and stopping there for the user's own debugger.

use netinput_formats::Tick;
use netinput_formats::trace::Trace;
use netinput_runner::Match;
use netinput_runner::game::{GameError, GameSource};
use netinput_runner::progress::UNWATCHED;

use super::experiment_runner::ExperimentRunner;
use super::{Desync, RunKind, SearchError};

/// The run that fails. Where no desync was found, it is the run that the recording machine made.
pub fn run_to_debug(trace: &Trace, desync: Option<&Desync>) -> RunKind {
    match desync.map(|desync| desync.sides[1]) {
        None if !trace.body.history.is_empty() => RunKind::Rollbacks,
        None | Some(RunKind::Recorded) => RunKind::Plain,
        Some(run) => run,
    }
}

/// Runs a trace until the next step is the last that runs `tick`, and calls `ready` with the id of
/// the game's process. That step then begins by stopping any debugger that is attached.
pub fn debug(
    trace: &Trace,
    game: &dyn GameSource,
    run: RunKind,
    tick: Tick,
    mut ready: impl FnMut(u32),
) -> Result<(), SearchError> {
    let stop = |running: &mut Match, next| {
        if next == tick {
            running.take_checksums().map(drop)?;
            let game =
                running.game().debuggable().ok_or(GameError::Unsupported("be stopped for a debugger"))?;
            game.break_before_next_step();
            ready(game.process_id());
        }
        Ok(())
    };
    let runner = ExperimentRunner::new(trace, game, UNWATCHED);
    Ok(runner.play_announced(run, tick + 1, stop, |_, _| Ok(()))?.take_checksums().map(drop)?)
}
