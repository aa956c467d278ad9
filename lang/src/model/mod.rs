//! What the compiler hands to the runtime: a game's types, routines and memory layout.

mod blueprint;
pub(crate) mod memory;
mod size;
mod types;
mod values;

pub(crate) use blueprint::{Action, Blueprint, Change, Figure, Query, Role, Routine};
pub use size::GameSize;
pub(crate) use size::NODE_BYTES;
pub(crate) use types::{Enum, Part, Record, Type, Types, builtin};
pub(crate) use values::{Detail, input_word};
