//! Making the X server hand over what it has recorded.
//!
//! The server keeps an event for rdev in a buffer until it next has work to do. On a quiet desktop
//! that is the next event, so each would be one late. A request after every event is such work.

use x11rb::connection::Connection;
use x11rb::protocol::xinput::XIEventMask;
use x11rb::wrapper::ConnectionExt;

use super::display::{Display, keys_and_motion};
use crate::desktop::DesktopError;

/// Starts a thread that runs until the server goes.
pub(super) fn start() -> Result<(), DesktopError> {
    let display = Display::open()?;
    display
        .select_raw(keys_and_motion() | XIEventMask::RAW_BUTTON_PRESS | XIEventMask::RAW_BUTTON_RELEASE)?;
    let server = display.server;
    std::thread::spawn(move || {
        while server.wait_for_event().is_ok() {
            while let Ok(Some(_)) = server.poll_for_event() {}
            server.sync().ok();
        }
    });
    Ok(())
}
