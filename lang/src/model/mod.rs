//! What the compiler hands to the runtime: a game's types, routines and memory layout.

mod actions;
mod blueprint;
pub(crate) mod memory;
mod size;
mod types;

pub(crate) use actions::{Action, Change, CollectionOp, Figure, TextOp, WordRange};
pub(crate) use blueprint::{Blueprint, Query, Role, Routine};
pub use size::GameSize;
pub(crate) use size::NODE_BYTES;
pub(crate) use types::{Collection, CollectionKind, Enum, Part, Record, Type, Types, builtin, input_word};
