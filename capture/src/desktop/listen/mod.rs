//! Every key and mouse event of the desktop, before any filter.

mod heard;
mod hook;
mod raw_input;

use std::time::Instant;

pub(super) use heard::Heard;

use super::DesktopError;

/// Listens on this thread, which must be the main one, until that fails.
pub(super) fn listen(mut hear: impl FnMut(Instant, Heard) + 'static) -> DesktopError {
    let hear = move |heard| hear(Instant::now(), heard);
    // On Windows rdev names keys by the layout, and breaks dead keys in every program.
    let result = if cfg!(windows) { raw_input::listen(hear) } else { hook::listen(hear) };
    DesktopError::Listener(result.err().unwrap_or_else(|| "the listener stopped".into()))
}
