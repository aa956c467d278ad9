//! States, set-ups and commands to and from JSON, with every digit and every float kept.

use std::sync::Arc;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{JsonError, JsonReader, Token};
use crate::{Value, limits};

/// How many keys a [`ValueReader`] remembers.
const KEYS: usize = 1024;

type Entry = (Arc<str>, Value);

/// Makes values from JSON. It remembers keys, since a game's states repeat the same few.
#[derive(Debug)]
pub struct ValueReader {
    keys: Box<[Option<Arc<str>>]>,
    /// The parts of the lists and objects that are open, so that each is allocated once.
    items: Vec<Value>,
    entries: Vec<Entry>,
}

impl Default for ValueReader {
    fn default() -> Self {
        Self { keys: vec![None; KEYS].into(), items: Vec::new(), entries: Vec::new() }
    }
}

impl ValueReader {
    /// Reads the next value.
    pub fn read(&mut self, json: &mut JsonReader<'_>) -> Result<Value, JsonError> {
        self.read_over(json, Value::Null)
    }

    /// Reads the value that a text starts with.
    pub fn parse(&mut self, text: &str) -> Result<Value, JsonError> {
        self.read(&mut JsonReader::new(text))
    }

    /// Reads the next value into the memory of a spare one, which is quicker the more alike they are.
    pub fn read_over(&mut self, json: &mut JsonReader<'_>, mut spare: Value) -> Result<Value, JsonError> {
        self.items.clear();
        self.entries.clear();
        self.value(json, limits::NESTING, &mut spare).map(|()| spare)
    }

    #[inline(always)]
    fn value(
        &mut self,
        json: &mut JsonReader<'_>,
        levels: usize,
        place: &mut Value,
    ) -> Result<(), JsonError> {
        match (json.token()?, place) {
            (Token::List, Value::List(items)) => self.list(json, levels, items)?,
            (Token::Object, Value::Map(entries)) => self.object(json, levels, entries)?,
            (Token::List, place) => {
                let mut items = Vec::new();
                self.list(json, levels, &mut items)?;
                *place = Value::List(items);
            }
            (Token::Object, place) => {
                let mut entries = Vec::new();
                self.object(json, levels, &mut entries)?;
                *place = Value::Map(entries);
            }
            (Token::Text(text), Value::Text(held)) if *held == text => {}
            (token, place) => *place = scalar(token),
        }
        Ok(())
    }

    fn list(
        &mut self,
        json: &mut JsonReader<'_>,
        levels: usize,
        items: &mut Vec<Value>,
    ) -> Result<(), JsonError> {
        let levels = json.inside(levels)?;
        let first = self.items.len();
        let mut count = 0;
        while json.next_item()? {
            let mut added = Value::Null;
            self.value(json, levels, items.get_mut(count).unwrap_or(&mut added))?;
            if count >= items.len() {
                self.items.push(added);
            }
            count += 1;
        }
        refill(items, count, &mut self.items, first);
        Ok(())
    }

    fn object(
        &mut self,
        json: &mut JsonReader<'_>,
        levels: usize,
        entries: &mut Vec<Entry>,
    ) -> Result<(), JsonError> {
        let levels = json.inside(levels)?;
        let first = self.entries.len();
        let mut count = 0;
        while let Some(key) = json.next_key()? {
            if let Some((_, held)) = entries.get_mut(count).filter(|entry| *entry.0 == *key) {
                self.value(json, levels, held)?;
                count += 1;
            } else {
                entries.truncate(count);
                let mut added = (self.shared(&key), Value::Null);
                self.value(json, levels, &mut added.1)?;
                self.entries.push(added);
            }
        }
        refill(entries, count, &mut self.entries, first);
        Ok(())
    }

    fn shared(&mut self, key: &str) -> Arc<str> {
        match &mut self.keys[xxh3_64(key.as_bytes()) as usize % KEYS] {
            Some(known) if **known == *key => Arc::clone(known),
            place => Arc::clone(place.insert(key.into())),
        }
    }
}

/// Keeps the first `kept` parts, and moves in those that were `added` from `first` on. No room is left
/// over, so a value takes no more memory than its own parts, whatever it was read over.
#[inline]
fn refill<T>(parts: &mut Vec<T>, kept: usize, added: &mut Vec<T>, first: usize) {
    parts.truncate(kept);
    if added.len() > first {
        parts.reserve_exact(added.len() - first);
        parts.extend(added.drain(first..));
    }
    parts.shrink_to_fit();
}

/// The value of a scalar. The start of a list or an object gives an empty one.
#[inline]
pub(super) fn scalar(token: Token<'_>) -> Value {
    match token {
        Token::Null => Value::Null,
        Token::Bool(held) => Value::Bool(held),
        Token::Integer("-0") => Value::F64(-0.0),
        Token::Integer(digits) => {
            digits.parse().map_or_else(|_| Value::integer(digits).unwrap_or_default(), Value::Int)
        }
        Token::Float(text) => Value::F64(float(text)),
        Token::Text(text) => Value::Text(text.into()),
        Token::List => Value::List(Vec::new()),
        Token::Object => Value::Map(Vec::new()),
    }
}

/// The float that a number's text stands for. One that is too large is an infinity.
#[inline]
pub(super) fn float(text: &str) -> f64 {
    text.parse().unwrap_or(f64::NAN)
}

/// Writes a value as JSON. A NaN is `NaN`, and an infinity is `1e99999`, which more parsers take
/// than `Infinity`.
pub fn write_value(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Null => out.extend(b"null"),
        Value::Bool(held) => write_plain(held, out),
        Value::Int(int) => write_plain(int, out),
        Value::UInt(int) => write_plain(int, out),
        Value::BigInt(digits) => out.extend(digits.as_bytes()),
        Value::F32(float) if float.is_finite() => write_plain(float, out),
        &Value::F32(float) => write_value(&Value::F64(float.into()), out),
        Value::F64(float) if float.is_finite() => write_plain(float, out),
        Value::F64(float) if float.is_nan() => out.extend(b"NaN"),
        Value::F64(float) => out.extend(if *float > 0.0 { "1e99999" } else { "-1e99999" }.as_bytes()),
        Value::Text(text) => write_plain(text, out),
        Value::List(items) => {
            out.push(b'[');
            for item in items {
                separate(out);
                write_value(item, out);
            }
            out.push(b']');
        }
        Value::Map(entries) | Value::OrderedMap(entries) => {
            out.push(b'{');
            for (key, item) in entries {
                write_key(key, out);
                write_value(item, out);
            }
            out.push(b'}');
        }
    }
}

/// Writes the comma before a part, unless it is the first of its list or object.
pub(super) fn separate(out: &mut Vec<u8>) {
    if !matches!(out.last(), Some(b'[' | b'{')) {
        out.push(b',');
    }
}

/// Writes what comes before the value of an object's entry.
pub(super) fn write_key(key: &str, out: &mut Vec<u8>) {
    separate(out);
    write_plain(key, out);
    out.push(b':');
}

fn write_plain(scalar: &(impl Serialize + ?Sized), out: &mut Vec<u8>) {
    serde_json::to_writer(out, scalar).expect("a scalar can always be written to memory");
}
