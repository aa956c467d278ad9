//! The match as bytes: saved, loaded and hashed.
//!
//! Memory holds one NaN only and no padding, so equal states are equal bytes.

use std::sync::Arc;

use netinput_formats::Checksum;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::entities::{Id, Location};
use super::fault::{Fault, Ran};
use super::heap::Pool;
use super::tables::Roster;
use super::words::Words;
use super::world::{Live, World};
use crate::model::memory::Keeper;
use crate::model::{Blueprint, memory};

/// A saved match. Saving into the same one again reuses its memory, and any world of the same
/// [`Program`](crate::Program) can load it.
#[derive(Clone, Default)]
pub struct Snapshot {
    roster: Option<Arc<Roster>>,
    tick: u32,
    /// The singletons, then each table's rows.
    values: Vec<u8>,
    /// The strings and collections in those, and what they added to memory when they were saved.
    pool: Option<(Arc<Pool>, usize)>,
    seed: u32,
}

impl Snapshot {
    /// About how many bytes it takes.
    pub fn bytes(&self) -> usize {
        let roster = |roster: &Arc<Roster>| {
            roster.ids.len() + size_of_val(&*roster.free) + size_of_val(&*roster.tables)
        };
        size_of::<Self>()
            + self.values.capacity()
            + self.pool.as_ref().map_or(0, |pool| pool.1)
            + self.roster.as_ref().map_or(0, roster)
    }
}

fn singletons<'a>(game: &Blueprint, bytes: &'a [u8]) -> &'a [u8] {
    &bytes[memory::SINGLETONS as usize..game.layout.locals as usize]
}

#[inline]
pub(super) fn chain(hash: u64, part: &[u8]) -> u64 {
    // A seed is slow to apply to a long input, and would make each part wait for the one before.
    if part.is_empty() { hash } else { xxh3_64_with_seed(&xxh3_64(part).to_le_bytes(), hash) }
}

impl World {
    /// A hash of the singletons, every entity's components, generation and row, and the free list.
    /// Nothing local is in it, nor anything of the game's text but its components' names.
    #[inline]
    pub fn checksum(&mut self) -> Checksum {
        let roster = self.roster_hash();
        let bytes = self.live.sandbox.bytes();
        let game = &self.program.0.game;
        let mut start = chain(roster, singletons(game, bytes));
        if game.features.objects {
            start = self.live.sandbox.host().heap.pool(Keeper::Match).hash(start);
        }
        Checksum(self.live.tables.iter().fold(start, |hash, table| chain(hash, table.row_bytes(bytes))))
    }

    /// A hash of which entity is where.
    #[inline]
    pub(super) fn roster_hash(&mut self) -> u64 {
        let Live { sandbox, tables, .. } = &mut self.live;
        let bytes = sandbox.bytes();
        let roster = tables.roster_hash.unwrap_or_else(|| {
            let free = xxh3_64(sandbox.host().entities.free.as_flattened());
            tables.iter().fold(free, |hash, table| chain(hash ^ table.key, table.id_bytes(bytes)))
        });
        tables.roster_hash = Some(roster);
        roster
    }

    /// Copies the match into a snapshot, in place of what that held.
    pub fn save(&mut self, snapshot: &mut Snapshot) {
        let (game, Live { sandbox, tables, .. }) = (&self.program.0.game, &mut self.live);
        let bytes = sandbox.bytes();
        let entities = &sandbox.host().entities;
        if tables.roster.is_none() {
            let mut ids =
                Vec::with_capacity((entities.slots.len() - entities.free.len()) * Id::SIZE as usize);
            tables.iter().for_each(|table| ids.extend_from_slice(table.id_bytes(bytes)));
            let listed = tables.iter().map(|table| (Arc::clone(&table.set), table.count)).collect();
            let free = entities.free.clone();
            let slots = entities.slots.len();
            tables.roster =
                Some(Arc::new(Roster { game: Arc::downgrade(game), tables: listed, ids, free, slots }));
        }
        if !same(&snapshot.roster, &tables.roster) {
            snapshot.roster.clone_from(&tables.roster);
        }
        snapshot.tick = bytes.word(memory::TICK);
        snapshot.seed = bytes.word(memory::SEED);
        let pool = game.features.objects.then(|| sandbox.host().heap.pool(Keeper::Match));
        snapshot.pool = pool.map(|pool| (Arc::clone(pool), pool.bytes()));
        let parts =
            [singletons(game, bytes)].into_iter().chain(tables.iter().map(|table| table.row_bytes(bytes)));
        snapshot.values.clear();
        snapshot.values.reserve_exact(parts.clone().map(<[u8]>::len).sum());
        parts.for_each(|part| snapshot.values.extend_from_slice(part));
    }

    /// Goes back to a saved match. Local singletons stay as they are.
    pub fn load(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        let ours = |roster: &&Arc<Roster>| roster.game.as_ptr() == Arc::as_ptr(&self.program.0.game);
        let roster = snapshot
            .roster
            .as_ref()
            .filter(ours)
            .ok_or_else(|| Fault::new("that state was not saved by this game"))?;
        self.drive(|live, game| {
            if !same(&snapshot.roster, &live.tables.roster) {
                live.arrange(game, roster)?;
            }
            let (bytes, host) = live.sandbox.parts();
            if let Some((pool, _)) = &snapshot.pool {
                host.heap.set_pool(Keeper::Match, Arc::clone(pool));
            }
            bytes.set_word(memory::SEED, snapshot.seed);
            let mut rest = &snapshot.values[..];
            bytes.set_word(memory::TICK, snapshot.tick);
            let rows = live.tables.iter().map(|table| (table.rows, table.count * table.stride));
            for (address, size) in
                [(memory::SINGLETONS, game.layout.locals - memory::SINGLETONS)].into_iter().chain(rows)
            {
                let part = rest.split_off(..size as usize).expect("it was saved");
                bytes.span_mut(address, size).copy_from_slice(part);
            }
            Ok(())
        })
    }
}

fn same(a: &Option<Arc<Roster>>, b: &Option<Arc<Roster>>) -> bool {
    a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr)
}

impl Live {
    /// Puts the entities where a roster has them. Their rows are still to be written.
    fn arrange(&mut self, game: &Blueprint, roster: &Arc<Roster>) -> Ran {
        self.tables.empty(&mut self.sandbox)?;
        let entities = &mut self.sandbox.host_mut().entities;
        entities.free.clone_from(&roster.free);
        entities.slots.clear();
        entities.slots.resize(roster.slots, None);
        let mut rest = &roster.ids[..];
        for &(ref set, count) in &roster.tables {
            let table = self.tables.find(game, &mut self.sandbox, set)?;
            self.tables.resize(&mut self.sandbox, table, count)?;
            let ids = rest.split_off(..(count * Id::SIZE) as usize).expect("it was saved");
            let (bytes, host) = self.sandbox.parts();
            bytes.span_mut(self.tables[table].ids, count * Id::SIZE).copy_from_slice(ids);
            (0..count)
                .for_each(|row| host.entities.place(Id::read(ids, row * Id::SIZE), Location { table, row }));
        }
        self.tables.roster = Some(Arc::clone(roster));
        Ok(())
    }
}
