//! The JSON Lines log that any engine can write, and the rules for JSON that it shares with the
//! process protocol, so that an imported log verifies against the game that wrote it.
//!
//! ```
//! let log = r#"{"game":"duel","tick_rate":60}
//! {"tick":0,"inputs":{"0":{"move":{"x":1.0},"jump":false}},"checksum":"9f2c01d4"}"#;
//!
//! let trace = netinput_formats::log::parse(log)?;
//! assert_eq!(trace.header.input.fields()[0].name, "move.x");
//! assert_eq!(trace.body.checksums.len(), 1);
//! # Ok::<(), netinput_formats::log::LogError>(())
//! ```

mod checksum;
mod import;
mod layout;
mod line;
mod path;
mod survey;

pub use checksum::{JsonChecksum, state_checksum};
pub use import::{LogError, open, parse};
pub use layout::Layout;
pub use line::BySlot;
