//! Replaying the game's own `App`, with no window.

mod by_system;
#[cfg_attr(not(feature = "ggrs"), expect(dead_code, reason = "only a game on GGRS saves"))]
mod copies;
mod game;
mod picture;
mod suspects;
mod tick_loop;
mod variation;
mod writes;

use std::process::ExitCode;
use std::sync::Arc;

use bevy::prelude::*;
#[cfg(feature = "ggrs")]
pub(crate) use copies::Copies;
use game::BevySource;
#[cfg(feature = "ggrs")]
pub(crate) use tick_loop::Rollbacks;
pub(crate) use tick_loop::{Stepper, TickLoop, TickLoopKind, failed, input_of};

/// The whole `netinput-replay` command line, with a Bevy game built in. Return it from `main`.
///
/// `add_match` adds the match to an empty `App`: its [`NetinputPlugin`](crate::NetinputPlugin), its
/// types, and the systems that set it up and run it. It leaves out the window, the renderer and the
/// network. It is called again for each replay, which runs three frames in which no time passes, so
/// that `Startup` and a first change of state can spawn the match. From then on only ticks run.
///
/// The program starts itself again, with other arguments, for each experiment that needs a fresh
/// process. So whatever else `main` does must be left for arguments of its own.
pub fn main(add_match: impl Fn(&mut App) + Send + Sync + 'static) -> ExitCode {
    match BevySource::new(Arc::new(add_match)) {
        Ok(source) => netinput_replay::cli::main_with(Arc::new(source)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
