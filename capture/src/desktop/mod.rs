//! Another program's window: its keyboard and mouse, pictures of it, and playing back into it.
//!
//! rdev cannot be stopped, exits its process when the X server goes, and needs the main thread on
//! macOS. So it runs in a child process, which also does the filtering: a key that is not wanted, or
//! that went to another window, never reaches the process that writes the trace.

mod camera;
mod child;
mod error;
mod follower;
mod gate;
mod key;
mod listen;
mod parent;
mod playback;
#[cfg(any(test, not(target_os = "linux")))]
mod polled;
mod protocol;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(not(target_os = "linux"))]
use polled as system;
#[cfg(target_os = "linux")]
use x11 as system;

pub use camera::WindowCamera;
pub use child::serve;
pub use error::DesktopError;
pub use key::{Key, UnknownKey};
pub use parent::{DesktopCapture, DesktopNews};
pub use playback::{PLAYBACK_CAUTION, Played, Stop, only_window};
pub use protocol::{DesktopOptions, FocusedWindow, Hotkeys, OpenWindow, Target, Unkept};
pub use system::play;

/// The windows that a user can pick from.
pub fn open_windows() -> Result<Vec<OpenWindow>, DesktopError> {
    system::open_windows()
}
