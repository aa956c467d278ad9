//! What a game costs to compile, run and show, for a host that bounds a game which it does not trust.

use super::World;
use super::sandbox::{Sandbox, Words};
use crate::limits;
use crate::model::{Blueprint, Type, Types, memory};
use crate::syntax::ast::Keyword;

/// About what one node of a state takes, besides its path.
pub(super) const NODE_BYTES: u64 = 64;
/// What compiling even an empty body costs, in operations.
const BODY_OPERATIONS: usize = 20;

/// The size of a game that has been checked, and has no machine code yet.
#[derive(Clone, Debug)]
pub struct GameSize {
    /// The operations that it compiles to.
    pub operations: u64,
    /// About the bytes that it takes to name every part of every type that it declares.
    pub declared_bytes: u64,
    /// For each record, about the bytes that one value takes as a state with its paths.
    record_bytes: Vec<u64>,
}

impl GameSize {
    pub(crate) fn of(game: &Blueprint) -> Self {
        let bodies = game.routine_code.iter().chain(&game.function_code);
        let operations = bodies.map(|code| code.size() + BODY_OPERATIONS).sum::<usize>() as u64;
        let member_lengths =
            || game.types.enums.iter().map(|it| it.members.iter().map(|member| member.0.len() as u64 + 16));
        let longest_member: Vec<_> = member_lengths().map(|lengths| lengths.max().unwrap_or(0)).collect();
        let all_members: Vec<_> = member_lengths().map(Iterator::sum).collect();
        let records = |enum_bytes: &[u64]| -> Vec<u64> {
            let records = game.types.records.iter().enumerate();
            records
                .map(|(index, it)| tree_bytes(&game.types, Type::Record(index), it.name.len(), enum_bytes))
                .collect()
        };
        Self {
            operations,
            declared_bytes: records(&all_members).iter().sum(),
            record_bytes: records(&longest_member),
        }
    }

    /// About the bytes that a world of this game takes as a state with its paths.
    pub fn state_bytes(&self, world: &World) -> u64 {
        let game = &world.program.0.game;
        let records = game.types.records.iter().zip(&self.record_bytes);
        let singletons = records.filter(|(record, _)| record.keyword == Keyword::Singleton);
        let tables = world.live.tables.iter().map(|table| {
            let components = table.set.iter().map(|&component| self.record_bytes[game.components[component]]);
            u64::from(table.count) * (NODE_BYTES + components.sum::<u64>())
        });
        singletons.map(|(_, bytes)| bytes).sum::<u64>() + tables.sum::<u64>()
    }
}

fn tree_bytes(types: &Types, ty: Type, path_length: usize, enum_bytes: &[u64]) -> u64 {
    let inside = match (ty, types.parts(ty)) {
        (Type::Enum(index), _) => enum_bytes[index],
        (_, None) => 0,
        (_, Some(parts)) => parts
            .iter()
            .map(|part| tree_bytes(types, part.ty, path_length + 1 + part.name.len(), enum_bytes))
            .sum(),
    };
    NODE_BYTES + path_length as u64 + inside
}

impl World {
    /// Stops the game if its entities, or the account of a tick system by system, outgrow this.
    pub fn limit_bytes(&mut self, bytes: u64) {
        self.live.sandbox.most_bytes = bytes;
    }

    /// About how many bytes of memory it has taken.
    #[inline]
    pub fn bytes(&self) -> u64 {
        let host = self.live.sandbox.host();
        let queued = host.payloads.capacity() + size_of::<super::host::Queued>() * host.queue.capacity();
        u64::from(self.live.sandbox.top) + (queued + size_of_val(&*host.entities.slots)) as u64
    }

    /// The operations of the last tick, `Sample`, `Sanitize` or drawing. Asked again, it gives 0.
    #[inline]
    pub fn take_operations(&mut self) -> u64 {
        let (bytes, _) = self.live.sandbox.parts();
        let left = i64::from_le_bytes(bytes.span(memory::BUDGET, 8).as_chunks().0[0]);
        Sandbox::refuel(bytes);
        limits::OPERATIONS.abs_diff(left.max(0))
    }
}
