//! The trace: what players did, tick by tick, and the checksums that a replay must reproduce.
//!
//! [`Trace`] is a whole trace in memory. [`TraceWriter`] writes one as play goes on.
//!
//! ```
//! use netinput_formats::input::{Field, Kind, Schema};
//! use netinput_formats::trace::{Header, Trace};
//! use netinput_formats::{Checksum, PlayerId, Tick, TickRate};
//!
//! let input = Schema::new(vec![Field::new("jump", Kind::Bool)])?;
//! let mut trace = Trace::new(Header::new("hop", TickRate::default(), input.clone()));
//! trace.body.inputs.push(Tick(0), PlayerId::FIRST.into(), &input.defaults(), &[true.into()]);
//! trace.body.checksums.push(Tick(0), Checksum(7));
//! trace.body.ticks.end = Tick(1);
//!
//! assert_eq!(Trace::from_bytes(&trace.to_bytes()?)?, trace);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod checksums;
mod file;
mod header;
mod history;
mod incident;
mod inputs;

use std::io::Read;
use std::path::Path;

pub use body::{Arrival, Body, Marker, Setting, Span, StoredState, in_ticks};
pub use checksums::{Checksums, Comparison, Digest};
pub use file::{FORMAT, TraceError, TraceFile, TraceReader, TraceWriter};
pub use header::{Capture, GameIdentity, Header, Resume, Start};
pub use history::{History, Request};
pub use incident::{Incident, Trouble};
pub use inputs::{Change, InputCursor, InputTracks};

use crate::input::Word;
use crate::output::{self, Existing, WriteError};
use crate::{PlayerSet, Slot, Tick};

/// A recording of one match, as one machine saw it.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// What was known before the first tick.
    pub header: Header,
    /// What happened.
    pub body: Body,
    /// False if the recording was cut short. What it does hold is sound.
    pub complete: bool,
}

/// Whether a file's name is that of a trace, in any letter case.
pub fn is_trace_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    // A browser saves a second copy as `trace.ron (1).zst`. Hidden files are editors' and macOS's.
    !name.starts_with('.') && (name.ends_with(".ron") || name.ends_with(".zst") && name.contains(".ron"))
}

/// Whether a file begins as a trace does, compressed or not, or as Git LFS's stand-in for any file.
pub fn starts_like_a_trace(file: impl Read) -> std::io::Result<bool> {
    let mut head = Vec::new();
    file.take(4096).read_to_end(&mut head)?;
    if head.starts_with(&zstd::zstd_safe::MAGICNUMBER.to_le_bytes())
        || head.starts_with(b"version https://git-lfs")
    {
        return Ok(true);
    }
    // This drops white space, a byte-order mark and the zeros of UTF-16.
    let text: String = head.into_iter().filter(u8::is_ascii_graphic).map(char::from).collect();
    let starts_like_ron = ["(", "//", "/*", "#!["].iter().any(|start| text.starts_with(start));
    Ok(starts_like_ron && text.contains("format:") && text.contains("header:("))
}

impl Trace {
    /// A trace of no ticks.
    pub fn new(header: Header) -> Self {
        Self { body: Body::starting_at(header.start.first_tick), header, complete: true }
    }

    /// Reads a `.ron.zst` or `.ron` file, whatever it is called.
    pub fn open(path: &Path) -> Result<Self, TraceError> {
        TraceReader::open(path)?.read_all()
    }

    /// Reads two files at once, as for comparing two peers.
    pub fn open_both([a, b]: [&Path; 2]) -> [Result<Self, TraceError>; 2] {
        std::thread::scope(|scope| {
            let b = scope.spawn(|| Self::open(b));
            [Self::open(a), b.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
        })
    }

    /// Reads a trace, compressed or not.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TraceError> {
        TraceReader::new(std::io::Cursor::new(bytes))?.read_all()
    }

    /// Writes the trace, whole or not at all. A name that ends in `.ron` is left uncompressed.
    pub fn save(&self, path: &Path, existing: Existing) -> Result<(), WriteError> {
        output::write(path, existing, |out| file::write_trace(self, file::Packing::for_path(path), out))
            .map(drop)
    }

    /// The bytes of the trace's `.ron.zst` file.
    pub fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        file::write_trace(self, file::Packing::Tight, &mut bytes)?;
        Ok(bytes)
    }

    /// The ticks that it covers.
    pub fn ticks(&self) -> std::ops::Range<Tick> {
        self.body.ticks.clone()
    }

    /// Everyone who is in the match at some time.
    pub fn players(&self) -> PlayerSet {
        let joins = self.body.presence.iter().filter(|change| change.joined).map(|change| change.player);
        self.header.start.players().iter().chain(joins).collect()
    }

    /// Who is in the match on a tick, its own joins and leaves counted.
    pub fn players_at(&self, tick: Tick) -> PlayerSet {
        let mut players = self.header.start.players();
        for change in self.body.presence.iter().take_while(|change| change.tick <= tick) {
            players.set(change.player, change.joined);
        }
        players
    }

    /// A slot's input on a tick, as it was sent.
    pub fn sent(&self, slot: Slot, tick: Tick) -> Vec<Word> {
        let mut input = self.header.input.defaults();
        self.body.inputs.read(slot, tick, &mut input);
        input
    }
}
