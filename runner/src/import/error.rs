//! Why a recording cannot be opened.

use netinput_formats::log::LogError;
use netinput_formats::trace::TraceError;

use crate::progress::Cancelled;

/// Why a file gives no trace. The messages leave the file's name to the caller.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It is no log, and cannot be read as a trace or a report.
    #[error(transparent)]
    Trace(#[from] TraceError),
    /// It is a log that makes no trace.
    #[error(transparent)]
    Log(#[from] LogError),
    /// The watcher asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
