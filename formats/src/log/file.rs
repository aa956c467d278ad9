//! A log's bytes as numbered lines of text, however the file is compressed or encoded.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::input::SchemaError;
use crate::limits;
use crate::text::printable;

const GZIP: [u8; 2] = [0x1f, 0x8b];
const ZSTD: [u8; 4] = zstd::zstd_safe::MAGICNUMBER.to_le_bytes();
/// How much of a file's text is searched for a line that shows it to be a log.
const SEARCHED_BYTES: u64 = 1 << 20;
/// What a line costs to read beyond its bytes, in bytes of text.
const LINE_COST: u64 = 32;

/// Why a log makes no trace. Every message is safe to print.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A line is wrong.
    #[error("line {line}: {}", printable(fault))]
    Line {
        /// The line's number, from 1.
        line: u64,
        /// What is wrong with it.
        fault: String,
    },
    /// No one line is wrong, and the log as a whole makes no match.
    #[error("{}", printable(.0))]
    Whole(String),
    /// The inputs make no schema.
    #[error(transparent)]
    Schema(#[from] SchemaError),
}

impl LogError {
    /// An error in the line with this number.
    pub fn at(line: u64, fault: impl ToString) -> Self {
        Self::Line { line, fault: fault.to_string() }
    }
}

/// A log that can be read through more than once.
pub struct LogFile<R> {
    file: R,
    stored: u64,
    bytes_read: Cell<u64>,
}

impl<R: Read + Seek> LogFile<R> {
    /// Takes the file as long as it is now, since a game may still be writing it.
    pub fn new(mut file: R) -> io::Result<Self> {
        let stored = file.seek(SeekFrom::End(0))?;
        Ok(Self { file, stored, bytes_read: Cell::new(0) })
    }

    /// The file's size.
    pub fn stored_bytes(&self) -> u64 {
        self.stored
    }

    /// Whether a line near the start is a log's header or one of its ticks.
    pub fn looks_like_a_log(&mut self) -> bool {
        let Ok(lines) = self.lines() else { return false };
        let mut text = lines.text.take(SEARCHED_BYTES);
        let mut bytes = Vec::new();
        while text.read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
            let line = String::from_utf8_lossy(&bytes);
            let has = |key: &str| line.contains(&format!("\"{key}\""));
            let fills_the_search = bytes.len() as u64 == SEARCHED_BYTES;
            if line.starts_with("(format:") {
                return false;
            } else if trimmed(&line).starts_with('{')
                && (has("game") && (has("tick_rate") || fills_the_search)
                    || has("tick") && ["inputs", "checksum", "state"].into_iter().any(has))
            {
                return true;
            }
            bytes.clear();
        }
        false
    }

    /// The lines, from the first.
    pub fn lines(&mut self) -> Result<Lines<'_>, LogError> {
        self.file.rewind()?;
        self.bytes_read.set(0);
        let counted = Counted { file: (&mut self.file).take(self.stored), count: &self.bytes_read };
        let mut file = BufReader::with_capacity(1 << 16, counted);
        let start = file.fill_buf()?;
        let mut text: Box<dyn BufRead> = if start.starts_with(&GZIP) {
            Box::new(BufReader::with_capacity(1 << 16, flate2::bufread::MultiGzDecoder::new(file)))
        } else if start.starts_with(&ZSTD) {
            Box::new(BufReader::with_capacity(1 << 16, zstd::Decoder::with_buffer(file)?))
        } else {
            Box::new(file)
        };
        let mark = Encoding::for_bom(text.fill_buf().map_err(unreadable)?);
        let is_utf16 = mark.is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8);
        if is_utf16 {
            text = Box::new(BufReader::new(DecodeReaderBytesBuilder::new().build(text)));
        }
        Ok(Lines {
            text,
            is_utf16,
            line: String::new(),
            number: 0,
            is_cut: false,
            text_bytes: 0,
            allowance: limits::log_work(self.stored),
            stored: self.stored,
            bytes_read: &self.bytes_read,
        })
    }
}

struct Counted<'a, R> {
    file: R,
    count: &'a Cell<u64>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&count| self.count.set(self.count.get() + count as u64))
    }
}

