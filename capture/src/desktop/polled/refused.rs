//! What Windows and macOS are refused, since their focus can only be polled.

use netinput_formats::Micros;

use crate::desktop::playback::Played;
use crate::desktop::{DesktopError, OpenWindow, Target};
use crate::pictures::Frame;
use crate::play_script::PlayScript;

/// No window's pixels can be read.
pub enum WindowPixels {}

impl WindowPixels {
    pub fn open(_: Target) -> Result<Self, DesktopError> {
        Err(DesktopError::Pictures(
            "only on Linux with X11 can netinput keep other windows out of them".into(),
        ))
    }

    pub fn read(&mut self, _: u32, _: &mut Frame) -> Result<bool, DesktopError> {
        match *self {}
    }
}

/// Refuses to play a script into a window.
pub fn play(
    _: &PlayScript,
    _: &OpenWindow,
    _: Target,
    _: impl FnMut(Micros) -> bool,
) -> Result<Played, DesktopError> {
    Err(DesktopError::Playback(
        "only on Linux with X11 can netinput keep keys from reaching another window".into(),
    ))
}
