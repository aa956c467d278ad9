//! Why another program's keys cannot be captured, and what to do about it.

use serde::{Deserialize, Serialize};

/// Capturing the desktop does not work here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum DesktopError {
    /// The session is a Wayland one.
    #[error(
        "Wayland does not let one program read or work another's keyboard and mouse. Log in to an X11 (Xorg) \
         session, play in netinput's own window, or record gamepads alone by naming no window"
    )]
    Wayland,
    /// There is no X server to ask.
    #[error(
        "no display answers ({0}). Run this on the desktop that the game is on, or record gamepads \
         alone by naming no window"
    )]
    NoDisplay(String),
    /// macOS has not been told to allow it.
    #[error(
        "macOS is not letting this program read the keyboard. Allow it, or the terminal that starts \
         it, in System Settings > Privacy & Security > Input Monitoring, then start it again"
    )]
    Permission,
    /// The system does not say which window has the focus.
    #[error(
        "the window with the focus cannot be known ({0}). `--any-window` records without knowing, \
         and then stores what is typed in every window"
    )]
    Focus(String),
    /// The listener started and heard nothing, or did not start.
    #[error("the keyboard and mouse cannot be read: {0}")]
    Listener(String),
    /// Pictures cannot be taken, or not without other windows in them.
    #[error("pictures cannot be taken: {0}")]
    Pictures(String),
    /// Events cannot be sent, or not to one window alone.
    #[error("the trace cannot be played back: {0}")]
    Playback(String),
    /// No window has this text in its title.
    #[error(
        "no window has \"{0}\" in its title. `netinput record --list-windows` prints those that are open"
    )]
    NoWindow(String),
    /// The windows with these titles all match.
    #[error("several windows have that in their title. Give more of it, or close the others:{0}")]
    SeveralWindows(String),
}
