//! The trace: what players did, tick by tick, and the checksums that a replay must reproduce.
//!
//! [`Trace`] is a whole trace, which a [`TraceBuilder`] makes tick by tick. [`TraceWriter`] writes one
//! as play goes on.
//!
//! ```
//! use netinput_formats::input::{Field, Kind, Schema};
//! use netinput_formats::trace::{Header, Trace, TraceBuilder};
//! use netinput_formats::{Checksum, PlayerId, TickRate};
//!
//! let input = Schema::new(vec![Field::new("jump", Kind::Bool)])?;
//! let header = Header::new("hop", TickRate::default(), input);
//! let mut builder = TraceBuilder::new(&header);
//! builder.input(PlayerId::FIRST.into(), &[true.into()]);
//! builder.checksum(Checksum(7));
//! builder.end_tick();
//! let trace = Trace { header, body: builder.take(), complete: true };
//!
//! assert_eq!(Trace::from_bytes(&trace.to_bytes()?)?, trace);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod builder;
mod checksums;
mod file;
mod focus;
mod header;
mod history;
mod incident;
mod inputs;
mod page;
mod probes;
mod recorded_match;
mod series;
mod states;

pub use body::{Arrival, Body, Marker, Setting, Span};
pub use builder::TraceBuilder;
pub use checksums::{Checksums, Comparison, Digest};
pub use file::{Chunker, Ending, FORMAT, TraceFile, TraceWriter, WholeChunks};
#[cfg(feature = "read")]
pub use file::{TraceError, TraceReader, is_trace_name, pictures, report, starts_like_a_trace};
pub use focus::{Focus, FocusChange};
pub use header::{Capture, GameIdentity, Header, KeptVerdict, Resume, Start};
pub use history::{History, Request};
pub use incident::{Incident, Trouble};
pub use inputs::{Change, InputCursor, InputTracks};
pub use page::Pager;
pub use probes::{RecentProbes, TickProbes};
pub use recorded_match::Trace;
pub use series::{Packed, Series, SeriesReader};
pub use states::{StateError, StateReader, States, StoredState};

pub use crate::units::in_ticks;
