//! Running a trace to see whether the game stops, and whether it stops in the same way as before.

use std::ops::ControlFlow;

use netinput_formats::trace::{History, Request, Trace};
use netinput_formats::{PlayerSet, Tick};
use netinput_runner::Playback;
use netinput_runner::game::{GameError, GameSource};

/// How many ticks a process runs before it is waited for.
const BATCH: u64 = 1024;

/// A game that panicked, crashed, hung or ran past a limit.
pub(super) struct Crash {
    /// The tick that it was running. Unless the run was careful, a process may have stopped earlier.
    pub tick: Tick,
    pub message: String,
}

/// How closely a run is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    Quick,
    /// A process is waited for on every tick.
    Careful,
}

impl Crash {
    /// Runs a trace in a fresh copy of the game, with its rollbacks if it has any.
    pub fn of(trace: &Trace, game: &dyn GameSource, pace: Pace) -> Result<Option<Self>, GameError> {
        let mut playback = Playback::new(game.open_isolated()?, trace)?;
        let plain: History = Tick::each(trace.ticks()).map(|_| Request::Step(PlayerSet::EMPTY)).collect();
        let history = if trace.body.history.is_empty() { &plain } else { &trace.body.history };
        let mut tick = trace.ticks().start;
        let ran = playback.run_history(history, |running, stepped| {
            running.request_checksum()?;
            if pace == Pace::Careful || stepped.0.is_multiple_of(BATCH) {
                running.take_checksums()?.for_each(drop);
            }
            tick = stepped + 1;
            Ok(ControlFlow::Continue(()))
        });
        match ran.and_then(|()| playback.running().checksum()) {
            Ok(_) => Ok(None),
            Err(GameError::Failed(message)) => {
                Ok(Some(Self { tick: tick.min(trace.ticks().end - 1), message }))
            }
            Err(error) => Err(error),
        }
    }

    /// Whether two say the same, ticks and other numbers aside. A game that replied with its error has
    /// that in the first line. For one that ended, the last line that it printed has its exception.
    pub fn is_like(&self, other: &Self) -> bool {
        let gist = |crash: &Self| {
            let mut lines = crash.message.lines();
            let first =
                lines.next().and_then(|line| line.split(", or on a later one").next()).unwrap_or_default();
            let last = lines.next_back().filter(|_| !first.contains("` failed on "));
            let letters = first.chars().chain(last.unwrap_or_default().chars());
            letters.filter(|letter| letter.is_alphabetic()).collect::<String>()
        };
        gist(self) == gist(other)
    }
}

/// The history of a peer that goes back `distance` ticks after each tick of a trace.
pub(super) fn rolling_back(trace: &Trace, distance: usize) -> History {
    let play = [Request::Save, Request::Step(PlayerSet::EMPTY)];
    let round = |ticks: usize| {
        let back = ticks.min(distance);
        let again = play.clone().into_iter().cycle().take(play.len() * back);
        play.clone().into_iter().chain([Request::Load(back as u32)]).chain(again)
    };
    (1..=trace.body.tick_count() as usize).flat_map(round).collect()
}
