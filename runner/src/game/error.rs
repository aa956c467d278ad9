//! What can go wrong in loading a game and in running it.

use std::io;
use std::path::PathBuf;

use netinput_formats::text;
use netinput_formats::trace::StateError;

/// A game that could not do what it was asked.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// It lacks an optional part, such as "save and load".
    #[error("the game cannot {0}")]
    Unsupported(&'static str),
    /// It stopped: a budget ran out, or its process died. The text is safe to print.
    #[error("{0}")]
    Failed(String),
}

/// Turns the error of a game that lacks an optional part into None.
pub fn if_supported<T>(answer: Result<T, GameError>) -> Result<Option<T>, GameError> {
    match answer {
        Err(GameError::Unsupported(_)) => Ok(None),
        answer => answer.map(Some),
    }
}

impl From<StateError> for GameError {
    fn from(error: StateError) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Why a declared game cannot run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// A file or folder could not be read.
    #[error("cannot read the game {}: {cause}", text::printable(&path.to_string_lossy()))]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A folder has no game in it.
    #[error("there is no .purr or .tide file under {}", .0.display())]
    NoFiles(PathBuf),
    /// The source has errors. The text shows each with its place, and is safe to print.
    #[error("the game has errors\n\n{plain}")]
    Errors {
        /// The text.
        plain: String,
        /// The same, with a terminal's colour codes.
        colored: String,
    },
    /// This program was built without the `lang` feature.
    #[error("this program was built without the game language: use netinput-replay itself")]
    NoLanguage,
}
