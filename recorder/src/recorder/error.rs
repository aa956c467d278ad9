//! What can go wrong with a recording.

use std::path::PathBuf;
use std::sync::Arc;

use netinput_formats::Tick;
use netinput_formats::output::WriteError;

use crate::bridge::{InputError, ValueError};
use crate::ledger::BadCall;

/// Why a recording could not start, or has gone wrong. Whatever was written before can be read,
/// unless the error says that it is lost.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The input type cannot be carried.
    #[error(transparent)]
    Input(Arc<InputError>),
    /// The file is there already.
    #[error("{} already exists: choose another name, or call `replace_existing`", .0.display())]
    Exists(PathBuf),
    /// The system refused, as when the disk is full, or another program replaced the file.
    #[error(transparent)]
    Write(Arc<WriteError>),
    /// One of the game's values could not be serialized.
    #[error("{what} cannot be recorded: {cause}")]
    Value {
        /// Such as "the set-up".
        what: &'static str,
        /// What is wrong with it.
        cause: ValueError,
    },
    /// A tick rate, a first tick or a player is out of range.
    #[error("{0}")]
    Range(String),
    /// The calls that the game made tell of no match that could be replayed.
    #[error("the recording stopped at tick {tick}: {fault}")]
    Calls {
        /// The tick that the call was about.
        tick: Tick,
        /// What is wrong.
        fault: &'static str,
    },
}

impl RecordError {
    pub(super) fn range(cause: impl ToString) -> Self {
        Self::Range(cause.to_string())
    }

    pub(super) fn value(what: &'static str) -> impl Fn(ValueError) -> Self {
        move |cause| Self::Value { what, cause }
    }
}

impl From<InputError> for RecordError {
    fn from(error: InputError) -> Self {
        Self::Input(Arc::new(error))
    }
}

impl From<BadCall> for RecordError {
    fn from(BadCall { tick, fault }: BadCall) -> Self {
        Self::Calls { tick, fault }
    }
}

impl From<WriteError> for RecordError {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Exists(path) => Self::Exists(path),
            error => Self::Write(Arc::new(error)),
        }
    }
}
