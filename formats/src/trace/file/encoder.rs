//! Spelling the parts of a trace, and compressing them into frames.

use std::io::{self, Write};
use std::path::Path;

use ron::ser::PrettyConfig;
use serde::Serialize;
use zstd::bulk::Compressor;

use super::chunk::Chunk;
use crate::trace::body::Body;
use crate::trace::header::Header;
use crate::{limits, ron_text};

/// The version of the format that this release writes.
pub const FORMAT: u32 = 2;

/// Text of this length ends its frame, whatever comes next.
const FRAME_BYTES: usize = 4 << 20;

/// How a file's text is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Packing {
    Text,
    /// Compressed with little work, for a file that is replaced when the recording ends.
    Quick,
    Tight,
}

impl Packing {
    /// A name that ends in `.ron` is left uncompressed.
    pub fn for_path(path: &Path) -> Self {
        let is_text = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ron"));
        if is_text { Self::Text } else { Self::Tight }
    }
}

/// Turns the parts of a trace into frames.
pub(super) struct Encoder {
    header: Header,
    compressor: Option<Compressor<'static>>,
    /// The text of the frame that is not written yet.
    text: Vec<u8>,
    ticks: u64,
}

impl Encoder {
    pub fn new(header: Header, packing: Packing) -> io::Result<Self> {
        let mut compressor = None;
        if packing != Packing::Text {
            let level = if packing == Packing::Quick { 1 } else { 7 };
            compressor.insert(Compressor::new(level)?).include_checksum(true)?;
        }
        Ok(Self { header, compressor, text: Vec::new(), ticks: 0 })
    }

    /// Writes all that comes before the first chunk. A file that is `finished` must get its tail.
    pub fn head(&mut self, finished: bool, out: &mut impl Write) -> io::Result<()> {
        let header = spell(&self.header, " ")?;
        writeln!(self.text, "(format: {FORMAT}, finished: {finished}, header: {header}, chunks: [")?;
        self.end_frame(out)
    }

    /// Adds all of a body but its states to the frame.
    pub fn chunk(&mut self, body: Body, out: &mut impl Write) -> io::Result<()> {
        self.ticks += body.tick_count();
        let chunk = spell(&Chunk::encode(body, &self.header), "")?;
        self.add((chunk + ",\n").as_bytes(), out)
    }

    /// Adds whole items of the list of chunks to the frame.
    pub fn add(&mut self, items: &[u8], out: &mut impl Write) -> io::Result<()> {
        if self.text.len() > FRAME_BYTES {
            self.end_frame(out)?;
        }
        self.text.extend_from_slice(items);
        Ok(())
    }

    /// Writes what closes the document.
    pub fn tail(&mut self, out: &mut impl Write) -> io::Result<()> {
        writeln!(self.text, "], ticks: {})", self.ticks)?;
        self.end_frame(out)
    }

    /// Writes what has been added since the last frame.
    pub fn end_frame(&mut self, out: &mut impl Write) -> io::Result<()> {
        let text = std::mem::take(&mut self.text);
        match &mut self.compressor {
            _ if text.is_empty() => Ok(()),
            Some(compressor) => compress(compressor, &text, out),
            None => out.write_all(&text),
        }
    }
}

/// A large state that hardly changes compresses so well that a reader would take the file for a
/// bomb. Shorter frames keep it within [`limits::EXPANSION`].
fn compress(compressor: &mut Compressor<'_>, text: &[u8], out: &mut impl Write) -> io::Result<()> {
    let frame = compressor.compress(text)?;
    match text.len().div_ceil(frame.len() * limits::EXPANSION as usize) {
        0 | 1 => out.write_all(&frame),
        parts => text.chunks(text.len().div_ceil(parts)).try_for_each(|part| compress(compressor, part, out)),
    }
}

/// RON with a line for each key and for each item under one. What could not be read back is not written.
fn spell(part: &impl Serialize, space: &'static str) -> io::Result<String> {
    let layout = PrettyConfig::new().new_line("\n").indentor("  ").separator(space).depth_limit(2);
    let text = ron_text::writing().to_string_pretty(part, layout).map_err(io::Error::other)?;
    if text.len() > limits::CHUNK_BYTES {
        let limit = limits::CHUNK_BYTES >> 20;
        return Err(io::Error::other(format!("the header or a chunk is over the limit of {limit} MiB")));
    }
    Ok(text)
}
