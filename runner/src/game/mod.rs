//! The boundary between netinput and a game. Everything above it is written once, against [`Game`].

#[cfg(feature = "lang")]
mod allowance;
mod boundary;
mod capabilities;
mod debuggable;
#[cfg(feature = "lang")]
mod declared;
mod environment;
mod error;
mod inputs_only;
mod load;
mod probed;
pub mod rust;
mod source;

pub use boundary::{Game, SaveId};
pub use capabilities::{BatchSanitizer, Declared, Playable, Sampled};
pub use debuggable::{Breakpoint, Debuggable};
pub use environment::Environment;
pub use error::{GameError, LoadError, if_supported};
pub use inputs_only::InputsOnly;
pub(crate) use load::{bundled_version_of, read_declared};
pub use load::{
    compile_copy, compile_declared, has_runnable_copy, identify, is_source_file, load_bundled, load_declared,
    prefer_file,
};
pub use netinput_games as bundled;
pub use probed::{ProbeRequest, Probed};
use source::Author;
pub use source::{GameSource, Sandbox, SharedGame};
