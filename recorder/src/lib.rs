//! Records a deterministic game's inputs, states and rollbacks from its own loop.
//!
//! A game starts a [`Recording`], and then tells the [`Recorder`] of each tick. [`bridge`] turns the
//! game's own serde types into inputs, states and checksums, and [`checks`] says what a device's
//! events show about it. A [`probe`] inside a tick lets netinput name the line at fault.
//!
//! No feature is on by default. `ggrs` records a GGRS session.

pub mod bridge;
pub mod checks;
#[cfg(feature = "ggrs")]
pub mod ggrs;
#[doc(hidden)]
pub mod ledger;
pub mod probes;

mod recorder;

pub use bridge::{InputRules, InputType};
pub use netinput_formats::Tick;
pub use probes::probe;
pub use recorder::{RecordError, Recorder, Recording, Status};
