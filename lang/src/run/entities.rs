//! Which entities there are, and where each one's row is.

use super::fault::{Ran, Stop};
use super::words::Words;
use crate::limits;

/// An `Entity`. Null has generation 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id {
    pub index: u32,
    pub generation: u32,
}

impl Id {
    pub const SIZE: u32 = 8;

    pub fn read(bytes: &[u8], address: u32) -> Self {
        Self { index: bytes.word(address), generation: bytes.word(address + 4) }
    }

    pub fn write(self, bytes: &mut [u8], address: u32) {
        bytes.set_words(address, [self.index, self.generation]);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Location {
    pub table: u32,
    pub row: u32,
}

#[derive(Default)]
pub(super) struct Entities {
    /// For each index that has been given out: its entity's generation and row, while it has one.
    pub slots: Vec<Option<(u32, Location)>>,
    /// The ids to give out next, last first, as they are in memory so that they can be hashed.
    pub free: Vec<[u8; Id::SIZE as usize]>,
}

impl Entities {
    /// A new id. Its entity is not there until it is [placed](Entities::place).
    pub fn reserve(&mut self) -> Ran<Id> {
        if let Some(id) = self.free.pop() {
            return Ok(Id::read(&id, 0));
        }
        if self.slots.len() == limits::ENTITIES {
            return Err(Stop::new(format!("spawned more than the limit of {} entities", limits::ENTITIES)));
        }
        self.slots.push(None);
        Ok(Id { index: self.slots.len() as u32 - 1, generation: 1 })
    }

    pub fn place(&mut self, id: Id, location: Location) {
        self.slots[id.index as usize] = Some((id.generation, location));
    }

    pub fn release(&mut self, id: Id) {
        self.slots[id.index as usize] = None;
        self.push_free(Id { generation: id.generation.checked_add(1).unwrap_or(1), ..id });
    }

    pub fn push_free(&mut self, id: Id) {
        let mut bytes = [0; Id::SIZE as usize];
        id.write(&mut bytes, 0);
        self.free.push(bytes);
    }

    pub fn find(&self, id: Id) -> Option<Location> {
        let (generation, location) = (*self.slots.get(id.index as usize)?)?;
        (generation == id.generation).then_some(location)
    }

    /// Every entity, by index.
    pub fn iter(&self) -> impl Iterator<Item = (Id, Location)> {
        let slots = self.slots.iter().zip(0..);
        slots.filter_map(|(slot, index)| {
            slot.map(|(generation, location)| (Id { index, generation }, location))
        })
    }
}
