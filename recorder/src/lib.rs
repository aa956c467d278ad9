//! Captures input, latches it into ticks and records it from a game loop.
//!
//! A game starts a [`Recording`], and then tells the [`Recorder`] of each tick.

pub mod bridge;
pub mod capture;
pub mod checks;
#[cfg(feature = "ggrs")]
pub mod ggrs;

mod latch;
mod recorder;

pub use bridge::{InputRules, InputType};
pub use latch::{DeviceState, Latch};
pub use netinput_formats::Tick;
pub use recorder::{RecordError, Recorder, Recording, Status};
