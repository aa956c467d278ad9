//! Reading a trace a chunk at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::chunk::{Chunk, Progress};
use super::frames::Frames;
use super::scanner::Scanner;
use super::{FORMAT, RON_LEVELS, TraceError};
use crate::trace::{Body, Header, Trace};
use crate::{limits, text};

/// Bytes of text to scan at a time, so that few chunks wait to be parsed however many a frame has.
const SCAN_BYTES: usize = 1 << 16;

/// Gives a trace's header at once, and then its chunks. [`Trace::open`] reads them all.
pub struct TraceReader<R = Box<dyn Source>> {
    document: Document<R>,
    header: Header,
    progress: Progress,
    chunks: u64,
    complete: bool,
}

/// A trace's text, on its way from the frames to the scanner.
struct Document<R> {
    frames: Frames<R>,
    scanner: Scanner,
    frame: Vec<u8>,
    scanned: usize,
}

impl<R: BufRead + Seek> Document<R> {
    /// Scans some more of the text. False at its end.
    fn advance(&mut self) -> Result<bool, TraceError> {
        if self.scanned == self.frame.len() {
            (self.frame, self.scanned) = Default::default();
            let Some(frame) = self.frames.next()? else { return Ok(false) };
            self.frame = frame;
        }
        let end = self.frame.len().min(self.scanned + SCAN_BYTES);
        self.scanner.feed(&self.frame[std::mem::replace(&mut self.scanned, end)..end])?;
        Ok(true)
    }
}

/// Something that a trace can be read from.
pub trait Source: BufRead + Seek + Send {}

impl<T: BufRead + Seek + Send> Source for T {}

/// The document, less the text of its chunks.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Outline {
    format: u32,
    header: Header,
    #[serde(rename = "chunks")]
    _chunks: Vec<()>,
    /// The count that closes a finished recording.
    #[serde(default)]
    ticks: u64,
}

/// What every version of the format starts with.
#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

fn parse<T: DeserializeOwned>(text: &str, first_line: usize) -> Result<T, TraceError> {
    // ron counts more levels when it reads, and whatever was written must open.
    ron::Options::default().with_recursion_limit(2 * RON_LEVELS).from_str(text).map_err(|error| {
        TraceError::Invalid {
            line: first_line + error.span.start.line - 1,
            fault: text::ron_fault(&error.code),
        }
    })
}

fn parse_outline(text: &[u8]) -> Result<Outline, TraceError> {
    let text = encoding_rs::UTF_8.decode(text).0;
    match parse::<Outline>(&text, 1) {
        Ok(outline) if outline.format == FORMAT => Ok(outline),
        parsed => Err(match (parse::<Versioned>(&text, 1), parsed) {
            (Ok(Versioned { format }), _) if format > FORMAT => TraceError::Newer(format),
            (_, Err(invalid)) if looks_like_a_trace(&text) => invalid,
            _ => TraceError::Foreign,
        }),
    }
}

/// A suite passes over RON that is not a trace, so a cut or a slip in editing must not make one so.
fn looks_like_a_trace(text: &str) -> bool {
    let keys = ["format:", "header:", "chunks:"].into_iter().filter(|key| text.contains(key));
    keys.count() >= 2 || format!("(format: {FORMAT}, header:").starts_with(text)
}

impl TraceReader {
    /// Opens a file and reads its header.
    ///
    /// With the `report` feature, `bug.zip` is the first trace in that report, and
    /// `bug.zip/b.ron.zst` is the one of that name.
    pub fn open(path: &Path) -> Result<Self, TraceError> {
        #[cfg(feature = "report")]
        if let Some((bytes, stored)) = crate::report::extract(path)? {
            return Self::of(Frames::new(Box::new(Cursor::new(bytes)) as _, Some(stored))?);
        }
        let mut file = File::open(path)?;
        if file.stream_position().is_err() {
            // A pipe, as from `git show`.
            return Self::new(Box::new(Cursor::new(text::read_whole(file, limits::TRACE_BYTES)?)));
        }
        Self::new(Box::new(BufReader::with_capacity(1 << 16, file)))
    }
}

