//! One build's run of a trace, with its checksum and its state after every tick.

use netinput_formats::trace::Trace;
use netinput_formats::{Checksum, Tick, Value};
use netinput_runner::Playback;
use netinput_runner::game::{GameError, if_supported};

/// The most ticks that a process is asked for before it is waited for.
const BATCH_TICKS: u64 = 1024;
/// About the most memory that one batch's states take.
const BATCH_BYTES: usize = 8 << 20;

/// What a match showed at one moment. A part is None if it was not asked for, or cannot be given.
#[derive(Clone, Default)]
pub(super) struct Observation {
    pub checksum: Option<Checksum>,
    pub state: Option<Value>,
}

/// The parts of an observation to ask for.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub checksum: bool,
    pub state: bool,
    /// Whether the checksum is to stand for the state. The run stops as unsupported once it does not.
    pub whole_hash: bool,
}

impl Observation {
    /// Asks a match as it stands, and waits for the answer.
    pub fn of(playback: &mut Playback<&Trace>, wanted: Wanted) -> Result<Self, GameError> {
        let running = playback.running();
        Ok(Self {
            checksum: if wanted.checksum { if_supported(running.checksum())? } else { None },
            state: if wanted.state { if_supported(running.game().state())? } else { None },
        })
    }

    /// The parts that it has.
    pub fn parts(&self) -> Wanted {
        Wanted { checksum: self.checksum.is_some(), state: self.state.is_some(), whole_hash: false }
    }
}

/// Gives the observations of a trace's ticks in batches, so that a distant process is seldom waited for.
/// The batches start small, since two builds often part at once.
pub(super) struct ObservedRun<'a> {
    playback: Playback<&'a Trace>,
    wanted: Wanted,
    end: Tick,
    /// The first tick that is a batch of its own, as all the later ones are.
    singly_from: Tick,
    batch_ticks: u64,
}

impl<'a> ObservedRun<'a> {
    pub fn new(playback: Playback<&'a Trace>, wanted: Wanted, end: Tick, singly_from: Tick) -> Self {
        Self { playback, wanted, end, singly_from, batch_ticks: 1 }
    }

    fn run_batch(&mut self) -> Result<Vec<Observation>, GameError> {
        let first = self.playback.next_tick();
        let end = (first + self.batch_ticks).min(self.singly_from).clamp(first + 1, self.end);
        let mut checksums = Vec::new();
        let mut states = Vec::new();
        for _ in Tick::each(first..end) {
            self.playback.step()?;
            let game = self.playback.running().game();
            if self.wanted.state {
                game.request_state(&mut states)?;
            }
            if self.wanted.checksum {
                game.checksum(&mut checksums)?;
            }
        }
        let game = self.playback.running().game();
        game.flush(&mut checksums)?;
        game.flush_states(&mut states)?;
        if self.wanted.whole_hash && !game.hashes_whole_state()? {
            return Err(GameError::Unsupported("hash its whole state"));
        }
        let count = (end - first) as usize;
        if self.wanted.checksum && checksums.len() != count || self.wanted.state && states.len() != count {
            return Err(GameError::Failed("the game did not answer for each of its ticks".into()));
        }
        let affordable = BATCH_BYTES / states.last().map_or(1, |state| state.memory().max(1));
        self.batch_ticks = (2 * self.batch_ticks).min(affordable as u64).clamp(1, BATCH_TICKS);
        let mut checksums = checksums.into_iter();
        let mut states = states.into_iter();
        Ok((0..count).map(|_| Observation { checksum: checksums.next(), state: states.next() }).collect())
    }
}

impl Iterator for ObservedRun<'_> {
    type Item = Result<Vec<Observation>, GameError>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = (self.playback.next_tick() < self.end).then(|| self.run_batch())?;
        if batch.is_err() {
            self.end = Tick(0);
        }
        Some(batch)
    }
}
