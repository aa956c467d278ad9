//! What a recording is told before its first tick.

use std::path::Path;
use std::time::Duration;

use netinput_formats::input::{Schema, Word};
use netinput_formats::output::{Existing, WriteError};
use netinput_formats::trace::{Header, Resume, TraceFile, TraceWriter};
use netinput_formats::{PlayerId, Tick, TickRate, Value, limits};
use serde::{Deserialize, Serialize};

use super::black_box::BlackBox;
use super::chunker::CallChunker;
use super::probe_box::ProbeBox;
use super::{RecordError, Recorder};
use crate::bridge::{InputLayout, InputRules, InputType, own_checksum, replayable_value, state_value};
use crate::ledger::{Ledger, Rollbacks};

/// The settings of a recording. [`Recording::create`] starts it, and reports any that are wrong.
#[derive(Clone, Debug)]
#[must_use]
pub struct Recording {
    header: Header,
    rules: InputRules,
    existing: Existing,
    own_checksums: bool,
    black_box: Duration,
    keeps_probes: bool,
    state_interval: Option<u64>,
    error: Option<RecordError>,
}

impl Recording {
    /// A recording of the game with this name, which runs this many ticks a second, such as
    /// `60` or `59.94`.
    pub fn new(game: &str, tick_rate: impl Into<f64>) -> Self {
        let recording = Self {
            header: Header::new(game, TickRate::default(), Schema::default()),
            rules: InputRules::new(),
            existing: Existing::Refuse,
            own_checksums: false,
            black_box: Duration::from_secs(5),
            keeps_probes: true,
            state_interval: None,
            error: None,
        };
        let rate = TickRate::from_per_second(tick_rate.into()).map_err(RecordError::range);
        recording.set(rate, |to, rate| to.tick_rate = rate)
    }

    /// The game's version or commit, which reports show.
    pub fn build(mut self, build: &str) -> Self {
        self.header.game.build = build.into();
        self
    }

    /// The player on this machine.
    pub fn local_player(self, player: usize) -> Self {
        let player = PlayerId::new(player).map_err(RecordError::range);
        self.set(player, |to, player| to.local_player = Some(player))
    }

    /// Names for packed buttons, and bounds.
    pub fn input_rules(self, rules: InputRules) -> Self {
        Self { rules, ..self }
    }

    /// What the match starts from, such as its seed and its map. A replay starts the game with it,
    /// so it is refused unless its type reads it back unchanged.
    pub fn setup<'de>(self, setup: &(impl Serialize + Deserialize<'de>)) -> Self {
        let setup = replayable_value(setup).map_err(RecordError::value("the set-up"));
        self.set(setup, |to, setup| to.start.setup = setup)
    }

    /// The state before the first tick, which tells a desync that was there from the start.
    pub fn start_state(self, state: &impl Serialize) -> Self {
        let state =
            state_value(state, self.header.game.state_rules).map_err(RecordError::value("the first state"));
        self.set(state, |to, state| to.start.state = Some(state))
    }

    /// The game's own checksum before the first tick.
    pub fn start_checksum(mut self, checksum: impl Into<u128>) -> Self {
        self.header.start.checksum = Some(own_checksum(checksum.into()));
        self.own_checksums()
    }

    /// Starts in the middle of a match: the next tick to run, who is in, and the whole state, which
    /// is refused unless its type reads it back unchanged.
    pub fn late_join<'de>(
        self,
        next_tick: Tick,
        players: impl IntoIterator<Item = usize>,
        state: &(impl Serialize + Deserialize<'de>),
    ) -> Self {
        let resume = || {
            if next_tick.0 > limits::FIRST_TICK {
                return Err(RecordError::range(format!("the first tick is above {}", limits::FIRST_TICK)));
            }
            let players = players.into_iter().map(PlayerId::new).collect::<Result<_, _>>();
            let game = replayable_value(state).map_err(RecordError::value("the first state"))?;
            Ok(Resume { game, players: players.map_err(RecordError::range)?, inputs: Vec::new() })
        };
        self.start_state(state).set(resume(), |to, resume| {
            to.start.first_tick = next_tick;
            to.start.resume = Some(resume);
        })
    }

    /// Works no checksum out from the states. A game that gives its own from its first ticks need
    /// not say so; one that gives them only now and then must.
    pub fn own_checksums(self) -> Self {
        Self { own_checksums: true, ..self }
    }

    /// How far back the states and probes go that [`Recorder::desync`] writes. The default is five seconds.
    pub fn black_box(self, length: Duration) -> Self {
        Self { black_box: length, ..self }
    }

    /// Keeps no [probes](crate::probe) in the black box, so that they cost nothing while the game is played.
    pub fn without_probes(self) -> Self {
        Self { keeps_probes: false, ..self }
    }

    /// How often a state is written when nothing is wrong. The default is once a minute, and less
    /// often for a large state. With 0, none is.
    pub fn state_every(self, ticks: u64) -> Self {
        Self { state_interval: Some(ticks), ..self }
    }

    /// Replaces the file if it is there. Without this, that is an error.
    pub fn replace_existing(self) -> Self {
        Self { existing: Existing::Replace, ..self }
    }

    /// Checks the input type, and creates the file and any folders that it needs.
    pub fn create<I: InputType>(mut self, path: impl AsRef<Path>) -> Result<Recorder<I>, RecordError> {
        self.header.input = self.rules.schema::<I>()?;
        self.start(InputLayout::of::<I>()?, path.as_ref())
    }

    /// As [`create`](Self::create), for a game in another language, which gives its input's fields,
    /// its set-up and its first state as plain data.
    #[doc(hidden)]
    pub fn create_untyped(
        mut self,
        input: Schema,
        setup: Value,
        state: Value,
        path: &Path,
    ) -> Result<Recorder<Word>, RecordError> {
        let layout = InputLayout::of_words(input.fields());
        self.header.input = input;
        self.header.start.setup = setup;
        self.header.start.state = Some(state);
        self.start(layout, path)
    }

    fn start<I>(self, layout: InputLayout, path: &Path) -> Result<Recorder<I>, RecordError> {
        self.error.map_or(Ok(()), Err)?;
        let header = self.header;
        let refused = |cause| WriteError::Io { path: path.into(), cause };
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(refused)?;
        let file = TraceFile::create(path, header.clone(), self.existing)?;
        let mut ledger = Ledger::new(&header, Rollbacks::Unknown);
        if self.own_checksums {
            ledger.expect_own_checksums()?;
        }
        let writer = TraceWriter::start(file, CallChunker::new(ledger)).map_err(refused)?;
        let probed_ticks =
            if self.keeps_probes { header.tick_rate.tick_at(self.black_box.into()).0 } else { 0 };
        Ok(Recorder::new(
            &header,
            layout,
            writer,
            BlackBox::new(header.tick_rate, self.black_box, self.state_interval),
            ProbeBox::new(header.start.first_tick, probed_ticks),
        ))
    }

    fn set<T>(mut self, value: Result<T, RecordError>, set: impl FnOnce(&mut Header, T)) -> Self {
        match value {
            Ok(value) => set(&mut self.header, value),
            Err(error) => drop(self.error.get_or_insert(error)),
        }
        self
    }
}
