//! How the name of a flat field tells its place in a nested input.
//!
//! `move.x` and `keys[2]` are paths. A key that would be misread is put in backticks. A field
//! named `aim?` holds the [`Form`] that `aim` has, where that is not always the same.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::values::{self, write_value};
use super::{JsonReader, Token};
use crate::state::path::{quoted, split_index, split_key};
use crate::{Value, limits};

/// What a part of an input is, apart from what it holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Absent,
    Null,
    /// The value that the part's own field holds.
    Scalar,
    Object,
    List(usize),
    /// The JSON of a scalar that the part's own field cannot hold, such as `false` among numbers.
    Literal(String),
}

impl Form {
    pub fn literal(scalar: &Value) -> Self {
        let mut json = Vec::new();
        write_value(scalar, &mut json);
        Self::Literal(String::from_utf8_lossy(&json).into())
    }

    pub fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "absent" => Self::Absent,
            "null" => Self::Null,
            "present" => Self::Scalar,
            "object" => Self::Object,
            _ => match (name.strip_prefix("list of "), JsonReader::new(name).token()) {
                (Some(length), _) => Self::List(length.parse().ok()?),
                (None, Ok(scalar @ (Token::Bool(_) | Token::Integer(_) | Token::Text(_)))) => {
                    Self::literal(&values::scalar(scalar))
                }
                _ => return None,
            },
        })
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => f.write_str("absent"),
            Self::Null => f.write_str("null"),
            Self::Scalar => f.write_str("present"),
            Self::Object => f.write_str("object"),
            Self::List(length) => write!(f, "list of {length}"),
            Self::Literal(json) => f.write_str(json),
        }
    }
}

/// A part of an input, with every key and item that it can have.
#[derive(Clone, Debug, Default)]
pub(super) struct Node<T> {
    pub own: T,
    pub keys: Vec<(Arc<str>, Self)>,
    pub items: Vec<Self>,
    by_key: HashMap<Arc<str>, usize>,
}

impl<T: Default> Node<T> {
    /// Where a key is in `keys`. Most objects have the same keys each time, so `likely` is tried first.
    #[inline]
    pub fn find_key(&self, key: &str, likely: usize) -> Option<usize> {
        match self.keys.get(likely) {
            Some((known, _)) if **known == *key => Some(likely),
            _ => self.by_key.get(key).copied(),
        }
    }

    /// [`Node::find_key`], which adds a key that is new.
    #[inline]
    pub fn add_key(&mut self, key: &str, likely: usize) -> usize {
        self.find_key(key, likely).unwrap_or_else(|| {
            self.by_key.insert(key.into(), self.keys.len());
            self.keys.push((key.into(), Self::default()));
            self.keys.len() - 1
        })
    }

    /// None for an index that would leave a gap.
    pub fn add_item(&mut self, index: usize) -> Option<&mut Self> {
        if index == self.items.len() {
            self.items.push(Self::default());
        }
        self.items.get_mut(index)
    }

    /// The part that a path names. None if it is no path.
    pub fn add_path(&mut self, path: &str) -> Option<&mut Self> {
        let mut node = self;
        let mut rest = path;
        for depth in 0..=limits::NESTING {
            if rest.is_empty() {
                return Some(node);
            }
            if rest.starts_with('[') {
                let (index, after) = split_index(rest)?;
                node = node.add_item(index)?;
                rest = after;
            } else {
                let (key, after) = split_key(if depth == 0 { rest } else { rest.strip_prefix('.')? })?;
                let index = node.add_key(&key, 0);
                node = &mut node.keys[index].1;
                rest = after;
            }
        }
        None
    }
}

/// The path of one of an object's keys.
pub(super) fn join(parent: &str, key: &str) -> String {
    let dot = if parent.is_empty() { "" } else { "." };
    if key.is_empty() || key.contains(['.', '[', '?', '`']) {
        format!("{parent}{dot}{}", quoted(key))
    } else {
        format!("{parent}{dot}{key}")
    }
}

/// The float that JSON has no number for, and that is therefore written as this string.
pub(super) fn spelt_float(text: &str) -> Option<f64> {
    matches!(text, "NaN" | "inf" | "-inf").then(|| text.parse().ok())?
}
