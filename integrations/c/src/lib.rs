//! The library behind `include/netinput.h`, with which a game in C or C++ records and replays.
//!
//! It turns plain memory into the inputs and states that the Rust recorder and server take. The
//! header documents each call, and `docs/c.md` is the manual.

pub mod abi;
mod boundary;
mod exports;
mod finality;
mod game;
mod layout;
mod memory;
mod probes;
mod recording;
mod replaying;

pub use exports::*;
pub use probes::*;
