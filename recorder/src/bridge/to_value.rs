//! A game's value as a named tree, in the one form that all equal values share.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::Arc;

use netinput_formats::{Value, limits};
use serde::Serialize;

use super::tokens::Token;
use super::{Camera, Snapshot, ValueError};

/// The key that tells `Some(None)` from `None`. Any other `Some` is shown as what it holds.
pub(super) const SOME: &str = "Some";

/// Any value as a tree. [`from_value`](super::from_value) turns it back.
///
/// Maps and sets are sorted. An enum's member is its name, or a map from its name to its data.
/// A map whose keys are not names or numbers is a list of pairs.
pub fn to_value(value: &(impl Serialize + ?Sized)) -> Result<Value, ValueError> {
    Camera::once(value)?.to_value()
}

/// Whether `Some` of this value needs its key.
pub(super) fn looks_like_none(value: &Value) -> bool {
    match value.entries() {
        [(key, inner)] => **key == *SOME && looks_like_none(inner),
        _ => value.is_null(),
    }
}

impl Snapshot {
    /// The state as a tree.
    pub fn to_value(&self) -> Result<Value, ValueError> {
        Ok(Builder { tokens: self.tokens(), names: HashMap::new() }.next(0)?.unwrap_or_default())
    }
}

struct Builder<T> {
    tokens: T,
    names: HashMap<&'static str, Arc<str>>,
}

impl<'a, T: Iterator<Item = (Token, u128, &'a [u8])>> Builder<T> {
    /// The next value, or None where its list or map ends.
    fn next(&mut self, depth: usize) -> Result<Option<Value>, ValueError> {
        if depth > limits::NESTING {
            return Err(ValueError::new(format!("it nests deeper than the limit of {}", limits::NESTING)));
        }
        let found = self.tokens.find(|(token, ..)| !matches!(token, Token::Entry | Token::More));
        let Some((token, data, bytes)) = found else { return Ok(None) };
        Ok(Some(match token {
            Token::Unit | Token::None => Value::Null,
            Token::Bool => Value::Bool(data != 0),
            Token::Int(width) => {
                let spare = 128 - 8 * u32::from(width);
                match data.cast_signed() << spare >> spare {
                    int @ 0.. => unsigned(int.cast_unsigned()),
                    int => i64::try_from(int).map_or_else(|_| int.to_string().into(), Value::Int),
                }
            }
            Token::UInt(_) => unsigned(data),
            Token::F32 => f32::from_bits(data as u32).into(),
            Token::F64 => f64::from_bits(data as u64).into(),
            Token::Char => String::from_iter(char::from_u32(data as u32)).into(),
            Token::Text => String::from_utf8_lossy(bytes).into_owned().into(),
            Token::Bytes => Value::List(bytes.iter().map(|&byte| Value::Int(byte.into())).collect()),
            Token::Member(name) => name.into(),
            Token::Variant(name) => Value::Map(vec![self.field(name, depth)?]),
            Token::Some => match self.field(SOME, depth)? {
                entry if looks_like_none(&entry.1) => Value::Map(vec![entry]),
                (_, value) => value,
            },
            Token::Struct => {
                let mut fields = Vec::new();
                loop {
                    match self.tokens.next() {
                        Some((Token::Key(name), ..)) => fields.push(self.field(name, depth)?),
                        Some((Token::Skipped(_), ..)) => {}
                        _ => break Value::Map(fields),
                    }
                }
            }
            Token::Tuple | Token::List => Value::List(self.items(depth + 1)?),
            Token::Set => {
                let mut items = self.items(depth + 1)?;
                items.sort_by(order);
                Value::List(items)
            }
            // It may be shown as a list of pairs, which is two levels.
            Token::Map => map(self.items(depth + 2)?),
            Token::Close | Token::CloseUnordered => return Ok(None),
            Token::Key(_) | Token::Skipped(_) | Token::Entry | Token::More => return Ok(None),
        }))
    }

    fn field(&mut self, name: &'static str, depth: usize) -> Result<(Arc<str>, Value), ValueError> {
        let value = self.next(depth + 1)?.unwrap_or_default();
        Ok((Arc::clone(self.names.entry(name).or_insert_with(|| name.into())), value))
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Value>, ValueError> {
        std::iter::from_fn(|| self.next(depth).transpose()).collect()
    }
}

/// An integer too wide for a `Value` is its digits.
fn unsigned(int: u128) -> Value {
    u64::try_from(int).map_or_else(|_| int.to_string().into(), Value::from)
}

fn map(keys_and_values: Vec<Value>) -> Value {
    let mut items = keys_and_values.into_iter();
    let mut pairs: Vec<_> = std::iter::from_fn(|| items.next().zip(items.next())).collect();
    pairs.sort_by(|a, b| order(&a.0, &b.0).then_with(|| order(&a.1, &b.1)));
    let name = |(key, _): &(Value, Value)| match key {
        Value::Text(name) => Some(Arc::from(name.as_str())),
        Value::Bool(_) | Value::Int(_) | Value::UInt(_) => Some(key.to_string().into()),
        _ => None,
    };
    match pairs.iter().map(name).collect::<Option<Vec<_>>>() {
        Some(names) => Value::Map(names.into_iter().zip(pairs.into_iter().map(|pair| pair.1)).collect()),
        None => Value::List(pairs.into_iter().map(|(key, value)| Value::List(vec![key, value])).collect()),
    }
}

/// An order in which only equal values tie.
fn order(a: &Value, b: &Value) -> Ordering {
    fn each<T>(a: &[T], b: &[T], order: impl Fn(&T, &T) -> Ordering) -> Ordering {
        let first = a.iter().zip(b).map(|(a, b)| order(a, b)).find(|order| order.is_ne());
        first.unwrap_or(a.len().cmp(&b.len()))
    }
    let rank = |value: &Value| match value {
        Value::Null => 0,
        Value::Bool(held) => 1 + u8::from(*held),
        Value::Int(_) => 3,
        Value::UInt(_) => 4,
        Value::F32(_) => 5,
        Value::F64(_) => 6,
        Value::Text(_) => 7,
        Value::List(_) => 8,
        Value::Map(_) => 9,
        Value::BigInt(_) => 10,
        Value::OrderedMap(_) => 11,
    };
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::UInt(a), Value::UInt(b)) => a.cmp(b),
        (Value::F32(a), Value::F32(b)) => a.total_cmp(b),
        (Value::F64(a), Value::F64(b)) => a.total_cmp(b),
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        (Value::List(a), Value::List(b)) => each(a, b, order),
        (Value::Map(a), Value::Map(b)) => each(a, b, |a, b| a.0.cmp(&b.0).then_with(|| order(&a.1, &b.1))),
        _ => rank(a).cmp(&rank(b)),
    }
}
