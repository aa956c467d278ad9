//! Windows and the focus on X11.

mod display;
mod flusher;
mod focus;
mod keyboard_focus;

pub(super) use focus::SystemFocus;

use super::{DesktopError, OpenWindow};

pub(super) fn open_windows() -> Result<Vec<OpenWindow>, DesktopError> {
    Ok(display::Display::open()?.windows())
}
