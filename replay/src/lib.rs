//! Replays netinput traces through a Rust game, and finds its desyncs.
//!
//! A game implements [`RustGame`]. Then [`main`] is the whole command line with that game built in,
//! and [`verify_traces`] checks a folder of traces from a test.
//!
//! The default `lang` feature runs games written in the game language too, and brings in wasmtime.

#[doc(hidden)]
pub mod cli;
mod rust_game;

/// A Rust game's types, and the ways to come by a game for [`desync`] and [`netcode`].
pub mod game {
    #[doc(inline)]
    pub use netinput_runner::game::rust;
    #[doc(no_inline)]
    pub use netinput_runner::game::{GameSource, SharedGame, load_declared};
    #[doc(no_inline)]
    pub use netinput_runner::process;
}

#[doc(no_inline)]
pub use netinput_analysis::{desync, findings, netcode};
#[doc(inline)]
pub use netinput_runner::game::rust::{RustGame, Saves, Turn};
#[doc(no_inline)]
pub use netinput_runner::{IgnoredPaths, progress};
pub use rust_game::{main, verify_traces};
