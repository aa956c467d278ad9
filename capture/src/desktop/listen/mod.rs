//! Every key and mouse event of the desktop, before any filter.

mod hook;
mod raw_input;

use std::time::Instant;

use netinput_formats::devices::Control;

use super::{DesktopError, Key};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Heard {
    /// A key going down, repeating or coming up.
    Key(Key, bool),
    Button(Control, bool),
    /// Where the pointer is, from the top left of the desktop.
    Pointer([f32; 2]),
    /// The mouse's own movement, with y up.
    Delta([f32; 2]),
    /// Notches of the wheel, to the right and away from the user.
    Scroll([f32; 2]),
}

/// Listens on this thread, which must be the main one, until that fails.
pub(super) fn listen(mut hear: impl FnMut(Instant, Heard) + 'static) -> DesktopError {
    let hear = move |heard| hear(Instant::now(), heard);
    // On Windows rdev names keys by the layout, and breaks dead keys in every program.
    let result = if cfg!(windows) { raw_input::listen(hear) } else { hook::listen(hear) };
    DesktopError::Listener(result.err().unwrap_or_else(|| "the listener stopped".into()))
}
