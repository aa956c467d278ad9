//! Writing a trace: all at once, or as play goes on.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use ron::ser::PrettyConfig;
use serde::Serialize;
use zstd::bulk::Compressor;

use super::chunk::Chunk;
use super::growing::GrowingFile;
use super::{FORMAT, RON_LEVELS, TraceReader};
use crate::output::{self, Existing, WriteError};
use crate::trace::{Body, Checksums, Header, Trace};
use crate::{Tick, limits};

/// Ticks in a chunk of a finished file: about a minute at 60 Hz, and whole checksum windows.
const CHUNK_TICKS: u64 = 60 * Checksums::WINDOW;
/// Items that make a chunk full however few its ticks, far below [`limits::CHUNK_BYTES`].
const CHUNK_ITEMS: usize = 500_000;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::trace) enum Packing {
    Text,
    Quick,
    Tight,
}

impl Packing {
    pub fn for_path(path: &Path) -> Self {
        if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("ron")) {
            Self::Text
        } else {
            Self::Tight
        }
    }
}

/// Turns the parts of a trace into frames.
struct Encoder {
    header: Header,
    compressor: Option<Compressor<'static>>,
    ticks: u64,
}

impl Encoder {
    fn new(header: Header, packing: Packing) -> io::Result<Self> {
        let mut compressor = None;
        if packing != Packing::Text {
            let level = if packing == Packing::Quick { 1 } else { 7 };
            compressor.insert(Compressor::new(level)?).include_checksum(true)?;
        }
        Ok(Self { header, compressor, ticks: 0 })
    }

    fn head(&mut self, out: &mut impl Write) -> io::Result<()> {
        let header = spell(&self.header, 2, " ")?;
        self.frame(&format!("(format: {FORMAT}, header: {header}, chunks: [\n"), out)
    }

    fn body(&mut self, mut body: Body, out: &mut impl Write) -> io::Result<()> {
        self.ticks += body.tick_count();
        // States can be large and can come hundreds at once, so each has a chunk to itself.
        let end = Body::starting_at(body.ticks.end);
        let states = std::mem::take(&mut body.states).into_iter();
        let mut text = String::new();
        for part in [body].into_iter().chain(states.map(|state| Body { states: vec![state], ..end.clone() }))
        {
            if text.len() > 4 << 20 {
                self.frame(&std::mem::take(&mut text), out)?;
            }
            text.extend([&spell(&Chunk::encode(part, &self.header), 2, "")?, ",\n"]);
        }
        self.frame(&text, out)
    }

    fn tail(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.frame(&format!("], ticks: {})\n", self.ticks), out)
    }

