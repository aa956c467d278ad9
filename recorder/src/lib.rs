//! Captures input, latches it into ticks and records it from a game loop.

pub mod capture;
pub mod checks;

mod latch;

pub use latch::{DeviceState, Latch};
