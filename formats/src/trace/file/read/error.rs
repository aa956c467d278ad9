//! Why a trace cannot be read.

use std::io;

use crate::trace::file::encoder::FORMAT;
use crate::{limits, text};

/// Why a trace cannot be read. The messages leave the file's name to the caller.
#[derive(Debug, thiserror::Error)]
pub enum TraceError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file has nothing in it.
    #[error("the file is empty")]
    Empty,
    /// The file stands in for one that Git LFS has not fetched.
    #[error("this is a Git LFS pointer, not the trace itself: run `git lfs pull`")]
    LfsPointer,
    /// The file is something else.
    #[error("this is not a netinput trace")]
    Foreign,
    /// The file ends before its header does.
    #[error("the file is cut short before the end of its header")]
    NoHeader,
    /// Stored bytes have changed.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// The text is not that of a trace, as after a slip in editing it.
    #[error("the trace is not valid at line {line}: {}", text::printable(fault))]
    Invalid {
        /// The line of the uncompressed text.
        line: usize,
        /// What is wrong.
        fault: String,
    },
    /// A `.zip` is broken, or lacks the trace.
    #[error("{}", text::printable(.0))]
    Archive(String),
    /// A later release wrote it.
    #[error("the trace is in format {0}, and this release reads up to format {FORMAT}: upgrade netinput")]
    Newer(u32),
    /// It is past one of the [`limits`].
    #[error("the trace is too large: {0}")]
    TooLarge(String),
}

impl TraceError {
    /// The refusal of a file of `stored` bytes that would take more than the `most` memory that it may.
    pub fn takes_memory(stored: u64, most: u64) -> Self {
        let fault = format!("its {stored} bytes would take over {} MiB of memory", most >> 20);
        Self::TooLarge(format!("{fault}: {}", limits::HOW_TO_RAISE))
    }

    pub(crate) fn expands(stored: u64) -> Self {
        let fault = format!("its {stored} bytes expand to far more than any recording does");
        Self::TooLarge(format!("{fault}: {}", limits::HOW_TO_RAISE))
    }
}
