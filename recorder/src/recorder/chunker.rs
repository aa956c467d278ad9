//! The recorder's work on the writer's thread: it feeds the game's calls to the ledger, and writes
//! what that has settled.

use std::time::{Duration, Instant};

use netinput_formats::game::ProbeSites;
use netinput_formats::trace::{Body, Chunker, Ending, Marker, TraceFile};
use netinput_formats::{Tick, limits};

use super::error::RecordError;
use super::event::{Calls, Change, Event};
use crate::bridge::Snapshot;
use crate::ledger::{BadCall, Ledger};

/// How often the file grows. With the quarter of a second that the ledger may hold back, and the
/// eighth that the game's thread may, the file is less than a second behind.
const PERIOD: Duration = Duration::from_millis(500);
/// Ticks that make a chunk by themselves, however little time they took.
const FULL: u64 = 1024;
/// The largest state that is written, by [`Snapshot::size`]. Its text must fit in one chunk.
const LARGEST_STATE: usize = limits::CHUNK_BYTES / 64;

pub(super) struct CallChunker {
    ledger: Ledger<Snapshot>,
    /// When the file is next to grow.
    due: Instant,
    sites: ProbeSites,
    /// The memory that the probes in the file take.
    probe_bytes: usize,
}

impl CallChunker {
    pub fn new(ledger: Ledger<Snapshot>) -> Self {
        Self { ledger, due: Instant::now() + PERIOD, sites: ProbeSites::default(), probe_bytes: 0 }
    }

    fn feed(&mut self, event: Event, changes: &[Change]) -> Result<(), BadCall> {
        let ledger = &mut self.ledger;
        match event {
            Event::Command(command) => ledger.command(command.0, command.1),
            Event::Step { seats, present, guessed, .. } => {
                changes.iter().for_each(|&(index, word)| ledger.set_player_word(index as usize, word));
                ledger.set_seats(seats.into());
                ledger.set_players(present);
                ledger.step(guessed)?;
            }
            Event::Checksum(checksum) => ledger.state_checksum(checksum),
            Event::OwnChecksum(checksum) => ledger.own_checksum(checksum)?,
            Event::Save => ledger.save(),
            Event::Load(next) => ledger.load(next)?,
            Event::Confirm(end) => ledger.confirm(end),
            Event::State(state) => ledger.state(state.0, state.1),
            Event::Probes(noted) => ledger.probes(noted.0, noted.1.to_probes(&mut self.sites)),
            Event::Marker(marker) => ledger.mark(*marker),
        }
        Ok(())
    }

    /// Writes what is certain, and says whether there was anything.
    fn write(&mut self, last: bool, file: &mut TraceFile) -> Result<bool, RecordError> {
        self.ledger.settle(last, store_state);
        let mut body = self.ledger.take();
        body.probes.retain(|kept| {
            self.probe_bytes += kept.memory();
            self.probe_bytes <= limits::PROBE_BYTES
        });
        let has_news = body != Body::starting_at(body.ticks.end);
        if has_news {
            file.append(body)?;
        }
        Ok(has_news)
    }

    /// Keeps the ticks before a wrong call.
    fn stop(&mut self, call: BadCall, file: &mut TraceFile) -> Result<Duration, RecordError> {
        self.write(true, file)?;
        file.sync()?;
        Err(call.into())
    }
}

impl Chunker for CallChunker {
    type Batch = Calls;
    type Error = RecordError;

    fn take(
        &mut self,
        calls: &mut Calls,
        ending: Option<Ending>,
        file: &mut TraceFile,
    ) -> Result<Duration, RecordError> {
        for (event, changes) in calls.drain() {
            if let Err(call) = self.feed(event, changes) {
                return self.stop(call, file);
            } else if self.ledger.ticks_ready() >= FULL {
                self.write(false, file)?;
            }
        }
        if let (Some(Ending::Finished), Err(call)) = (ending, self.ledger.check_confirmed()) {
            return self.stop(call, file);
        } else if ending.is_some() {
            self.write(true, file)?;
        } else if Instant::now() >= self.due || self.ledger.is_urgent() {
            self.due = Instant::now() + PERIOD;
            if self.write(false, file)? {
                file.sync()?;
            }
        }
        Ok(self.due.saturating_duration_since(Instant::now()))
    }
}

fn store_state(tick: Tick, snapshot: Snapshot, body: &mut Body) {
    let value = match snapshot.size() {
        ..=LARGEST_STATE => snapshot.to_value().map_err(|error| error.to_string()),
        _ => Err("it is too large".into()),
    };
    if let Err(why) = value.and_then(|value| body.states.push(tick, value).map_err(|error| error.fault)) {
        body.markers.push(Marker { tick, note: format!("no state is stored: {why}") });
    }
}
