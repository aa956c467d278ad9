//! Where things are in a world's memory. The generated code and the host both go by this.
//!
//! Every value is a run of little-endian 32-bit words. Addresses are in bytes.

use netinput_formats::devices::Control;
use netinput_formats::{PlayerSet, Slot, SlotSet};

use crate::limits;

pub(crate) const PAGE: u32 = 1 << 16;
/// Bytes of memory that a world may have.
pub(crate) const LIMIT: u32 = 1 << 30;

/// The slots that a game has. An `Owner` outside them is no valid owner, and reads the server's input.
pub(crate) const SLOTS: SlotSet =
    SlotSet { players: PlayerSet::first(netinput_formats::limits::DECLARED_PLAYERS), server: true };

/// A word that is always zero: the owner of an entity that has no `Owner`.
pub(crate) const NOBODY: u32 = 0;
/// The operations left to run, in 64 bits.
pub(crate) const BUDGET: u32 = 8;
/// The routine that is running.
pub(crate) const ROUTINE: u32 = 16;
/// The source offset at which the code ran out of budget or depth.
pub(crate) const STOPPED_AT: u32 = 20;
/// `Time`: `dt`, `tick` and `tickRate`.
pub(crate) const TIME: u32 = 24;
pub(crate) const TICK: u32 = TIME + 4;
/// `Session`: `player`.
pub(crate) const SESSION: u32 = 36;
/// For a handler: its entity's table header, row address, index, generation and owner.
pub(crate) const TARGET: u32 = 40;
/// The match's seed.
pub(crate) const SEED: u32 = 60;
/// `Frame.dt`.
pub(crate) const FRAME_SECONDS: u32 = 64;
/// The generator behind calls such as `Random.NextInt()`, in 64 bits.
pub(crate) const GENERATOR: u32 = 68;
/// This machine's devices, a word for each control.
pub(crate) const DEVICES: u32 = 76;
const DEVICES_SIZE: u32 = 4 * Control::COUNT as u32;
/// The words that an action takes.
pub(crate) const STAGING: u32 = DEVICES + DEVICES_SIZE;
/// The most words that fit there.
pub(crate) const STAGING_WORDS: usize = 2 * limits::TYPE_VALUES;
/// The event being handled, or the input being sampled or sanitized.
pub(crate) const SUBJECT: u32 = STAGING + 4 * STAGING_WORDS as u32;
/// What an action gives back. The largest is a map's entry.
pub(crate) const RESULT: u32 = SUBJECT + 4 * limits::TYPE_VALUES as u32;
/// The match's singletons, then the local ones.
pub(crate) const SINGLETONS: u32 = (RESULT + 4 * STAGING_WORDS as u32).next_multiple_of(64);

/// Who keeps a list, map, grid or string. Memory holds only a word for each, its handle: the keeper
/// in the top bits, and below them a number that counts from 1. Handle 0 is whatever is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Keeper {
    /// The code that is running, until it ends.
    Running,
    Match,
    /// The game's literals.
    Source,
    /// One player's local state, as `Sample` sees it and as it is drawn.
    Sampling,
    Drawing,
}

impl Keeper {
    pub const COUNT: usize = 5;
    const SHIFT: u32 = 28;

    pub fn handle(self, index: usize) -> u32 {
        (self as u32) << Self::SHIFT | (index as u32 + 1)
    }

    /// A handle's keeper, as a number, and its index there. Handle 0 is past the end of any list.
    pub fn locate(handle: u32) -> (usize, usize) {
        ((handle >> Self::SHIFT) as usize, ((handle % (1 << Self::SHIFT)) as usize).wrapping_sub(1))
    }
}

/// The bits of a button's word.
pub(crate) const PRESSED: u32 = 1;
pub(crate) const DOWN: u32 = 2;
pub(crate) const UP: u32 = 4;

/// A table's header starts with its number of rows,
pub(crate) const COUNT: u32 = 0;
/// the address of the rows,
pub(crate) const ROWS: u32 = 4;
/// the bytes in a row,
pub(crate) const STRIDE: u32 = 8;
/// and the address of each row's entity index and generation.
pub(crate) const IDS: u32 = 12;
/// The offset of a component that a table lacks.
pub(crate) const ABSENT: u32 = u32::MAX;

/// The addresses that depend on what a game declares.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    /// The end of the match's singletons.
    pub locals: u32,
    /// The input slots: the server's, then each player's, so that a `PlayerID`'s word is an index.
    pub slots: u32,
    /// Bytes in one input. A slot holds this tick's, the last tick's, and then devices.
    pub input_size: u32,
    pub components: u32,
    /// A header with no rows, whose links start each query's list. Tables come after it.
    pub heap: u32,
}

impl Layout {
    pub fn new(locals: u32, slots: u32, input_size: u32, components: u32) -> Self {
        let layout = Self { locals, slots, input_size, components, heap: 0 };
        Self { heap: slots + layout.slot_size() * SLOTS.len() as u32, ..layout }
    }

    pub fn slot_size(&self) -> u32 {
        2 * self.input_size + DEVICES_SIZE
    }

    pub fn slot(&self, slot: Slot) -> u32 {
        self.slots + slot.player().map_or(0, |player| player.index() as u32 + 1) * self.slot_size()
    }

    /// Where a header has a component's offset in a row.
    pub fn offset_of(&self, component: usize) -> u32 {
        IDS + 4 + 4 * component as u32
    }

    /// Where a header has the address of the next table that matches a query, or zero.
    pub fn link_of(&self, query: usize) -> u32 {
        self.offset_of(self.components as usize + query)
    }
}
