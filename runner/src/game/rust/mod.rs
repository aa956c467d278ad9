//! Replaying a game that is written in Rust, in its own binary and at native speed.

mod adapter;
mod game;
mod saves;
mod source;
mod turn;

#[doc(hidden)]
pub use adapter::guarded;
pub use game::RustGame;
pub use netinput_formats::Value;
pub use netinput_formats::devices::{Control, ControlSet, DeviceFrame};
pub use netinput_formats::game::{Shape, Viewer};
pub use netinput_recorder::bridge::{ValueError, from_value};
pub use netinput_recorder::{InputRules, InputType, Status};
pub use saves::Saves;
pub use source::source;
pub use turn::Turn;