impl<R: BufRead + Seek> TraceReader<R> {
    /// Reads the header of a trace, compressed or not.
    pub fn new(file: R) -> Result<Self, TraceError> {
        Self::of(Frames::new(file, None)?)
    }

    fn of(frames: Frames<R>) -> Result<Self, TraceError> {
        let mut document = Document { frames, scanner: Scanner::default(), frame: Vec::new(), scanned: 0 };
        let head = loop {
            if let Some(length) = document.scanner.head {
                break [&document.scanner.outline[..length], b"])"].concat();
            }
            match document.advance()? {
                true => {}
                false if document.frames.cut => return Err(TraceError::NoHeader),
                false => break std::mem::take(&mut document.scanner.outline),
            }
        };
        let header = parse_outline(&head)?.header;
        if header.start.first_tick.0 > limits::FIRST_TICK {
            return Err(TraceError::TooLarge(format!("its first tick is above {}", limits::FIRST_TICK)));
        }
        Ok(Self {
            document,
            chunks: 0,
            progress: Progress::new(header.start.first_tick),
            header,
            complete: false,
        })
    }

    /// What was known before the first tick.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How much of the file has been read, from 0 to 1.
    pub fn fraction_read(&mut self) -> f32 {
        self.document.frames.fraction_read()
    }

    /// Whether the recording was finished. It is known once there are no more chunks.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The next chunk, to [`Body::append`] to those before it.
    pub fn next_chunk(&mut self) -> Result<Option<Body>, TraceError> {
        let piece = loop {
            if let Some(piece) = self.document.scanner.chunks.pop_front() {
                break piece;
            }
            if !self.document.advance()? {
                return self.check_end().map(|()| None);
            }
        };
        let invalid = |fault| TraceError::Invalid { line: piece.line, fault };
        let text = str::from_utf8(&piece.text).map_err(|fault| invalid(fault.to_string()))?;
        let body =
            parse::<Chunk>(text, piece.line)?.decode(&self.header, &mut self.progress).map_err(invalid)?;
        self.chunks += 1;
        self.check_limits()?;
        Ok(Some(body))
    }

    /// Reads the rest of the trace.
    pub fn read_all(mut self) -> Result<Trace, TraceError> {
        let mut body = Body::starting_at(self.progress.next_tick);
        while let Some(chunk) = self.next_chunk()? {
            body.append(chunk);
        }
        Ok(Trace { header: self.header, body, complete: self.complete })
    }

    fn check_limits(&self) -> Result<(), TraceError> {
        let Progress { entries, steps, next_tick, .. } = self.progress;
        let (stored, ticks) = (self.document.frames.stored, next_tick - self.header.start.first_tick);
        if entries > limits::ENTRIES {
            Err(TraceError::TooLarge(format!("it has more than {} entries", limits::ENTRIES)))
        } else if self.chunks > limits::FIRST_CHUNKS + stored * limits::CHUNKS_PER_BYTE {
            Err(TraceError::expands(stored))
        } else if ticks + steps > limits::FIRST_STEPS + stored * limits::STEPS_PER_BYTE {
            Err(TraceError::TooLarge(format!(
                "its {stored} bytes claim {} ticks and rollback steps, far more than any recording of that size",
                ticks + steps
            )))
        } else {
            Ok(())
        }
    }

    fn check_end(&mut self) -> Result<(), TraceError> {
        let scanner = &self.document.scanner;
        if !scanner.closed {
            // A bracket or quote lost in editing leaves the document open too, but its end is there.
            return match scanner.unfinished() {
                Some(piece) if has_closing(&piece.text) => Err(TraceError::Invalid {
                    line: piece.line,
                    fault: "a bracket or quote is not closed".into(),
                }),
                _ => Ok(()),
            };
        }
        let claimed = parse_outline(&scanner.outline)?.ticks;
        let found = self.progress.next_tick - self.header.start.first_tick;
        if claimed != found {
            return Err(TraceError::Damaged(format!("it should have {claimed} ticks, and it has {found}")));
        }
        self.complete = true;
        Ok(())
    }
}

fn has_closing(text: &[u8]) -> bool {
    let last_line = text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next();
    last_line.is_some_and(|line| line.starts_with(b"], ticks:"))
}
