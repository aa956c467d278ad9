//! A playtest's pictures, in a file beside its trace, so that the trace stays small and opens alone.
//!
//! The file is only ever added to, so a kill leaves every picture before it. The trace's header and
//! the file hold the same random number, which keeps one recording's pictures from another's trace.

mod reader;
mod record;
mod writer;

pub use reader::{Pictures, PicturesError};
pub use record::{EXTENSION, LONGEST_SIDE, Picture, path_beside};
pub use writer::{PictureWriter, copy};
