//! Writing a line that has JSON in it which `serde_json` would not write, such as `NaN`.

use std::io::{self, Write};

use netinput_formats::Value;
use netinput_formats::log::write_value;
use netinput_formats::state::Plain;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::ser::Formatter;

/// JSON that [`write_line`] copies out as it is.
pub(super) struct Verbatim(pub Vec<u8>);

impl Serialize for Verbatim {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(&self.0)
    }
}

/// A value that is written as a log would have it.
#[derive(Default)]
pub(super) struct Exact(pub Value);

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut json = Vec::new();
        write_value(&self.0, &mut json);
        Verbatim(json).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Exact {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Plain::deserialize(from).map(|plain| Self(plain.0))
    }
}

/// No message has bytes of its own, so bytes stand for [`Verbatim`] JSON.
struct BytesAsJson;

impl Formatter for BytesAsJson {
    fn write_byte_array<W: Write + ?Sized>(&mut self, out: &mut W, json: &[u8]) -> io::Result<()> {
        out.write_all(json)
    }
}

/// Adds a request or a reply to a batch of lines.
pub(super) fn write_line(message: &impl Serialize, lines: &mut Vec<u8>) -> io::Result<()> {
    message.serialize(&mut serde_json::Serializer::with_formatter(&mut *lines, BytesAsJson))?;
    lines.push(b'\n');
    Ok(())
}
