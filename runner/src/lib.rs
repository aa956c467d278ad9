//! Runs any kind of game: live, or from a trace.
//!
//! Every kind of game stands behind [`game::Game`], and [`choice`] says which one a trace is of. Only a
//! [`Match`] steps a game, after its inputs have been through the [`pipeline`]. A [`live`] session
//! feeds a match from devices, bots and scripts, and a [`Playback`] feeds it from a trace.
//! [`process`] drives a game in another process, or serves one to it.
//! [`import`] opens a trace, or makes one from a log. Long work reports its [`progress`].
//!
//! The `lang` feature runs games written in the game language, and brings in wasmtime. The `devices`
//! feature adds `playtest`, which records another program and needs udev and X11 on Linux.

pub mod choice;
pub mod folder;
pub mod game;
pub mod import;
pub mod live;
mod match_in_progress;
pub mod overwrite;
pub mod pipeline;
pub mod playback;
#[cfg(feature = "devices")]
pub mod playtest;
pub mod process;
pub mod progress;
pub mod project_source;
mod recent_ticks;
pub mod shell;

pub use match_in_progress::{Match, TickEvents};
pub use netinput_formats::state::IgnoredPaths;
pub use playback::Playback;
pub use recent_ticks::RecentTicks;
