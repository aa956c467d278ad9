//! A game in another process, driven by JSON Lines on its stdin and stdout (`docs/protocol.md`).
//!
//! [`Program`] is the driving end, and [`serve`] is the game's end for a game written in Rust.
//!
//! ```no_run
//! use netinput_formats::trace::Trace;
//! use netinput_runner::Playback;
//! use netinput_runner::process::{Launch, Program};
//!
//! let trace = Trace::open("duel.ron.zst".as_ref())?;
//! let program = Program::start(Launch::shell("python3 duel.py", ".".as_ref()))?;
//! let game = program.source(Some(&trace.header))?.open()?;
//! assert_eq!(Playback::new(game, &trace)?.compare()?.first_bad, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod behind_shell;
pub mod conform;
mod devices;
mod dialect;
mod driver;
mod elsewhere;
mod exact;
mod group;
mod hello;
mod idle;
mod launch;
mod link;
mod marks;
mod messages;
mod output;
mod pipes;
mod printed_errors;
mod program;
mod queue;
mod reply;
mod server;
mod who;

pub use launch::{BadTimeout, Launch, Timeout};
pub use program::{Program, isolated};
pub use server::{serve, serve_over, serve_to};

/// The version of the protocol.
pub const VERSION: u32 = 1;

/// The environment variable that holds [`VERSION`] in a process that is started to be driven.
pub const ENVIRONMENT: &str = "NETINPUT_PROTOCOL";
