//! Recording another program's play: its gamepads, and the keyboard and mouse of its window.

mod error;
mod pictures;
mod plan;
mod progress;
mod recorder;

pub use error::RecordingError;
pub use plan::{Plan, general_controls};
pub use progress::{Notice, Progress};
pub use recorder::{LISTEN, Playtest};
