//! Another program's keyboard and mouse.
//!
//! rdev cannot be stopped, exits its process when the X server goes, and needs the main thread on
//! macOS. So it runs in a child process, which also does the filtering: a key that is not wanted, or
//! that went to another window, never reaches the process that writes the trace.

mod child;
mod error;
mod follower;
mod gate;
mod key;
mod listen;
mod parent;
#[cfg(any(test, not(target_os = "linux")))]
mod polled;
mod protocol;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(not(target_os = "linux"))]
use polled as system;
#[cfg(target_os = "linux")]
use x11 as system;

pub use child::serve;
pub use error::DesktopError;
pub use key::{Key, UnknownKey};
pub use parent::{DesktopCapture, DesktopNews};
pub use protocol::{DesktopOptions, Hotkeys, OpenWindow, Target};

/// The windows that a user can pick from.
pub fn open_windows() -> Result<Vec<OpenWindow>, DesktopError> {
    system::open_windows()
}
