//! Making a trace from the JSON Lines log that any engine can write, and opening any recording.
//!
//! A log is read twice, a line at a time. The first reading finds what a trace must know before its
//! first tick: the input's fields, the players and how far rollbacks go. The second feeds the
//! recorder's ledger, as a Rust game's calls do.
//!
//! ```
//! let log = r#"{"game":"duel","tick_rate":60}
//! {"tick":0,"inputs":{"0":{"move":{"x":1.0},"jump":false}},"checksum":"9f2c01d4"}"#;
//!
//! let trace = netinput_runner::import::from_bytes(log.as_bytes())?.trace;
//! assert_eq!(trace.header.input.fields()[0].name, "move.x");
//! assert_eq!(trace.body.checksums.len(), 1);
//! # Ok::<(), netinput_runner::import::OpenError>(())
//! ```

mod error;
mod feed;
mod kept_probes;
mod log;
mod open;
mod outline;
mod reading;
mod roster;
mod rounding;
mod timeline;

pub use error::OpenError;
pub use log::{Opened, from_bytes, probes_leading_up_to};
pub use open::{Holding, check, import, is_log, is_log_name, open, open_previewed, open_watched};
pub use rounding::rounding_note;
