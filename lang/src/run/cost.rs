//! What a running game costs, for a host that bounds a game which it does not trust.

use super::sandbox::Sandbox;
use super::words::Words;
use super::world::World;
use crate::limits;
use crate::model::memory::Keeper;
use crate::model::{GameSize, NODE_BYTES, memory};
use crate::syntax::ast::Keyword;

impl GameSize {
    /// About the bytes that a world of this game takes as a state with its paths.
    pub fn state_bytes(&self, world: &World) -> u64 {
        let game = &world.program.0.game;
        let records = game.types.records.iter().zip(&self.record_bytes);
        let singletons = records.filter(|(record, _)| record.keyword == Keyword::Singleton);
        let tables = world.live.tables.iter().map(|table| {
            let components = table.set.iter().map(|&component| self.record_bytes[game.components[component]]);
            u64::from(table.count) * (NODE_BYTES + components.sum::<u64>())
        });
        let objects = world.live.sandbox.host().heap.pool(Keeper::Match).values as u64 * self.leaf_bytes;
        singletons.map(|(_, bytes)| bytes).sum::<u64>() + tables.sum::<u64>() + objects
    }
}

impl World {
    /// Stops the game if its entities, its collections, or the account of a tick system by system, outgrow this.
    pub fn limit_bytes(&mut self, bytes: u64) {
        self.live.sandbox.most_bytes = bytes;
        self.live.sandbox.host_mut().heap.most_bytes = Some(bytes);
    }

    /// About how many bytes of memory it has taken.
    #[inline]
    pub fn bytes(&self) -> u64 {
        let host = self.live.sandbox.host();
        let queued = host.payloads.capacity() + size_of::<super::host::Queued>() * host.queue.capacity();
        let local: usize =
            self.live.machines.values().map(|it| it.singletons.len() + 4 * it.pool.values).sum();
        u64::from(self.live.sandbox.top)
            + (queued + size_of_val(&*host.entities.slots) + host.heap.bytes() + local) as u64
    }

    /// The operations of the last tick, `Sample`, `Sanitize` or drawing. Asked again, it gives 0.
    #[inline]
    pub fn take_operations(&mut self) -> u64 {
        let (bytes, host) = self.live.sandbox.parts();
        let left = i64::from_le_bytes(bytes.span(memory::BUDGET, 8).as_chunks().0[0]);
        Sandbox::refuel(bytes);
        limits::OPERATIONS.abs_diff(left.max(0)) + std::mem::take(&mut host.heap.upkeep) as u64
    }
}
