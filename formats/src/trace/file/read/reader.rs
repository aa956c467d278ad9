//! Reading a trace a chunk at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use serde::de::DeserializeOwned;

use super::budget::Budget;
use super::decoder::Decoder;
use super::error::TraceError;
use super::format_2::Outline;
use super::frames::Frames;
use super::report::Extracted;
use super::scanner::{Piece, Scanner};
use super::{format_1, report};
use crate::trace::file::encoder::FORMAT;
use crate::trace::header::Header;
use crate::trace::page::Pager;
use crate::trace::recorded_match::Trace;
use crate::trace::states::{Opening, States};
use crate::{limits, ron_text, text};

/// Bytes of text to scan at a time, so that few chunks wait to be parsed however many a frame has.
const SCAN_BYTES: usize = 1 << 16;

/// Gives a trace's header at once, and then reads its ticks a part at a time.
pub struct TraceReader<R = Box<dyn TraceBytes>> {
    document: Document<R>,
    format: u32,
    /// Whether the file says that it was whole when it was written.
    finished: bool,
    /// What has been read, but for the states, which come in any order.
    trace: Trace,
    states: States,
    decoder: Decoder,
    budget: Budget,
    pager: Option<Pager>,
}

/// Something that a trace can be read from.
pub trait TraceBytes: BufRead + Seek + Send {}

impl<T: BufRead + Seek + Send> TraceBytes for T {}

/// A trace's text, on its way from the frames to the scanner.
struct Document<R> {
    frames: Frames<R>,
    scanner: Scanner,
    piece: Vec<u8>,
    scanned: usize,
}

impl<R: BufRead + Seek> Document<R> {
    /// Scans some more of the text. False at its end.
    fn advance(&mut self) -> Result<bool, TraceError> {
        if self.scanned == self.piece.len() {
            self.scanned = 0;
            if !self.frames.next(&mut self.piece)? {
                return Ok(false);
            }
        }
        let end = self.piece.len().min(self.scanned + SCAN_BYTES);
        self.scanner.feed(&self.piece[std::mem::replace(&mut self.scanned, end)..end])?;
        Ok(true)
    }

    /// The document as far as its first chunk, closed so that it can be parsed.
    fn head(&mut self) -> Result<Vec<u8>, TraceError> {
        loop {
            if let Some(length) = self.scanner.head {
                return Ok([&self.scanner.outline[..length], b"])"].concat());
            }
            match self.advance()? {
                true => {}
                false if self.frames.cut => return Err(TraceError::NoHeader),
                false => return Ok(std::mem::take(&mut self.scanner.outline)),
            }
        }
    }
}

impl Trace {
    /// Reads a `.ron.zst` or `.ron` file, whatever it is called, into memory.
    pub fn open(path: &Path) -> Result<Self, TraceError> {
        TraceReader::open(path)?.read_all()
    }

    /// Reads a trace, compressed or not.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TraceError> {
        TraceReader::new(Cursor::new(bytes))?.read_all()
    }
}

