//! Cutting a finished trace into chunks.
//!
//! Chunks end at multiples of a power of two, wherever the recording began and however it was
//! flushed. So two peers spell the same ticks' inputs with the same bytes.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use super::encoder::{Encoder, Packing};
use crate::Tick;
use crate::output::{self, Existing, WriteError};
use crate::trace::body::Body;
use crate::trace::checksums::Checksums;
use crate::trace::header::Header;
use crate::trace::history::History;
use crate::trace::recorded_match::Trace;
use crate::units::in_ticks;

/// Ticks in a chunk: about a minute at 60 a second, and whole checksum windows.
const CHUNK_TICKS: u64 = 64 * Checksums::WINDOW;
/// Items that make a chunk full however few its ticks, far below [`crate::limits::CHUNK_BYTES`].
const CHUNK_ITEMS: usize = 500_000;

impl Trace {
    /// Writes the trace, whole or not at all. A name that ends in `.ron` is left uncompressed.
    pub fn save(&self, path: &Path, existing: Existing) -> Result<(), WriteError> {
        output::write(path, existing, |out| self.write(Packing::for_path(path), out)).map(drop)
    }

    /// The bytes of the trace's `.ron.zst` file.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(Packing::Tight, &mut bytes)?;
        Ok(bytes)
    }

    fn write(&self, packing: Packing, out: &mut impl Write) -> io::Result<()> {
        let mut encoder = Encoder::new(self.header.clone(), packing)?;
        encoder.head(self.complete, out)?;
        pack(&self.body, &mut encoder, out)?;
        if self.complete { encoder.tail(out) } else { Ok(()) }
    }
}

/// Writes a finished trace from bodies that come a few ticks at a time.
pub(super) struct Packer<W> {
    encoder: Encoder,
    out: W,
    /// The ticks that do not fill a chunk yet.
    waiting: Body,
}

impl<W: Write> Packer<W> {
    pub fn new(header: Header, packing: Packing, mut out: W) -> io::Result<Self> {
        let waiting = Body::starting_at(header.start.first_tick);
        let mut encoder = Encoder::new(header, packing)?;
        encoder.head(true, &mut out)?;
        Ok(Self { encoder, out, waiting })
    }

    pub fn append(&mut self, body: Body) -> io::Result<()> {
        self.waiting.append(body);
        let ticks = self.waiting.ticks.clone();
        let full_end = Tick(ticks.end.0 / CHUNK_TICKS * CHUNK_TICKS);
        if full_end <= ticks.start {
            return Ok(());
        }
        let history = std::mem::take(&mut self.waiting.history);
        let states = std::mem::take(&mut self.waiting.states);
        let full = Body { history, states, ..self.waiting.slice(ticks.start..full_end) };
        self.waiting = match full_end == ticks.end {
            true => Body::starting_at(full_end),
            false => self.waiting.slice(full_end..ticks.end),
        };
        pack(&full, &mut self.encoder, &mut self.out)
    }

    /// Writes the rest, and gives back what it was written to.
    pub fn finish(mut self) -> io::Result<W> {
        pack(&self.waiting, &mut self.encoder, &mut self.out)?;
        self.encoder.tail(&mut self.out)?;
        Ok(self.out)
    }
}

/// Writes a frame for each chunk of a body, with the history and the states that begin in it.
fn pack(body: &Body, encoder: &mut Encoder, out: &mut impl Write) -> io::Result<()> {
    let states = body.states.self_contained().map_err(io::Error::other)?;
    let mut state_texts = states.texts().peekable();
    let mut entries = body.history.positioned(body.ticks.start).peekable();
    let mut first = body.ticks.start;
    loop {
        let end = Tick((first.0 / CHUNK_TICKS + 1) * CHUNK_TICKS).min(body.ticks.end);
        let is_due = |tick: Tick| tick < end || end == body.ticks.end;
        add_in_halves(body, first..end, encoder, out)?;
        while entries.peek().is_some_and(|next| is_due(next.0)) {
            let mut history = History::default();
            let mut items = 0;
            while let Some((_, entry)) = entries.next_if(|next| is_due(next.0) && items < CHUNK_ITEMS) {
                items += entry.numbers();
                history.entries.push(entry);
            }
            encoder.chunk(Body { history, ..Body::starting_at(end) }, out)?;
        }
        while let Some((_, text)) = state_texts.next_if(|next| is_due(next.0)) {
            encoder.add(&text(), out)?;
        }
        encoder.end_frame(out)?;
        if end == body.ticks.end {
            return Ok(());
        }
        first = end;
    }
}

/// Adds some ticks of a body as one chunk, or as the chunks of each half if they hold too much.
fn add_in_halves(
    body: &Body,
    ticks: Range<Tick>,
    encoder: &mut Encoder,
    out: &mut impl Write,
) -> io::Result<()> {
    let last = ticks.end - 1;
    let top_bit = (ticks.start.0 ^ last.0).checked_ilog2().unwrap_or(0);
    if ticks.is_empty() || 1 << top_bit < Checksums::WINDOW || items_in(body, &ticks) <= CHUNK_ITEMS {
        return encoder.chunk(body.slice_but_for_states(ticks), out);
    }
    let middle = Tick(last.0 >> top_bit << top_bit);
    add_in_halves(body, ticks.start..middle, encoder, out)?;
    add_in_halves(body, middle..ticks.end, encoder, out)
}

/// What only one peer has is counted apart, so that it seldom decides where a chunk ends.
fn items_in(body: &Body, ticks: &Range<Tick>) -> usize {
    let changes =
        body.inputs.columns().map(|(_, _, column)| column.indexes_between(ticks, |change| change.tick).len());
    let shared = changes.sum::<usize>() + 4 * in_ticks(&body.commands, ticks, |command| command.tick).len();
    let events = body.events.iter().map(|events| events.indexes_between(ticks, |event| event.tick).len());
    let own = events.sum::<usize>()
        + in_ticks(&body.arrivals, ticks, |arrival| arrival.tick).len()
        + 4 * in_ticks(&body.incidents, ticks, |incident| incident.tick).len();
    shared.max(own)
}
