//! Records a Bevy game for netinput, replays it with no window, and names the system that desynced.
//!
//! Add [`NetinputPlugin`] to the plugin that holds the match. That records every match. A second
//! program hands the same plugin to [`main`], and so has every command of `netinput-replay`.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_ggrs::prelude::*;
//! use netinput_bevy::NetinputPlugin;
//!
//! type Config = GgrsConfig<u8>;
//!
//! fn the_match(app: &mut App) {
//!     app.add_plugins((GgrsPlugin::<Config>::default(), NetinputPlugin::ggrs::<Config>("hop")))
//!         .rollback_component_with_copy::<Transform>();
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     netinput_bevy::main(the_match)
//! }
//! ```
//!
//! A shipped game can leave out the `replay` feature, and one with no GGRS the `ggrs` feature.

mod fixed;
#[cfg(feature = "ggrs")]
mod ggrs;
mod plugin;
mod recording;
#[cfg(feature = "replay")]
mod replay;
mod settings;
mod state;
mod survey;

pub use fixed::Recorded;
#[cfg(feature = "ggrs")]
pub use ggrs::record_event;
pub use netinput_recorder::{InputRules, probe};
pub use plugin::NetinputPlugin;
pub use recording::Mark;
#[cfg(feature = "replay")]
pub use replay::main;
