//! Everything there is to see of one tick.

use netinput_formats::game::SystemRun;
use netinput_formats::trace::Digest;
use netinput_formats::{Tick, Value};
use netinput_runner::game::GameError;

use super::Seeker;

/// One tick of a match: the states on each side of it, and what happened between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    /// The tick.
    pub tick: Tick,
    /// The state before it.
    pub before: Value,
    /// The state after it.
    pub after: Value,
    /// What each system did, if the game can tell.
    pub systems: Option<Vec<SystemRun>>,
    /// How the state after it compares with the trace's checksum.
    pub recorded: Recorded,
}

/// How a replayed state compares with the recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    /// The tick's digest is the recorded one.
    Same,
    /// The tick's digest is not the recorded one.
    Different,
    /// The trace has no checksum for the tick.
    Unchecked,
}

impl Seeker {
    /// Runs one tick system by system, and stays at the position after it.
    pub fn moment(&mut self, tick: Tick) -> Result<Moment, GameError> {
        let before = self.seek(tick)?.game().state()?;
        let systems = match self.running(|playback| playback.step_by_system()) {
            Err(GameError::Unsupported(_)) => None,
            systems => Some(systems?),
        };
        self.saves.keep_if_due(self.playback.running())?;
        let digest = self.trace.body.checksums.get(tick);
        let running = self.seek(tick + 1)?;
        let recorded = match digest {
            Some(digest) if digest == Digest::of(tick, running.checksum()?) => Recorded::Same,
            Some(_) => Recorded::Different,
            None => Recorded::Unchecked,
        };
        Ok(Moment { tick, before, after: running.game().state()?, systems, recorded })
    }
}
