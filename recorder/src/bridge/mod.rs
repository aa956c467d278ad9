//! Between a game's own serde types and what a trace holds.
//!
//! | A game's | Becomes | With |
//! |---|---|---|
//! | Input type | A [`Schema`](netinput_formats::input::Schema) | [`InputRules::schema`] |
//! | Set-up, command or late join | A [`Value`](netinput_formats::Value), and back | [`to_value`], [`from_value`] |
//! | State | A [`Checksum`](netinput_formats::Checksum) | [`checksum`] |
//!
//! Equal states give equal checksums. Order counts in every container but a hash table.
//! The sign of a zero counts, and a NaN's bits do not.
//!
//! ```
//! use std::collections::HashSet;
//! use netinput_recorder::bridge::checksum;
//!
//! assert_eq!(checksum(&HashSet::from([1, 2, 3]))?, checksum(&HashSet::from([3, 2, 1]))?);
//! assert_ne!(checksum(&vec![1, 2, 3])?, checksum(&vec![3, 2, 1])?);
//! # Ok::<(), netinput_recorder::bridge::ValueError>(())
//! ```

mod error;
mod format_1;
mod from_value;
mod hash_tables;
mod hasher;
mod input;
mod kept_state;
mod marks;
mod outline;
#[doc(hidden)]
pub mod packed;
mod read_back;
mod snapshot;
mod sorting;
mod state_value;
mod to_value;
mod tokens;
mod tree;
mod walk;

pub use error::ValueError;
pub use from_value::from_value;
pub use hasher::checksum;
pub use input::{InputError, InputRules, InputType};
pub(crate) use kept_state::{KeptState, StateKeeper};
pub(crate) use read_back::replayable_value;
pub(crate) use snapshot::{Snapshot, SnapshotList, SnapshotPlace};
pub use to_value::to_value;

// The crates that replay a trace need these, and a game does not.
#[doc(hidden)]
pub use self::{
    format_1::matches_format_1, hasher::StateHasher, hasher::own_checksum, input::InputLayout,
    state_value::state_value,
};
