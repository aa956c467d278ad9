//! Windows and the focus on X11.

mod display;
mod flusher;
mod focus;
mod keyboard_focus;

use super::{DesktopError, OpenWindow, Target};

pub(super) fn open_windows() -> Result<Vec<OpenWindow>, DesktopError> {
    Ok(display::Display::open()?.windows())
}

pub(super) fn watch_focus(target: Target) -> Result<focus::SystemFocus, DesktopError> {
    focus::SystemFocus::new(target)
}
