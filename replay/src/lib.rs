//! Replays netinput traces, simulates late inputs and finds desyncs.
//!
//! A Rust game implements [`RustGame`]. Then [`main`] is the whole command line with that game built
//! in, and [`verify_traces`] checks a folder of traces from a test.
//!
//! Below that, every kind of game stands behind [`game::Game`], and only a [`Match`] steps one. Three
//! things feed a match: [`live`] from devices, bots and scripts, [`Playback`] from a trace, and
//! [`netcode`] from simulated links. [`desync`] says where two runs part and why, [`edit`] changes a
//! trace's inputs, and [`findings`] reads a trace without its game.
//!
//! The default `lang` feature runs games written in the game language, and brings in wasmtime.

pub mod bug_report;
pub mod choice;
pub mod cli;
pub mod desync;
pub mod edit;
pub mod findings;
mod folder;
pub mod game;
mod ignored;
pub mod import;
#[doc(hidden)]
pub mod limits_flag;
pub mod listing;
pub mod live;
pub mod netcode;
#[doc(hidden)]
pub mod overview;
pub mod overwrite;
pub mod pipeline;
pub mod playback;
mod running;
pub mod seek;
pub mod story;
pub mod summary;

pub use game::rust::{RustGame, Saves, Turn, main, verify_traces};
pub use ignored::IgnoredPaths;
pub use playback::Playback;
pub use running::{Match, TickEvents};
