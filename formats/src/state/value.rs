//! The tree that states, set-ups and commands are shown and stored as.

use std::fmt::{self, Write};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::path::{KeySpelling, StatePath, Step, split_index, strip_key};
use crate::text;

/// Any value that a game has: a state, a set-up or a command.
///
/// Floats compare by their bits, except that all NaNs are equal. Its own serde form is tagged,
/// so that every type comes back exactly; [`Plain`](super::Plain) is the form that people write.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Value {
    /// Nothing: `None`, `null`, a null entity.
    #[default]
    Null,
    /// A bool.
    Bool(bool),
    /// Any integer that fits an `i64`.
    Int(i64),
    /// An integer above `i64::MAX`.
    UInt(u64),
    /// A 32-bit float.
    F32(f32),
    /// A 64-bit float.
    F64(f64),
    /// Text, or an enum's member.
    Text(String),
    /// Items in order. Paths read `ships[0]`.
    List(Vec<Value>),
    /// Named parts whose order does not count: a struct, a JSON object or a hash table. Paths read
    /// `Body.position`.
    Map(Vec<(Arc<str>, Value)>),
    /// The decimal digits of an integer that does not fit 64 bits. [`Value::integer`] makes one.
    BigInt(#[serde(deserialize_with = "big_digits")] Box<str>),
    /// Named parts whose order counts, such as an `IndexMap`.
    OrderedMap(Vec<(Arc<str>, Value)>),
}

fn big_digits<'de, D: Deserializer<'de>>(from: D) -> Result<Box<str>, D::Error> {
    match Value::integer(&String::deserialize(from)?) {
        Some(Value::BigInt(digits)) => Ok(digits),
        _ => Err(de::Error::custom("a `BigInt` holds the digits of an integer that does not fit 64 bits")),
    }
}

impl Value {
    /// The integer of any size that `text` spells: decimal digits with no leading zero, after an
    /// optional minus sign.
    pub fn integer(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_decimal = matches!(digits.as_bytes(), [b'0'] | [b'1'..=b'9', ..])
            && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_decimal.then(|| {
            let narrow = text.parse().map(Self::Int).or_else(|_| text.parse().map(Self::UInt));
            narrow.unwrap_or_else(|_| Self::BigInt(text.into()))
        })
    }

    /// Whether it is a map, ordered or not.
    pub fn is_map(&self) -> bool {
        matches!(self, Self::Map(_) | Self::OrderedMap(_))
    }

