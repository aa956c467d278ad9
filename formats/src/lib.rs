//! The data that netinput's parts share: controls, input schemas, state trees, traces and scripts.
//!
//! Start at [`trace::Trace`], which is one recorded match. Its inputs follow an [`input::Schema`], its
//! raw events name the controls of [`devices`], and its states are trees of [`Value`]. A [`log`] is how
//! another engine writes the same, and [`wire`] is how inputs cross a link. Nothing here runs a game.
//!
//! A game that only records needs no feature. `read` adds traces, reports, logs and scripts from files.

pub mod devices;
pub mod game;
pub mod input;
pub mod limits;
#[cfg(feature = "read")]
pub mod log;
pub mod output;
mod player_ids;
mod players;
pub mod ron_text;
#[cfg(feature = "read")]
pub mod script;
pub mod state;
pub mod text;
pub mod trace;
mod units;
pub mod wire;

pub use player_ids::{BadPlayerIds, PlayerIds, PlayerName};
pub use players::{BadPlayer, PerPlayer, PlayerId, PlayerSet, Slot, SlotSet};
pub use state::{Checksum, Value};
#[cfg(feature = "read")]
pub use trace::report;
pub use units::{BadTickRate, Micros, Tick, TickRate};

/// For serde's `skip_serializing_if`, in traces and in the process protocol.
#[doc(hidden)]
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
