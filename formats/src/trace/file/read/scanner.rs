//! Finds the chunks in a trace's text as it streams past, so that each is parsed on its own.
//!
//! That keeps memory to one chunk, and lets a file that was cut short give all its whole ones.

use std::collections::VecDeque;

use super::error::TraceError;
use crate::limits;

/// A part of the document, and the line that it starts on.
pub(super) struct Piece {
    pub text: Vec<u8>,
    pub line: usize,
}

#[derive(Default)]
pub(super) struct Scanner {
    /// The document without its chunks or the commas between them, but with their line breaks.
    pub outline: Vec<u8>,
    /// The length of the outline up to the `[` that opens the chunks.
    pub head: Option<usize>,
    /// Whole chunks that have not been taken yet.
    pub chunks: VecDeque<Piece>,
    /// Whether the document's last bracket has been seen.
    pub closed: bool,
    chunk: Option<Piece>,
    in_list: bool,
    depth: usize,
    lines: usize,
    lexeme: Lexeme,
}

/// What the last byte was part of. Brackets count only in code.
#[derive(Clone, Copy, Default)]
enum Lexeme {
    #[default]
    Code,
    Slash,
    LineComment,
    BlockComment {
        depth: usize,
        last: u8,
    },
    Text,
    Escape,
    RawOpening {
        hashes: usize,
    },
    Raw {
        hashes: usize,
        closing: Option<usize>,
    },
}

impl Lexeme {
    #[inline]
    fn after(self, byte: u8) -> Self {
        use Lexeme::*;
        match (self, byte) {
            (Slash, b'/') => LineComment,
            (Slash, b'*') => BlockComment { depth: 1, last: 0 },
            (RawOpening { hashes }, b'#') => RawOpening { hashes: hashes + 1 },
            (RawOpening { hashes }, b'"') => Raw { hashes, closing: None },
            (Code | Slash | RawOpening { .. }, _) => match byte {
                b'"' => Text,
                b'/' => Slash,
                b'r' => RawOpening { hashes: 0 },
                _ => Code,
            },
            (Text, b'"') | (LineComment, b'\n') | (BlockComment { depth: 1, last: b'*' }, b'/') => Code,
            (Text, b'\\') => Escape,
            (Text | Escape, _) => Text,
            (LineComment, _) => LineComment,
            (BlockComment { depth, last: b'*' }, b'/') => BlockComment { depth: depth - 1, last: 0 },
            (BlockComment { depth, last: b'/' }, b'*') => BlockComment { depth: depth + 1, last: 0 },
            (BlockComment { depth, .. }, last) => BlockComment { depth, last },
            (Raw { hashes, closing }, _) => {
                let closing =
                    if byte == b'"' { Some(0) } else { closing.filter(|_| byte == b'#').map(|n| n + 1) };
                if closing == Some(hashes) { Code } else { Raw { hashes, closing } }
            }
        }
    }
}

impl Scanner {
    pub fn feed(&mut self, text: &[u8]) -> Result<(), TraceError> {
        let mut copied = 0;
        let mut next = 0;
        while let Some(index) = self.next_of_interest(text, next) {
            let byte = text[index];
            next = index + 1;
            self.lines += usize::from(byte == b'\n');
            self.lexeme = self.lexeme.after(byte);
            match (self.lexeme, byte) {
                (Lexeme::Code, b'(' | b'[' | b'{') => {
                    self.depth += 1;
                    if (self.depth, byte) == (2, b'[') {
                        self.in_list = true;
                        self.head.get_or_insert(self.outline.len() + index + 1 - copied);
                    } else if (self.depth, byte, self.in_list) == (3, b'(', true) {
                        self.keep(&text[std::mem::replace(&mut copied, index)..index])?;
                        self.chunk = Some(Piece { text: Vec::new(), line: self.lines + 1 });
                    }
                }
                (Lexeme::Code, b')' | b']' | b'}') => {
                    self.depth = self.depth.saturating_sub(1);
                    self.in_list &= self.depth >= 2;
                    self.closed |= self.depth == 0 && self.head.is_some();
                    if self.depth == 2 && self.chunk.is_some() {
                        self.keep(&text[std::mem::replace(&mut copied, index + 1)..=index])?;
                        self.end_chunk();
                    }
                }
                (Lexeme::Code, b',') if self.depth == 2 && self.in_list => {
                    self.keep(&text[std::mem::replace(&mut copied, index + 1)..index])?;
                }
                _ => {}
            }
        }
        self.keep(&text[copied..])
    }

    /// The chunk that the text so far ends inside.
    pub fn unfinished(&self) -> Option<&Piece> {
        self.chunk.as_ref()
    }

    /// The first byte from a place on that may end a lexeme or a line, or open or close a bracket.
    #[inline]
    fn next_of_interest(&self, text: &[u8], from: usize) -> Option<usize> {
        let rest = &text[from..];
        let skipped = match self.lexeme {
            Lexeme::Text => memchr::memchr3(b'"', b'\\', b'\n', rest),
            Lexeme::Code if self.depth > 2 => {
                rest.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b',' | b'.' | b':' | b'-'))
            }
            _ => rest.first().map(|_| 0),
        };
        skipped.map(|skipped| from + skipped)
    }

    fn end_chunk(&mut self) {
        if let Some(chunk) = self.chunk.take() {
            self.outline.extend(std::iter::repeat_n(b'\n', self.lines + 1 - chunk.line));
            self.chunks.push_back(chunk);
        }
    }

    fn keep(&mut self, text: &[u8]) -> Result<(), TraceError> {
        let kept = self.chunk.as_mut().map_or(&mut self.outline, |chunk| &mut chunk.text);
        if kept.len() + text.len() > limits::CHUNK_BYTES {
            let limit = limits::CHUNK_BYTES >> 20;
            return Err(TraceError::TooLarge(format!(
                "its header or a chunk is over the limit of {limit} MiB"
            )));
        }
        kept.extend_from_slice(text);
        Ok(())
    }
}