    /// Whether it is `Null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// A map's entry.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| *entry.0 == *key).map(|entry| &entry.1)
    }

    /// A map's entries. Anything else has none.
    pub fn entries(&self) -> &[(Arc<str>, Self)] {
        match self {
            Self::Map(entries) | Self::OrderedMap(entries) => entries,
            _ => &[],
        }
    }

    /// A list's items. Anything else has none.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// Whether it has no parts. An empty map or list is a leaf.
    pub fn is_leaf(&self) -> bool {
        self.items().is_empty() && self.entries().is_empty()
    }

    /// The part at a spelt [`StatePath`], such as `#2.Body.position.x` or `ships[0].hp`.
    pub fn at(&self, path: &str) -> Option<&Self> {
        if path.is_empty() {
            return Some(self);
        }
        if let Self::List(items) = self {
            let (index, rest) = split_index(path)?;
            return items.get(index)?.at(rest);
        }
        // A key can have dots in it, so each key that the path starts with is tried, shortest first.
        let mut starts: Vec<_> =
            self.entries().iter().filter_map(|(key, part)| Some((strip_key(path, key)?, part))).collect();
        starts.sort_by_key(|(rest, _)| std::cmp::Reverse(rest.len()));
        starts.into_iter().find_map(|(rest, part)| part.at(rest))
    }

    /// Any number as an `f64`.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(int) => Some(int as f64),
            Self::UInt(int) => Some(int as f64),
            Self::BigInt(ref digits) => digits.parse().ok(),
            Self::F32(float) => Some(float.into()),
            Self::F64(float) => Some(float),
            _ => None,
        }
    }

    /// How many levels of lists and maps it has.
    pub fn depth(&self) -> usize {
        match self {
            Self::List(items) => 1 + items.iter().map(Self::depth).max().unwrap_or(0),
            Self::Map(entries) | Self::OrderedMap(entries) => {
                1 + entries.iter().map(|entry| entry.1.depth()).max().unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// About how many bytes of memory its parts take.
    pub fn memory(&self) -> usize {
        // An allocation takes about this much more than was asked for, and a key has two counts.
        const OVERHEAD: usize = 32;
        match self {
            Self::Text(text) => OVERHEAD + text.len(),
            Self::BigInt(digits) => OVERHEAD + digits.len(),
            Self::List(items) => {
                items.capacity() * size_of::<Self>() + items.iter().map(Self::memory).sum::<usize>()
            }
            Self::Map(entries) | Self::OrderedMap(entries) => {
                let parts = entries.iter().map(|(key, value)| OVERHEAD + key.len() + value.memory());
                entries.capacity() * size_of::<(Arc<str>, Self)>() + parts.sum::<usize>()
            }
            _ => 0,
        }
    }

    /// How many leaves it has.
    pub fn leaf_count(&self) -> usize {
        let parts = self.items().iter().chain(self.entries().iter().map(|entry| &entry.1));
        parts.map(Self::leaf_count).sum::<usize>().max(1)
    }

    /// Visits every leaf with its path.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut impl FnMut(&StatePath, &'a Self)) {
        self.walk(&StatePath::default(), true, visit);
    }

    /// One flat map from each leaf's abridged path to its value. It is for values that people write,
    /// in which a key such as `keys[2]` is itself a path, so no key is put in backticks.
    pub fn flatten(&self) -> Self {
        let mut leaves = Vec::new();
        if !(self.is_map() && self.is_leaf()) {
            let mut keep =
                |path: &StatePath, leaf: &Self| leaves.push((path.abridged().into(), leaf.clone()));
            self.walk(&StatePath::default(), false, &mut keep);
        }
        Self::Map(leaves)
    }

    fn walk<'a>(&'a self, path: &StatePath, quotes: bool, visit: &mut impl FnMut(&StatePath, &'a Self)) {
        if self.is_leaf() {
            return visit(path, self);
        }
        for (index, item) in self.items().iter().enumerate() {
            item.walk(&path.join(Step::Index(index)), quotes, visit);
        }
        let spelling = quotes.then(|| KeySpelling::among(self.entries().iter().map(|entry| &*entry.0)));
        for (key, part) in self.entries() {
            let step =
                spelling.as_ref().map_or_else(|| Step::Key(key.clone()), |spelling| spelling.step(key));
            part.walk(&path.join(step), quotes, visit);
        }
    }

    /// A copy of about `bytes` bytes at most. A text that is cut ends with `...`, and a list or a map
    /// with a part that says how many more it has.
    pub fn abridged(&self, mut bytes: usize) -> Self {
        self.abridged_within(&mut bytes)
    }

    fn abridged_within(&self, bytes: &mut usize) -> Self {
        const PART_BYTES: usize = 16;
        fn cut(whole: &str, bytes: &mut usize) -> String {
            let kept = text::abridged(whole, (*bytes).max(PART_BYTES));
            *bytes = bytes.saturating_sub(kept.len());
            kept.into()
        }
        *bytes = bytes.saturating_sub(PART_BYTES);
        match self {
            Self::Text(words) => Self::Text(cut(words, bytes)),
            Self::BigInt(digits) if digits.len() > (*bytes).max(64) => Self::Text(cut(digits, bytes)),
            Self::List(items) => {
                let mut kept: Vec<_> = items
                    .iter()
                    .map_while(|item| (*bytes > 0).then(|| item.abridged_within(bytes)))
                    .collect();
                let more = items.len() - kept.len();
                kept.extend((more > 0).then(|| format!("... {more} more").into()));
                Self::List(kept)
            }
            Self::Map(entries) | Self::OrderedMap(entries) => {
                let mut kept: Vec<(Arc<str>, Self)> = (entries.iter())
                    .map_while(|(key, part)| {
                        (*bytes > 0).then(|| (cut(key, bytes).into(), part.abridged_within(bytes)))
                    })
                    .collect();
                let more = entries.len() - kept.len();
                kept.extend((more > 0).then(|| ("...".into(), format!("{more} more").into())));
                if matches!(self, Self::Map(_)) { Self::Map(kept) } else { Self::OrderedMap(kept) }
            }
            scalar => scalar.clone(),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::UInt(a), Self::UInt(b)) => a == b,
            (Self::F32(a), Self::F32(b)) => a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan(),
            (Self::F64(a), Self::F64(b)) => a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan(),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Map(a), Self::Map(b)) | (Self::OrderedMap(a), Self::OrderedMap(b)) => a == b,
            (Self::BigInt(a), Self::BigInt(b)) => a == b,
            _ => false,
        }
    }
}

/// One line that is safe to print to a terminal.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { ", " };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(held) => write!(f, "{held}"),
            Self::Int(int) => write!(f, "{int}"),
            Self::UInt(int) => write!(f, "{int}"),
            Self::BigInt(digits) => f.write_str(digits),
            Self::F32(float) => write!(f, "{float:?}"),
            Self::F64(float) => write!(f, "{float:?}"),
            Self::Text(words) => f.write_str(&text::printable(words)),
            Self::List(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_char(']')
            }
            Self::Map(entries) | Self::OrderedMap(entries) => {
                f.write_char('{')?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{}: {value}", comma(index), text::printable(key))?;
                }
                f.write_char('}')
            }
        }
    }
}

macro_rules! value_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
value_from!(bool => Bool, i32 => Int, i64 => Int, f32 => F32, f64 => F64, &str => Text, String => Text);

impl From<i128> for Value {
    fn from(int: i128) -> Self {
        let narrow = i64::try_from(int).map(Self::Int).or_else(|_| u64::try_from(int).map(Self::UInt));
        narrow.unwrap_or_else(|_| Self::BigInt(int.to_string().into()))
    }
}

impl From<u128> for Value {
    fn from(int: u128) -> Self {
        u64::try_from(int).map_or_else(|_| Self::BigInt(int.to_string().into()), Self::from)
    }
}

impl From<u64> for Value {
    fn from(int: u64) -> Self {
        i64::try_from(int).map_or(Self::UInt(int), Self::Int)
    }
}
