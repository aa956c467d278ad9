//! What the checksums of a match that never loads are, to check a seek against.

use std::sync::Arc;

use netinput_formats::trace::{Checksums, Digest, Trace};
use netinput_formats::{Checksum, Tick};
use netinput_runner::Playback;
use netinput_runner::game::{GameError, SharedGame};

/// Whether a match is where a replay from the start would be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Agreement {
    /// The match agrees, or there is nothing to compare it with.
    Agrees,
    /// The match differs.
    Differs,
    /// The reference run has not run that far yet.
    Pending,
}

/// The recorded checksums, and a second copy of the game for the ticks that they do not settle:
/// those with no checksum, and those that a changed game no longer gives.
pub(super) struct ReferenceRun {
    source: SharedGame,
    trace: Arc<Trace>,
    /// It is started when it is first needed, and only ever steps.
    plain: Option<Playback>,
    replayed: Checksums,
    /// The first tick that it cannot check: the first edited one, or the one that its game stopped on.
    end: Tick,
}

impl ReferenceRun {
    pub fn new(source: SharedGame, trace: Arc<Trace>) -> Self {
        Self { source, trace, plain: None, replayed: Checksums::default(), end: Tick(u64::MAX) }
    }

    /// Gives up the ticks from an edit on. Checking those would cost each edit a whole replay.
    pub fn end_at(&mut self, tick: Tick) {
        self.end = self.end.min(tick);
    }

    /// Judges the checksum after a tick, running at most `ticks` to do so.
    pub fn judge(&mut self, tick: Tick, checksum: Checksum, ticks: u64) -> Agreement {
        let digest = Digest::of(tick, checksum);
        if tick >= self.end || self.trace.body.checksums.get(tick) == Some(digest) {
            return Agreement::Agrees;
        }
        if self.run_towards(tick + 1, ticks).is_err() {
            self.end = self.replayed.last().map_or(Tick(0), |last| last + 1);
            self.plain = None;
        }
        match self.replayed.get(tick) {
            Some(plain) if plain == digest => Agreement::Agrees,
            Some(_) => Agreement::Differs,
            None if tick >= self.end => Agreement::Agrees,
            None => Agreement::Pending,
        }
    }

    fn run_towards(&mut self, position: Tick, ticks: u64) -> Result<(), GameError> {
        let plain = match &mut self.plain {
            Some(plain) => plain,
            none => none.insert(Playback::new(self.source.open_isolated()?, Arc::clone(&self.trace))?),
        };
        plain.checksums_until(position.min(plain.next_tick() + ticks), |_| true, &mut self.replayed)
    }
}
