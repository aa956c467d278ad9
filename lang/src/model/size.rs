//! What a game costs to compile and to show, for a host that bounds a game which it does not trust.

use std::collections::HashMap;

use super::blueprint::Blueprint;
use super::types::{Type, Types};

/// About what one node of a state takes, besides its path.
pub(crate) const NODE_BYTES: u64 = 64;
/// What compiling even an empty body costs, in operations.
const BODY_OPERATIONS: usize = 20;

/// The size of a game that has been checked, and has no machine code yet.
#[derive(Clone, Debug)]
pub struct GameSize {
    /// The operations that it compiles to.
    pub operations: u64,
    /// About the bytes that it takes to name every part of every type that it declares, and to
    /// keep its literals.
    pub declared_bytes: u64,
    /// For each record, about the bytes that one value takes as a state with its paths.
    pub(crate) record_bytes: Vec<u64>,
    /// The most that one value in a collection takes there.
    pub(crate) leaf_bytes: u64,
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
        let literals: u64 = game.literals.iter().map(|literal| literal.len() as u64).sum();
        let mut known = HashMap::new();
        let all_records = 0..game.types.records.len();
        let paths = all_records.map(|it| {
            game.types.records[it].name.len() + longest_path(&game.types, Type::Record(it), &mut known)
        });
        Self {
            leaf_bytes: NODE_BYTES
                + paths.max().unwrap_or(0) as u64
                + longest_member.iter().max().unwrap_or(&0),
            operations,
            declared_bytes: records(&all_members).iter().sum::<u64>() + literals,
            record_bytes: records(&longest_member),
        }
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
/// The length of the longest path to a leaf of a value. `known` has those worked out so far.
fn longest_path(types: &Types, ty: Type, known: &mut HashMap<Type, usize>) -> usize {
    if let Some(&length) = known.get(&ty) {
        return length;
    }
    let length = if let Type::Collection(index) = ty {
        "[1000].value".len() + longest_path(types, types.collections[index].item, known)
    } else {
        let parts = types.parts(ty).unwrap_or_default().iter();
        parts.map(|part| 1 + part.name.len() + longest_path(types, part.ty, known)).max().unwrap_or(0)
    };
    known.insert(ty, length);
    length
}