impl TraceReader {
    /// Opens a file and reads its header.
    ///
    /// `bug.zip` is the first trace in that report, and `bug.zip/b.ron.zst` is the one of that name.
    pub fn open(path: &Path) -> Result<Self, TraceError> {
        if let Some(Extracted { bytes, stored, memory }) = report::extract(path)? {
            return Self::of(Frames::new(Box::new(Cursor::new(bytes)) as _, Some(stored))?, memory);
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
        let frames = Frames::new(file, None)?;
        let memory = limits::trace_memory(frames.stored);
        Self::of(frames, memory)
    }

    fn of(frames: Frames<R>, memory: u64) -> Result<Self, TraceError> {
        let mut budget = Budget::new(frames.stored, memory);
        let mut document = Document { frames, scanner: Scanner::default(), piece: Vec::new(), scanned: 0 };
        let head = document.head()?;
        let format = declared_format(&head)?;
        let head = as_text(&head, 1)?;
        budget.admit_header(head)?;
        let Outline { finished, header, .. } = parse_outline(head, format)?;
        if header.start.first_tick.0 > limits::FIRST_TICK {
            return Err(TraceError::TooLarge(format!("its first tick is above {}", limits::FIRST_TICK)));
        }
        let decoder = Decoder::new(header.start.first_tick);
        let trace = Trace { complete: false, ..Trace::new(header) };
        Ok(Self {
            document,
            format,
            finished,
            trace,
            states: States::default(),
            decoder,
            budget,
            pager: None,
        })
    }

    /// Has a long trace [paged out](crate::trace::Body::page_out) as it is read, so that it takes
    /// about as much memory as a short one. That suits whatever goes through it from start to end.
    #[must_use]
    pub fn paged(mut self) -> Self {
        self.budget.is_streamed = true;
        self.pager = Some(Pager::default());
        self
    }

    /// What was known before the first tick.
    pub fn header(&self) -> &Header {
        &self.trace.header
    }

    /// The ticks that have been read, without their states.
    pub fn so_far(&self) -> &Trace {
        &self.trace
    }

    /// How much of the file has been read, from 0 to 1.
    pub fn fraction_read(&self) -> f32 {
        self.document.frames.fraction_read()
    }

    /// Reads a little more. False once there is no more.
    pub fn read_some(&mut self) -> Result<bool, TraceError> {
        let has_more = !self.document.scanner.chunks.is_empty() || self.document.advance()?;
        if self.document.scanner.chunks.is_empty() {
            return Ok(has_more);
        }
        while let Some(piece) = self.document.scanner.chunks.pop_front() {
            self.add(&piece)?;
        }
        if let Some(pager) = &mut self.pager {
            pager.has_seen(self.document.frames.fraction_read());
            if pager.is_needed(|| self.budget.inputs + self.budget.history + self.states.memory()) {
                self.trace.body.page_out(pager);
                self.states.page_out(pager);
            }
        }
        self.budget.states = self.states.memory();
        self.budget.check(0).map(|()| true)
    }

    /// Reads the rest of the trace.
    pub fn read_all(mut self) -> Result<Trace, TraceError> {
        while self.read_some()? {}
        self.trace.complete = self.is_closed()?;
        self.states.sort();
        self.trace.body.states = self.states;
        self.trace.body.sort_loose_items();
        Ok(self.trace)
    }

    fn add(&mut self, piece: &Piece) -> Result<(), TraceError> {
        let invalid = |fault: String| TraceError::Invalid { line: piece.line, fault };
        let text = as_text(&piece.text, piece.line)?;
        if self.format > 1
            && let Some(opening) = Opening::of(text)
        {
            if opening.is_whole {
                self.budget.admit_state(text)?;
            }
            return self.states.push_record(opening, text).map_err(|fault| invalid(fault.into()));
        }
        self.budget.admit_chunk(text)?;
        let (chunk, states) = match self.format {
            1 => parse::<format_1::Chunk>(text, piece.line)?.upgrade(),
            _ => (parse(text, piece.line)?, Vec::new()),
        };
        if !states.is_empty() {
            self.budget.admit_state(text)?;
        }
        for state in states {
            self.states.push_unsorted(state.tick, state.value).map_err(|error| invalid(error.to_string()))?;
        }
        self.decoder.add(chunk, &mut self.trace, &mut self.budget).map_err(invalid)
    }

    /// Whether the document has its end. Only a recording that never finished may lack it.
    fn is_closed(&self) -> Result<bool, TraceError> {
        let scanner = &self.document.scanner;
        let found = self.trace.body.tick_count();
        if !scanner.closed {
            // A bracket or quote lost in editing leaves the document open too, but its end is there.
            return match scanner.unfinished() {
                Some(piece) if has_closing(&piece.text) => Err(TraceError::Invalid {
                    line: piece.line,
                    fault: "a bracket or quote is not closed".into(),
                }),
                _ if self.finished => Err(TraceError::Damaged(format!(
                    "it was a finished trace, and has lost all that came after {}",
                    text::counted(found, "tick")
                ))),
                _ => Ok(false),
            };
        }
        let claimed = parse_outline(as_text(&scanner.outline, 1)?, self.format)?.ticks;
        if claimed != found {
            return Err(TraceError::Damaged(format!("it should have {claimed} ticks, and it has {found}")));
        }
        Ok(true)
    }
}

fn as_text(bytes: &[u8], first_line: usize) -> Result<&str, TraceError> {
    // A text with a byte-order mark may have been compressed again.
    str::from_utf8(bytes).map(|text| text.trim_start_matches('\u{feff}')).map_err(|fault| {
        let line = first_line + bytes[..fault.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        TraceError::Invalid { line, fault: "it has bytes that are not UTF-8 text".into() }
    })
}

fn parse<T: DeserializeOwned>(text: &str, first_line: usize) -> Result<T, TraceError> {
    ron_text::reading().from_str(text).map_err(|error| TraceError::Invalid {
        line: first_line + error.span.start.line - 1,
        fault: ron_text::fault(&error.code),
    })
}

fn parse_outline(text: &str, format: u32) -> Result<Outline, TraceError> {
    if format == 1 { parse(text, 1).map(format_1::Outline::upgrade) } else { parse(text, 1) }
}

/// The version that a document says it is in. It is found without parsing, since a later format may be any RON.
fn declared_format(head: &[u8]) -> Result<u32, TraceError> {
    let text: String = String::from_utf8_lossy(head).split_whitespace().collect();
    // A suite passes over RON that is not a trace, so a cut or a slip in editing must not make one so.
    let keys = ["format:", "header:", "chunks:"].into_iter().filter(|key| text.contains(key)).count();
    let starts = ["(format:1,header:", "(format:2,finished:true,header:", "(format:2,finished:false,header:"];
    if keys < 2 && (text.is_empty() || !starts.iter().any(|start| start.starts_with(&text))) {
        return Err(TraceError::Foreign);
    }
    let digits =
        text.split_once("format:").and_then(|parts| parts.1.split(|c: char| !c.is_ascii_digit()).next());
    match digits.and_then(|digits| digits.parse().ok()).unwrap_or(FORMAT) {
        0 => Err(TraceError::Foreign),
        format @ ..=FORMAT => Ok(format),
        format => Err(TraceError::Newer(format)),
    }
}

fn has_closing(text: &[u8]) -> bool {
    let last_line = text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next();
    last_line.is_some_and(|line| line.starts_with(b"], ticks:"))
}