    fn frame(&mut self, text: &str, out: &mut impl Write) -> io::Result<()> {
        match &mut self.compressor {
            Some(compressor) => compress(compressor, text.as_bytes(), out),
            None => out.write_all(text.as_bytes()),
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

/// RON with a line for each item down to `depth`. What could not be read back is not written.
fn spell(part: &impl Serialize, depth: usize, space: &'static str) -> io::Result<String> {
    let layout = PrettyConfig::new().new_line("\n").indentor("  ").separator(space).depth_limit(depth);
    let text = ron::Options::default()
        .with_recursion_limit(RON_LEVELS)
        .to_string_pretty(part, layout)
        .map_err(io::Error::other)?;
    if text.len() > limits::CHUNK_BYTES {
        let limit = limits::CHUNK_BYTES >> 20;
        return Err(io::Error::other(format!("a state or a chunk is over the limit of {limit} MiB")));
    }
    Ok(text)
}

fn items(body: &Body) -> usize {
    let changes: usize = body.inputs.columns().map(|(_, _, column)| column.len()).sum();
    let events: usize = body.events.iter().map(Vec::len).sum();
    let states = body.states.len() * (CHUNK_ITEMS / 64);
    changes + events + states + body.history.entries.len() + 4 * (body.arrivals.len() + body.commands.len())
}

pub(in crate::trace) fn write_trace(trace: &Trace, packing: Packing, out: &mut impl Write) -> io::Result<()> {
    let Trace { header, body, complete } = trace;
    let mut encoder = Encoder::new(header.clone(), packing)?;
    encoder.head(out)?;
    let windows =
        (CHUNK_ITEMS as u64 * body.tick_count() / items(body).max(1) as u64 / Checksums::WINDOW).max(1);
    let length = (windows * Checksums::WINDOW).min(CHUNK_TICKS);
    let inner =
        (body.ticks.start.0 / length + 1..body.ticks.end.0.div_ceil(length)).map(|n| Tick(n * length));
    let ends: Vec<Tick> = inner.chain([body.ticks.end]).collect();
    let mut first = body.ticks.start;
    for (&end, history) in ends.iter().zip(body.history.split(first, &ends)) {
        encoder.body(Body { history, ..body.slice(std::mem::replace(&mut first, end)..end) }, out)?;
    }
    if *complete { encoder.tail(out) } else { Ok(()) }
}

/// A trace file that grows a chunk at a time, and can be read after each.
///
/// Its calls wait for the disk. A game loop uses [`TraceWriter`](super::TraceWriter), which does not.
pub struct TraceFile {
    file: GrowingFile,
    /// How the finished file is packed.
    packing: Packing,
    encoder: Encoder,
}

impl TraceFile {
    /// Creates the file with its header in it.
    pub fn create(path: &Path, header: Header, existing: Existing) -> Result<Self, WriteError> {
        Self::holding(path, header, None, existing)
    }

    pub(super) fn holding(
        path: &Path,
        header: Header,
        first: Option<Body>,
        existing: Existing,
    ) -> Result<Self, WriteError> {
        let failed = |cause| WriteError::io(path, cause);
        let packing = if Packing::for_path(path) == Packing::Text { Packing::Text } else { Packing::Quick };
        let mut encoder = Encoder::new(header, packing).map_err(failed)?;
        let file = output::write(path, existing, |out| {
            encoder.head(out)?;
            first.map_or(Ok(()), |body| encoder.body(body, out))
        })?;
        Ok(Self {
            file: GrowingFile::new(path, file).map_err(failed)?,
            packing: Packing::for_path(path),
            encoder,
        })
    }

    /// Adds the next ticks. Once it returns, they outlive this process.
    pub fn append(&mut self, body: Body) -> Result<(), WriteError> {
        self.file.append(|out| self.encoder.body(body, out))
    }

    /// Waits until what was added would outlive a power cut too. A file that was deleted is put back.
    pub fn sync(&mut self) -> Result<(), WriteError> {
        self.file.sync()
    }

    /// Marks the recording as complete, and repacks it into longer frames.
    ///
    /// # Errors
    ///
    /// It fails unless the whole recording is under its name. [`WriteError::Replaced`] says where else it is.
    pub fn finish(mut self) -> Result<(), WriteError> {
        self.file.append(|out| self.encoder.tail(out))?;
        self.file.finish(|file, mut out| repack(file, self.packing, &mut out))
    }
}

fn repack(file: &File, packing: Packing, out: &mut impl Write) -> io::Result<()> {
    let mut reader = TraceReader::new(BufReader::new(file)).map_err(io::Error::other)?;
    let mut encoder = Encoder::new(reader.header().clone(), packing)?;
    encoder.head(out)?;
    let mut body = Body::starting_at(reader.header().start.first_tick);
    while let Some(chunk) = reader.next_chunk().map_err(io::Error::other)? {
        if body.tick_count() + chunk.tick_count() > CHUNK_TICKS || items(&body) > CHUNK_ITEMS {
            encoder.body(body.take(), out)?;
        }
        body.append(chunk);
    }
    encoder.body(body, out)?;
    if reader.is_complete() { encoder.tail(out) } else { Err(io::Error::other("the recording is not whole")) }
}
