//! The file: one RON document, in checksummed zstd frames.
//!
//! ```text
//! (format: 2, finished: true, header: (...), chunks: [
//! (first: 0, ticks: 4096, ...),
//! (tick: 0, state: ...),
//! (tick: 1, changes: ...),
//! ], ticks: 4096)
//! ```

mod chunk;
mod column;
mod encoder;
mod growing;
mod link_items;
mod list;
mod packer;
#[cfg(feature = "read")]
pub mod pictures;
mod probe_run;
#[cfg(feature = "read")]
mod read;
mod recording;
mod thread;

pub use encoder::FORMAT;
#[cfg(feature = "read")]
pub use read::{TraceError, TraceReader, is_trace_name, report, starts_like_a_trace};
pub use recording::TraceFile;
pub use thread::{Chunker, Ending, TraceWriter, WholeChunks};
