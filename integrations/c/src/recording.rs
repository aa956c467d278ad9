//! A recording in progress: the game's calls, as those of the Rust recorder.

use std::collections::HashMap;
use std::ffi::c_int;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use netinput_formats::input::Word;
use netinput_formats::{PlayerId, Tick, limits};
use netinput_recorder::bridge::packed::PackedLayout;
use netinput_recorder::{RecordError, Recorder, Recording, Status};

use crate::abi::Buffer;
use crate::finality::Finality;
use crate::game::ForeignGame;
use crate::memory::Memory;

pub struct Session {
    game: ForeignGame,
    recorder: Recorder<Word>,
    layout: Arc<dyn PackedLayout>,
    finality: Finality,
    /// For the address of each save, the tick that runs next once it is loaded.
    slots: HashMap<usize, Tick>,
    /// Room for the state of a game that gives it by saving.
    room: Buffer,
    /// The wrong call that ended the recording.
    fault: Option<String>,
}

impl Session {
    pub fn start(game: ForeignGame, path: &Path, setup: Memory<'_>, local_player: c_int) -> Result<Self> {
        let settings = game.settings();
        let mut recording = Recording::new(&game.name, game.tick_rate.per_second()).build(&game.build);
        if local_player != -1 {
            let player = usize::try_from(local_player).ok();
            recording = recording.local_player(player.context("`local_player` is below -1")?);
        }
        if let Some(checksum) = game.own_checksum() {
            recording = recording.start_checksum(checksum);
        }
        if settings.black_box_seconds > 0 {
            recording = recording.black_box(Duration::from_secs(settings.black_box_seconds.into()));
        }
        if settings.replace_existing {
            recording = recording.replace_existing();
        }
        if settings.without_probes {
            recording = recording.without_probes();
        }
        let most = limits::ROLLBACK;
        ensure!(settings.max_rollback <= most, "`max_rollback` is over the limit of {most}");
        let setup = game.setup.to_value(setup);
        let recorder = match recording.create_untyped(game.schema.clone(), setup, game.state_value()?, path) {
            Err(RecordError::Exists(_)) => {
                bail!("{} already exists: choose another name, or set `replace_existing`", path.display())
            }
            created => created?,
        };
        Ok(Self {
            recorder,
            layout: game.layout.clone(),
            finality: Finality::new(settings.max_rollback),
            slots: HashMap::new(),
            room: Buffer::default(),
            fault: None,
            game,
        })
    }

    /// Makes a call that the trace cannot do without. If it is wrong, the recording ends with the
    /// ticks that were final before it.
    #[inline]
    pub fn essential(&mut self, call: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.check()?;
        if let Err(error) = call(self) {
            self.fault =
                Some(format!("the recording stopped at tick {}: {error:#}", self.recorder.next_tick()));
            self.confirm_all_final();
            self.recorder.abandon("a call was wrong");
        }
        self.check()
    }

    #[inline]
    pub fn advanced(&mut self, inputs: Memory<'_>, absent: u64) -> Result<()> {
        let Self { game, recorder, .. } = self;
        let size = inputs.whole().len();
        let each = game.input.size;
        ensure!(
            size.is_multiple_of(each) && (1..=PlayerId::COUNT).contains(&(size / each)),
            "{size} bytes are not the inputs of 1 to {} players, of {each} bytes each",
            PlayerId::COUNT
        );
        let checksum = game.own_checksum();
        let state = game.state(&mut self.room)?;
        recorder.advanced_words(inputs.items(each).enumerate().map(|(player, input)| {
            (
                game.input.words(input),
                if absent >> player & 1 == 0 { Status::Confirmed } else { Status::Absent },
            )
        }));
        recorder.packed_state(&self.layout, |packed| game.layout.pack(state, packed));
        if let Some(checksum) = checksum {
            recorder.checksum(checksum);
        }
        self.finality.advanced(recorder.next_tick());
        if let Some(tick) = self.finality.writable() {
            recorder.confirmed(tick);
        }
        Ok(())
    }

    pub fn saved(&mut self, slot: usize) -> Result<()> {
        ensure!(slot != 0, "the slot of a save is NULL");
        let next_tick = self.recorder.next_tick();
        // A game that allocates each save may never use an address again.
        if self.slots.len() >= self.slots.capacity() {
            self.slots.retain(|_, saved| *saved + u64::from(limits::ROLLBACK) >= next_tick);
        }
        self.slots.insert(slot, next_tick);
        self.finality.saved();
        self.recorder.saved();
        Ok(())
    }

    pub fn loaded(&mut self, slot: usize) -> Result<()> {
        let next_tick =
            *self.slots.get(&slot).context("a slot was loaded that netinput_saved was not given")?;
        ensure!(next_tick <= self.recorder.next_tick(), "a load went forward, to tick {next_tick}");
        self.finality.loaded(next_tick);
        self.recorder.loaded(next_tick);
        Ok(())
    }

    /// A tick below 0 is netcode's way to say that none is confirmed yet.
    pub fn confirmed(&mut self, tick: i64) -> Result<()> {
        let end = Tick(u64::try_from(tick).map_or(0, |tick| tick + 1));
        self.finality.confirmed(end.min(self.recorder.next_tick()));
        self.check()
    }

    pub fn desync(&mut self, tick: i64) -> Result<()> {
        let ran = u64::try_from(tick).map(Tick).ok().filter(|&tick| tick < self.recorder.next_tick());
        let tick = ran.with_context(|| format!("the desync is at tick {tick}, which has not run"))?;
        self.finality.compared(tick);
        self.recorder.desync(tick);
        self.check()
    }

    pub fn note(&mut self, text: &str) -> Result<()> {
        self.recorder.mark(text);
        self.check()
    }

    pub fn finish(mut self) -> Result<()> {
        let ran = self.recorder.next_tick();
        if ran > Tick(0) && self.finality.last().is_none() {
            self.fault.get_or_insert(format!("the trace is empty: a load could still undo all {ran} ticks"));
        }
        self.confirm_all_final();
        let finished = self.recorder.finish();
        match self.fault {
            Some(fault) => bail!(fault),
            None => Ok(finished?),
        }
    }

    fn confirm_all_final(&mut self) {
        if let Some(tick) = self.finality.last() {
            self.recorder.confirmed(tick);
        }
    }

    /// Fails if anything has gone wrong, here or on the writer's thread.
    #[inline]
    fn check(&self) -> Result<()> {
        match (&self.fault, self.recorder.error()) {
            (Some(fault), _) => bail!("{fault}"),
            (None, Some(error)) => bail!("{error}"),
            (None, None) => Ok(()),
        }
    }
}
