//! Windows, the focus, pictures and playing back on X11.

mod display;
mod flusher;
mod focus;
mod keyboard_focus;
mod pixels;
mod play;

pub(super) use pixels::WindowPixels;
pub use play::play;

use super::{DesktopError, OpenWindow, Target};

pub(super) fn open_windows() -> Result<Vec<OpenWindow>, DesktopError> {
    Ok(display::Display::open()?.windows())
}

pub(super) fn watch_focus(target: Target) -> Result<focus::SystemFocus, DesktopError> {
    focus::SystemFocus::new(target)
}
