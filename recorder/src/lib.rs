//! Captures input, latches it into ticks and records it from a game loop.
//!
//! A game starts a [`Recording`], and then tells the [`Recorder`] of each tick. [`bridge`] turns the
//! game's own serde types into inputs, states and checksums.
//!
//! On the way in, [`capture`] gives device events their time and player, a [`Latch`] bins them into
//! ticks without losing a tap, and [`checks`] says what they show about the device.
//!
//! No feature is on by default. `ggrs` records a GGRS session. `devices` reads the keyboard, mouse and
//! gamepads, and needs udev and X11 on Linux.

pub mod bridge;
pub mod capture;
pub mod checks;
#[cfg(feature = "ggrs")]
pub mod ggrs;
#[doc(hidden)]
pub mod ledger;

mod latch;
mod recorder;

pub use bridge::{InputRules, InputType};
pub use latch::{DeviceState, Latch};
pub use netinput_formats::Tick;
pub use recorder::{RecordError, Recorder, Recording, Status};