/// One reading of a [`LogFile`].
pub struct Lines<'a> {
    text: Box<dyn BufRead + 'a>,
    is_utf16: bool,
    line: String,
    number: u64,
    is_cut: bool,
    text_bytes: u64,
    /// The work that the file may still ask for, in bytes of text.
    allowance: u64,
    stored: u64,
    bytes_read: &'a Cell<u64>,
}

impl Lines<'_> {
    /// Moves to the next line that is not blank. False at the end of the file.
    pub fn advance(&mut self) -> Result<bool, LogError> {
        const LONGEST: u64 = limits::LINE_BYTES as u64;
        while !self.is_cut {
            let mut bytes = std::mem::take(&mut self.line).into_bytes();
            bytes.clear();
            match self.text.by_ref().take(LONGEST + 1).read_until(b'\n', &mut bytes) {
                Ok(0) => break,
                Ok(_) => {}
                Err(error) => self.stop(error)?,
            }
            self.number += 1;
            self.text_bytes += bytes.len() as u64;
            self.charge(bytes.len() as u64 + LINE_COST)?;
            if bytes.len() as u64 > LONGEST {
                return Err(self.error(format_args!("it is longer than the limit of {} MiB", LONGEST >> 20)));
            } else if self.stored.max(self.text_bytes) > limits::LOG_BYTES {
                let limit = limits::LOG_BYTES >> 30;
                return Err(LogError::Whole(format!("it is larger than the limit of {limit} GiB")));
            }
            self.line = self.decode(bytes)?;
            if !self.text().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The line, without the white space around it.
    pub fn text(&self) -> &str {
        trimmed(&self.line)
    }

    /// The line's number, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// An error in this line.
    pub fn error(&self, fault: impl ToString) -> LogError {
        LogError::at(self.number, fault)
    }

    /// False if another line is known to follow this one.
    pub fn may_be_last(&mut self) -> Result<bool, LogError> {
        let is_blank = |byte: &u8| byte.is_ascii_whitespace() || *byte == 0;
        match self.text.fill_buf() {
            Ok(ahead) => Ok(ahead.iter().all(is_blank)),
            Err(error) => self.stop(error).map(|()| true),
        }
    }

    /// Whether a compressed file has ended in the middle of its data.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// How much of the file has been read, from 0 to 1.
    pub fn fraction_read(&self) -> f32 {
        self.bytes_read.get() as f32 / self.stored.max(1) as f32
    }

    /// Counts work, in bytes of text, against what a file of this size may ask for.
    pub fn charge(&mut self, cost: u64) -> Result<(), LogError> {
        self.allowance = self.allowance.checked_sub(cost).ok_or_else(|| {
            LogError::Whole(format!(
                "its {} bytes expand to far more than a log's do: {}",
                self.stored,
                limits::HOW_TO_RAISE
            ))
        })?;
        Ok(())
    }

    /// Takes an early end of compressed data as a cut, and fails on any other error.
    fn stop(&mut self, error: io::Error) -> Result<(), LogError> {
        self.is_cut |= error.kind() == io::ErrorKind::UnexpectedEof;
        if self.is_cut { Ok(()) } else { Err(unreadable(error)) }
    }

    fn decode(&self, mut bytes: Vec<u8>) -> Result<String, LogError> {
        // After a power cut, a file can end in zeros. Before them, it can end inside a character.
        while bytes.pop_if(|byte| *byte == 0).is_some() {}
        let text = match String::from_utf8(bytes) {
            Ok(text) => text,
            Err(error) if error.utf8_error().error_len().is_none() => {
                String::from_utf8_lossy(error.as_bytes()).into_owned()
            }
            Err(error) => {
                let column = error.utf8_error().valid_up_to() + 1;
                let fault =
                    format!("the bytes at column {column} are not UTF-8 text: write the log as UTF-8");
                return Err(self.error(fault));
            }
        };
        // The UTF-16 decoder's only sign of a bad byte is the replacement character.
        let bad = char::REPLACEMENT_CHARACTER;
        if self.is_utf16 && text.trim_end_matches(bad).contains(bad) {
            return Err(self.error("some of its bytes are not UTF-16 text"));
        }
        Ok(text)
    }
}

/// A program that opens the file again for each line writes a byte-order mark before each.
fn trimmed(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

fn unreadable(error: io::Error) -> LogError {
    match error.raw_os_error() {
        Some(_) => error.into(),
        None => LogError::Whole(format!("its compressed data is damaged: {error}")),
    }
}
