//! Between a game's own serde types and what a trace holds.
//!
//! | A game's | Becomes | With |
//! |---|---|---|
//! | Input type | A [`Schema`](netinput_formats::input::Schema) | [`InputRules::schema`] |
//! | Input | Words, and back | [`InputLayout`] |
//! | Set-up, command or late join | A [`Value`](netinput_formats::Value), and back | [`to_value`], [`from_value`] |
//! | State | A [`Value`](netinput_formats::Value) to show and compare | [`state_value`] |
//! | State | A [`Checksum`](netinput_formats::Checksum) | [`checksum`], [`StateHasher`] |
//!
//! Equal states give equal values and checksums. Order counts in every container but a hash table.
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
mod marks;
mod snapshot;
mod sorting;
mod state_value;
mod to_value;
mod tokens;
mod tree;
mod walk;

pub use error::ValueError;
#[doc(hidden)]
pub use format_1::matches_format_1;
pub use from_value::from_value;
pub use hasher::{StateHasher, checksum, own_checksum};
pub use input::{InputError, InputLayout, InputRules, InputType};
pub(crate) use snapshot::{Snapshot, Snapshotter};
pub use state_value::state_value;
pub use to_value::to_value;
