//! JSON as engines write it, read a token at a time.
//!
//! It is standard JSON with the words `NaN`, `Infinity` and `-Infinity`, or `nan`, `inf` and `-inf`.
//! A number is handed over as its text, so that no digit of it is lost. The common paths are always
//! inlined, so that a value which is only checked never has its tokens built.

use std::borrow::Cow;

use crate::limits;

/// Why a line of JSON cannot be used.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum JsonError {
    /// The line stops inside a value.
    #[error("the line ends before its JSON does")]
    Ends,
    /// The line is not JSON.
    #[error("expected {expected} at column {column}")]
    Syntax {
        /// What should have come.
        expected: &'static str,
        /// The place, in bytes from 1.
        column: usize,
    },
    /// The JSON is sound, and is not what its place takes.
    #[error("{0}")]
    Unfit(String),
}

impl JsonError {
    /// An error for JSON that its place does not take.
    #[cold]
    pub fn unfit(fault: impl ToString) -> Self {
        Self::Unfit(fault.to_string())
    }
}

/// A scalar, or the opening bracket of a list or an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number with no point and no exponent.
    Integer(&'a str),
    /// Any other number, in a form that `f64` parses.
    Float(&'a str),
    /// A string.
    Text(Cow<'a, str>),
    /// A list begins. Go through it with [`JsonReader::next_item`].
    List,
    /// An object begins. Go through it with [`JsonReader::next_key`].
    Object,
}

/// A place in one line of JSON.
#[derive(Clone, Debug)]
pub struct JsonReader<'a> {
    text: &'a str,
    at: usize,
    /// Whether the last token opened a list or an object, so that no comma is due.
    just_opened: bool,
    values: usize,
}

impl<'a> JsonReader<'a> {
    /// A reader at the start of the text.
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, just_opened: false, values: 0 }
    }

    /// How many values have been read, at any depth.
    pub fn values_read(&self) -> usize {
        self.values
    }

    /// Reads a scalar, or the start of a list or an object.
    #[inline(always)]
    pub fn token(&mut self) -> Result<Token<'a>, JsonError> {
        self.values += 1;
        match self.peek()? {
            b'0'..=b'9' | b'-' => self.number(),
            b'"' => self.string().map(Token::Text),
            bracket @ (b'[' | b'{') => {
                self.at += 1;
                self.just_opened = true;
                Ok(if bracket == b'[' { Token::List } else { Token::Object })
            }
            _ => self.word(),
        }
    }

    /// Whether the open list has another item, which must then be read.
    #[inline]
    pub fn next_item(&mut self) -> Result<bool, JsonError> {
        self.next_part(b']', "`,` or `]`")
    }

    /// The open object's next key, whose value must then be read.
    #[inline(always)]
    pub fn next_key(&mut self) -> Result<Option<Cow<'a, str>>, JsonError> {
        if !self.next_part(b'}', "`,` or `}`")? {
            return Ok(None);
        } else if self.peek()? != b'"' {
            return Err(self.expected("a key in double quotes"));
        }
        let key = self.string()?;
        if self.peek()? != b':' {
            return Err(self.expected("`:`"));
        }
        self.at += 1;
        Ok(Some(key))
    }

    /// Reads the next value if it is `null`, and says whether it was.
    pub fn take_null(&mut self) -> Result<bool, JsonError> {
        Ok(self.peek()? == b'n' && !self.text[self.at..].starts_with("na") && self.token()? == Token::Null)
    }

    /// Checks a whole value, and gives its text.
    pub fn raw(&mut self) -> Result<&'a str, JsonError> {
        self.raw_within(limits::NESTING)
    }

    /// [`raw`](Self::raw), for a value that may have this many levels of lists and objects.
    pub(super) fn raw_within(&mut self, levels: usize) -> Result<&'a str, JsonError> {
        self.peek()?;
        let start = self.at;
        self.skip(levels)?;
        Ok(&self.text[start..self.at])
    }

    /// Checks that nothing but white space is left.
    pub fn end(&mut self) -> Result<(), JsonError> {
        self.peek().map_or(Ok(()), |_| Err(self.expected("the end of the line")))
    }

    /// The levels that are left inside a list or an object, if it may be opened.
    #[inline]
    pub(super) fn inside(&self, levels: usize) -> Result<usize, JsonError> {
        levels.checked_sub(1).ok_or_else(|| {
            JsonError::unfit(format_args!("a value nests deeper than the limit of {}", limits::NESTING))
        })
    }

    fn skip(&mut self, levels: usize) -> Result<(), JsonError> {
        match self.token()? {
            Token::List => {
                let levels = self.inside(levels)?;
                while self.next_item()? {
                    self.skip(levels)?;
                }
            }
            Token::Object => {
                let levels = self.inside(levels)?;
                while self.next_key()?.is_some() {
                    self.skip(levels)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Result<u8, JsonError> {
        loop {
            match self.byte() {
                Some(b' ' | b'\t' | b'\r' | b'\n') => self.at += 1,
                Some(byte) => return Ok(byte),
                None => return Err(JsonError::Ends),
            }
        }
    }

    #[inline]
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[cold]
    fn expected(&self, expected: &'static str) -> JsonError {
        if self.at >= self.text.len() {
            JsonError::Ends
        } else {
            JsonError::Syntax { expected, column: self.at + 1 }
        }
    }

    #[inline(always)]
    fn next_part(&mut self, close: u8, expected: &'static str) -> Result<bool, JsonError> {
        let byte = self.peek()?;
        let first = std::mem::take(&mut self.just_opened);
        if byte == close {
            self.at += 1;
            return Ok(false);
        } else if self.values > limits::LINE_VALUES {
            let limit = limits::LINE_VALUES;
            return Err(JsonError::unfit(format_args!("the line has more than the limit of {limit} values")));
        } else if !first {
            if byte != b',' {
                return Err(self.expected(expected));
            }
            self.at += 1;
        }
        Ok(true)
    }

    fn word(&mut self) -> Result<Token<'a>, JsonError> {
        const WORDS: [&str; 10] =
            ["false", "true", "null", "NaN", "Infinity", "-Infinity", "nan", "-nan", "inf", "-inf"];
        let rest = &self.text[self.at..];
        let Some(word) = WORDS.into_iter().find(|word| rest.starts_with(word)) else {
            let is_cut = WORDS.iter().any(|word| word.starts_with(rest));
            return Err(if is_cut { JsonError::Ends } else { self.expected("a value") });
        };
        self.at += word.len();
        Ok(match word {
            "false" => Token::Bool(false),
            "true" => Token::Bool(true),
            "null" => Token::Null,
            float => Token::Float(float),
        })
    }

    #[inline(always)]
    fn number(&mut self) -> Result<Token<'a>, JsonError> {
        let start = self.at;
        self.at += usize::from(self.byte() == Some(b'-'));
        match self.byte() {
            Some(b'0') => self.at += 1,
            Some(b'1'..=b'9') => self.digits()?,
            _ => {
                self.at = start;
                return self.word();
            }
        }
        let whole_end = self.at;
        if self.byte() == Some(b'.') {
            self.at += 1;
            self.digits()?;
        }
        if let Some(b'e' | b'E') = self.byte() {
            self.at += 1;
            self.at += usize::from(matches!(self.byte(), Some(b'+' | b'-')));
            self.digits()?;
        }
        let text = &self.text[start..self.at];
        Ok(if self.at == whole_end { Token::Integer(text) } else { Token::Float(text) })
    }

    #[inline(always)]
    fn digits(&mut self) -> Result<(), JsonError> {
        let start = self.at;
        while let Some(b'0'..=b'9') = self.byte() {
            self.at += 1;
        }
        if self.at == start { Err(self.expected("a digit")) } else { Ok(()) }
    }

    #[inline(always)]
    fn string(&mut self) -> Result<Cow<'a, str>, JsonError> {
        let start = self.at;
        self.at += 1;
        while let Some(byte) = self.byte() {
            if byte == b'"' {
                self.at += 1;
                return Ok(self.text[start + 1..self.at - 1].into());
            } else if byte == b'\\' || byte < b' ' {
                break;
            }
            self.at += 1;
        }
        self.escaped_string(start).map(Cow::Owned)
    }

    /// Reads the rest of a string that has an escape in it.
    #[cold]
    fn escaped_string(&mut self, start: usize) -> Result<String, JsonError> {
        loop {
            match self.byte() {
                Some(b'"') => break,
                Some(b'\\') => self.at += 2,
                Some(b' '..) => self.at += 1,
                _ => return Err(self.expected("a closing quote")),
            }
        }
        self.at += 1;
        serde_json::from_str(&self.text[start..self.at]).map_err(|_| {
            JsonError::unfit(format_args!(
                "the string at column {} is not text: it has a bad escape, or half of a surrogate pair",
                start + 1
            ))
        })
    }
}
