//! Reading the JSON Lines log that any engine can write, and the rules for JSON that it shares with
//! the process protocol, so that an imported log verifies against the game that wrote it.
//!
//! A [`LogFile`] gives lines of text, and a [`LineReader`] says what each one tells. A [`Survey`] of
//! all the inputs gives their schema, by which a [`Layout`] turns each into words and back.

mod checksum;
mod file;
mod json;
mod keys;
mod layout;
mod line;
mod path;
mod probes;
mod survey;
mod tagged;
mod values;

pub use checksum::{parse_checksum, state_checksum};
pub use file::{Lines, LogError, LogFile};
pub use json::{JsonError, JsonReader, Token};
pub use layout::Layout;
pub use line::{Id, Line, LineReader, OnInput, Play, is_cut_short};
pub use probes::read_probes;
pub use survey::Survey;
pub use tagged::tagged;
pub use values::{ValueReader, write_value};
