//! A game's checked description, and every call into the game's own code.

use std::ffi::c_int;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use netinput_formats::input::Schema;
use netinput_formats::{PlayerId, PlayerSet, Tick, TickRate, Value, limits};

use crate::abi::{self, Buffer};
use crate::boundary::text;
use crate::layout::{Scalars, StateLayout, read_type};
use crate::memory::{Aligned, Memory};

/// Numbers in a set-up, which must fit in a trace's header.
const SETUP_NUMBERS: usize = 1 << 18;

/// A copy of a `netinput_game` and its tables.
pub struct ForeignGame {
    pub name: String,
    pub build: String,
    pub tick_rate: TickRate,
    pub schema: Schema,
    pub input: Scalars,
    pub setup: Scalars,
    pub layout: Arc<StateLayout>,
    /// Its strings and tables may be gone. Its state, context and callbacks are valid.
    raw: abi::Game,
}

// SAFETY: the game's memory and callbacks are used only inside a call from the game, on that call's thread.
unsafe impl Send for ForeignGame {}
// SAFETY: as for `Send`. A recorder takes one call at a time, and the server has one thread that runs the game.
unsafe impl Sync for ForeignGame {}

impl ForeignGame {
    /// Checks a description.
    ///
    /// # Safety
    ///
    /// `game` is null, or is as the header says. Its state, context and callbacks outlive the result.
    pub unsafe fn new(game: *const abi::Game) -> Result<Self> {
        // SAFETY: the caller promises that each pointer is null or valid.
        let raw = *unsafe { game.as_ref() }.context("the game is NULL")?;
        // SAFETY: as above.
        let read_text = |pointer, what| unsafe { text(pointer, what) }.map(String::from);
        // SAFETY: as above.
        let read_type = |pointer, what| unsafe { read_type(pointer, what) };
        let name = read_text(raw.name, "the game's `name`")?;
        let build = if raw.build.is_null() { String::new() } else { read_text(raw.build, "`build`")? };
        let tick_rate = TickRate::from_per_second(raw.tick_rate).context("`tick_rate`")?;
        let input = read_type(raw.input_type, "`input_type`")?.context("`input_type` is NULL")?;
        let input = Scalars::new(&input, "input", limits::FIELDS).context("`input_type`")?;
        let schema = Schema::new(input.fields.clone()).context("`input_type`")?;
        let setup = match read_type(raw.setup_type, "`setup_type`")? {
            Some(setup) => Scalars::new(&setup, "setup", SETUP_NUMBERS).context("`setup_type`")?,
            None => Scalars::default(),
        };
        let state = read_type(raw.state_type, "`state_type`")?;
        ensure!(raw.save.is_some() == raw.load.is_some(), "give both `save` and `load`, or neither");
        ensure!(!raw.state.is_null() || raw.save.is_some(), "give `state`, or `save` and `load`");
        ensure!(
            raw.state.is_null() || state.is_some(),
            "`state` needs a `state_type`, such as NETINPUT_BYTES"
        );
        Ok(Self { name, build, tick_rate, schema, input, setup, layout: StateLayout::new(state).into(), raw })
    }

    /// The description as it was given, for its plain settings.
    pub fn settings(&self) -> &abi::Game {
        &self.raw
    }

    /// The memory of the current state. `room` holds it if it has to be saved.
    #[inline]
    pub fn state<'a>(&'a self, room: &'a mut Buffer) -> Result<Memory<'a>> {
        if !self.raw.state.is_null() {
            return self.live_state();
        }
        self.save(room)?;
        self.layout.check_saved(room.bytes.len())?;
        // SAFETY: `room` is borrowed for as long, and the game has set the bytes that count.
        unsafe { Memory::new(room.bytes.as_ptr().cast(), room.bytes.len(), "the save") }
    }

    /// The current state as a named tree.
    pub fn state_value(&self) -> Result<Value> {
        Ok(self.layout.show(self.state(&mut Buffer::default())?))
    }

    /// The game's own checksum, if it has one.
    #[inline]
    pub fn own_checksum(&self) -> Option<u64> {
        // SAFETY: the callback and its context are valid.
        self.raw.checksum.map(|checksum| unsafe { checksum(self.raw.context) })
    }

    /// Fails unless the game can be started and stepped.
    pub fn check_can_replay(&self) -> Result<()> {
        ensure!(self.raw.start.is_some() && self.raw.step.is_some(), "a replay needs `start` and `step`");
        Ok(())
    }

    pub fn start(&self, setup: &Value, local_player: Option<PlayerId>) -> Result<()> {
        let mut memory = Aligned::zeroed(self.setup.size);
        self.setup.write(&self.setup.words_of(setup).context("the set-up")?, memory.bytes_mut());
        let local_player = local_player.map_or(-1, |player| player.index() as c_int);
        let setup = if self.setup.size == 0 { std::ptr::null_mut() } else { memory.address() };
        if let Some(start) = self.raw.start {
            // SAFETY: the callback and its context are valid, and the set-up is of its type.
            unsafe { start(self.raw.context, setup, local_player) };
        }
        Ok(())
    }

    /// Runs a tick. `inputs` has one for each of the 64 players.
    pub fn step(&self, tick: Tick, inputs: &mut Aligned, present: PlayerSet) {
        let turn = abi::Turn { inputs: inputs.address(), present: present.0, tick: tick.0.cast_signed() };
        if let Some(step) = self.raw.step {
            // SAFETY: the callback and its context are valid, and the turn outlives the call.
            unsafe { step(self.raw.context, &turn) };
        }
    }

    /// Replaces what a buffer holds with a save.
    pub fn save(&self, buffer: &mut Buffer) -> Result<()> {
        buffer.bytes.clear();
        match self.raw.save {
            // SAFETY: the callback and its context are valid, and the buffer outlives the call.
            Some(save) => unsafe { save(self.raw.context, buffer) },
            None => buffer.bytes.extend_from_slice(self.live_state()?.whole()),
        }
        ensure!(!std::mem::take(&mut buffer.is_broken), "`save` made a wrong call of netinput_write");
        Ok(())
    }

    /// Goes back to what [`save`](Self::save) wrote.
    pub fn load(&self, Buffer { bytes, .. }: &Buffer) {
        match self.raw.load {
            Some(load) => {
                let mut saved = Aligned::zeroed(bytes.len());
                let start = saved.address();
                // SAFETY: the copy has that many bytes, and Rust does not read it again. The callback
                // and its context are valid.
                unsafe {
                    start.copy_from_nonoverlapping(bytes.as_ptr().cast(), bytes.len());
                    load(self.raw.context, start, bytes.len());
                }
            }
            // SAFETY: a game with no `load` has a `state`, of which these bytes are a copy.
            None => unsafe { self.raw.state.copy_from_nonoverlapping(bytes.as_ptr().cast(), bytes.len()) },
        }
    }

    #[inline]
    fn live_state(&self) -> Result<Memory<'_>> {
        // SAFETY: the state is of its type, and the game does not run while it is read.
        unsafe { Memory::new(self.raw.state, self.layout.size().unwrap_or(0), "`state`") }
    }
}
