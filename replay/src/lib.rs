//! Replays netinput traces, simulates late inputs and finds desyncs.

pub mod bug_report;
pub mod choice;
pub mod cli;
pub mod desync;
pub mod edit;
pub mod findings;
pub mod game;
pub mod listing;
pub mod live;
pub mod netcode;
pub mod overview;
pub mod pipeline;
pub mod playback;
mod running;
pub mod seek;
pub mod story;
pub mod summary;

pub use game::rust::{RustGame, Saves, Turn, main, verify_traces};
pub use playback::Playback;
pub use running::{Match, TickEvents};
