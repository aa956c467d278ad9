//! How the name of a flat field tells its place in a nested input.
//!
//! `move.x` and `keys[2]` are paths. A key that would be misread is put in backticks. A field
//! named `aim?` holds the [`Form`] that `aim` has, where that is not always the same.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::{Value, limits};

/// What a part of an input is, apart from what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Absent,
    Null,
    Scalar,
    Object,
    List(usize),
}

impl Form {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Map(_) | Value::OrderedMap(_) => Self::Object,
            Value::List(items) => Self::List(items.len()),
            _ => Self::Scalar,
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        match name.strip_prefix("list of ") {
            Some(length) => length.parse().ok().map(Self::List),
            None => [Self::Absent, Self::Null, Self::Scalar, Self::Object]
                .into_iter()
                .find(|form| form.to_string() == name),
        }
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
    pub fn key(&self, key: &str) -> Option<&Self> {
        self.by_key.get(key).map(|&index| &self.keys[index].1)
    }

    pub fn add_key(&mut self, key: &Arc<str>) -> &mut Self {
        let index = *self.by_key.entry(key.clone()).or_insert(self.keys.len());
        if index == self.keys.len() {
            self.keys.push((key.clone(), Self::default()));
        }
        &mut self.keys[index].1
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
        let (mut node, mut rest) = (self, path);
        for depth in 0..=limits::NESTING {
            if rest.is_empty() {
                return Some(node);
            }
            if let Some(item) = rest.strip_prefix('[') {
                let (index, after) = item.split_once(']')?;
                (node, rest) = (node.add_item(index.parse().ok()?)?, after);
            } else {
                let (key, after) = split_key(if depth == 0 { rest } else { rest.strip_prefix('.')? })?;
                (node, rest) = (node.add_key(&key.into()), after);
            }
        }
        None
    }
}

/// The path of one of an object's keys.
pub(super) fn join(parent: &str, key: &str) -> String {
    let dot = if parent.is_empty() { "" } else { "." };
    if key.is_empty() || key.contains(['.', '[', '?', '`']) {
        format!("{parent}{dot}`{}`", key.replace('`', "``"))
    } else {
        format!("{parent}{dot}{key}")
    }
}

fn split_key(path: &str) -> Option<(String, &str)> {
    if !path.starts_with('`') {
        let (key, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        return Some((key.into(), rest));
    }
    let (mut parts, mut rest) = (Vec::new(), path);
    while let Some(quoted) = rest.strip_prefix('`') {
        let (part, after) = quoted.split_once('`')?;
        parts.push(part);
        rest = after;
    }
    Some((parts.join("`"), rest))
}

/// The float that JSON has no number for, and that is therefore written as this string.
pub(super) fn spelt_float(text: &str) -> Option<f64> {
    matches!(text, "NaN" | "inf" | "-inf").then(|| text.parse().ok())?
}
