//! Why a recording of live play did not start, or did not end well.

use std::io;
use std::sync::Arc;

use netinput_capture::PadsError;
use netinput_capture::desktop::DesktopError;
use netinput_formats::output::WriteError;

use crate::game::GameError;

/// A recording that could not start or be finished.
#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    /// Both hotkeys are the same key.
    #[error("pausing and marking need a key each")]
    SameHotkeys,
    /// The game reads no control.
    #[error("the game reads no control, so nothing would be stored. Add a `Sample`")]
    NoControls,
    /// Pictures were asked for, and no one window was.
    #[error("pictures are taken of one window only. Name it with --window TITLE")]
    PicturesOfNoWindow,
    /// This program cannot start itself again as the listener.
    #[error("cannot find this program's own file: {0}")]
    OwnFile(io::Error),
    /// The keyboard and mouse cannot be read.
    #[error(transparent)]
    Desktop(#[from] DesktopError),
    /// The gamepads cannot be read.
    #[error(transparent)]
    Pads(#[from] PadsError),
    /// The game failed.
    #[error(transparent)]
    Game(#[from] GameError),
    /// The file cannot be written.
    #[error(transparent)]
    Write(#[from] Arc<WriteError>),
    /// The recording had begun when one of the others happened.
    #[error("recording has stopped: {0}. What was written before can be opened.")]
    StoppedEarly(Box<Self>),
}

impl RecordingError {
    /// Says why a recording's file was not finished, and what is left of it.
    pub fn unfinished(error: Arc<WriteError>) -> Self {
        match *error {
            WriteError::Replaced { .. } | WriteError::Lost { .. } => error.into(),
            _ => Self::StoppedEarly(Box::new(error.into())),
        }
    }
}
