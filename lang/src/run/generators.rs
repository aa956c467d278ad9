//! The first state of each `Random` that a game leaves to netinput.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::entities::Id;
use super::words::Words;
use crate::model::{Record, memory};

/// A state that is never 0, from the match's seed, the tick, an entity and a place in its state.
pub(super) fn first_state(memory: &[u8], entity: Id, name: &str, offset: usize) -> [u32; 2] {
    let words = [
        memory.word(memory::SEED),
        memory.word(memory::TICK),
        entity.index,
        entity.generation,
        offset as u32,
    ];
    let state =
        xxh3_64_with_seed(words.map(u32::to_le_bytes).as_flattened(), xxh3_64_with_seed(name.as_bytes(), 0))
            .max(1);
    [state as u32, (state >> 32) as u32]
}

/// Seeds those generators of the record at `address` whose state is 0. A singleton's entity is null.
pub(super) fn seed_record(memory: &mut [u8], record: &Record, address: u32, entity: Id) {
    for &offset in &record.generators {
        let address = address + 4 * offset as u32;
        if memory.span(address, 8) == [0; 8] {
            memory.set_words(address, first_state(memory, entity, &record.name, offset));
        }
    }
}

/// Starts the generator behind calls such as `Random.NextInt()` afresh. `purpose` keeps the match,
/// each player's `Sample` and the drawings apart.
pub(super) fn seed_shared(memory: &mut [u8], purpose: &str, player: u32) {
    memory.set_words(memory::GENERATOR, first_state(memory, Id::default(), purpose, player as usize));
}
