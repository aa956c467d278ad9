//! One way in which two states differ, and a bounded list of them.

use std::fmt;
use std::ops::Deref;

#[cfg(feature = "read")]
use serde::ser::{Serialize, SerializeMap, Serializer};

#[cfg(feature = "read")]
use super::json::Plain;
use super::numbers::ulps;
use super::path::StatePath;
use super::value::Value;
use crate::text;

/// About how many bytes a difference keeps of each side's value.
const VALUE_BYTES: usize = 16 << 10;

/// One part of a state that is not as expected. A huge path or value is abridged.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// Such as `#14.Body.velocity.x` or `ships[0].hp`.
    pub path: String,
    /// In what way it differs.
    pub kind: DifferenceKind,
    /// The expected side's value. None for a part that was added.
    pub expected: Option<Value>,
    /// The actual side's value. None for a part that was removed.
    pub actual: Option<Value>,
    whole_path: StatePath,
    /// How far apart two floats are that are not close, where that was asked for.
    far_ulps: Option<u64>,
}

/// The way in which a part differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DifferenceKind {
    /// It has another value.
    Value,
    /// It is a float that is off by a few units in the last place.
    Float {
        /// How many.
        ulps: u64,
    },
    /// It is a list of the same items, or an ordered map of the same keys, in another order.
    Order,
    /// Only the actual side has it.
    Added,
    /// Only the expected side has it.
    Removed,
}

impl DifferenceKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Float { .. } => "float",
            Self::Order => "order",
            Self::Added => "added",
            Self::Removed => "removed",
        }
    }
}

impl Difference {
    pub(super) fn new(path: StatePath, kind: DifferenceKind, values: [Option<&Value>; 2]) -> Self {
        let [expected, actual] = values.map(|value| value.map(|value| value.abridged(VALUE_BYTES)));
        Self { path: path.abridged(), kind, expected, actual, whole_path: path, far_ulps: None }
    }

    /// How many units in the last place two floats are apart, if they are close or have been
    /// [measured](Differences::measure_floats).
    pub fn ulps(&self) -> Option<u64> {
        if let DifferenceKind::Float { ulps } = self.kind { Some(ulps) } else { self.far_ulps }
    }

    /// Its path, with nothing left out.
    pub fn whole_path(&self) -> &StatePath {
        &self.whole_path
    }

    /// Whether `path` is this part or lies inside it.
    pub fn covers(&self, path: &str) -> bool {
        path == self.path || self.whole_path.covers(path)
    }

    /// The path without entity and list numbers, such as `#.Body.velocity.x` or `ships[].hp`.
    /// One fault has one field, whichever entity it strikes.
    pub fn field(&self) -> String {
        let mut numbered = false;
        let kept = self.path.chars().filter(|&c| {
            let dropped = numbered && c.is_ascii_digit();
            numbered = dropped || c == '#' || c == '[';
            !dropped
        });
        kept.collect()
    }
}

/// The first few hundred differences, which it derefs to, and a count of the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Differences {
    pub(super) kept: Vec<Difference>,
    pub(super) total: usize,
}

impl Differences {
    /// The most that are kept.
    pub const MOST_KEPT: usize = 500;

    /// How many there are, kept or not.
    pub fn total(&self) -> usize {
        self.total
    }

    /// Forgets them all.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Works out the distance between every two floats, however far apart they are.
    pub fn measure_floats(&mut self) {
        for difference in &mut self.kept {
            let values = difference.expected.as_ref().zip(difference.actual.as_ref());
            difference.far_ulps = values.and_then(|(expected, actual)| ulps(expected, actual));
        }
    }

    /// Moves some of those that are kept to the front. It asks about each once, in order.
    pub fn put_first(&mut self, is_first: impl FnMut(&Difference) -> bool) {
        let (first, rest): (Vec<_>, Vec<_>) = self.kept.drain(..).partition(is_first);
        self.kept.extend(first.into_iter().chain(rest));
    }
}

impl Deref for Differences {
    type Target = [Difference];

    fn deref(&self) -> &[Difference] {
        &self.kept
    }
}

impl<'a> IntoIterator for &'a Differences {
    type Item = &'a Difference;
    type IntoIter = std::slice::Iter<'a, Difference>;

    fn into_iter(self) -> Self::IntoIter {
        self.kept.iter()
    }
}

/// Joins several lists.
impl FromIterator<Self> for Differences {
    fn from_iter<I: IntoIterator<Item = Self>>(lists: I) -> Self {
        let mut all = Self::default();
        for list in lists {
            all.total += list.total;
            all.kept.extend(list.kept.into_iter().take(Self::MOST_KEPT - all.kept.len()));
        }
        all
    }
}

#[cfg(feature = "read")]
impl Serialize for Difference {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("path", &self.path)?;
        map.serialize_entry("kind", self.kind.name())?;
        map.serialize_entry("expected", &self.expected.as_ref().map(Plain))?;
        map.serialize_entry("actual", &self.actual.as_ref().map(Plain))?;
        if let Some(ulps) = self.ulps() {
            map.serialize_entry("ulps", &ulps)?;
        }
        map.end()
    }
}

/// One line that is safe to print. Long values are cut.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let brief = |value: &Option<Value>| {
            let whole = value.as_ref().map_or_else(String::new, Value::to_string);
            text::abridged(&whole, 72).into_owned()
        };
        let expected = brief(&self.expected);
        let actual = brief(&self.actual);
        write!(f, "{}: ", text::printable(if self.path.is_empty() { "the state" } else { &self.path }))?;
        match self.kind {
            DifferenceKind::Added => write!(f, "added, {actual}"),
            DifferenceKind::Removed => write!(f, "removed, was {expected}"),
            DifferenceKind::Order => {
                write!(f, "expected {expected}, actual {actual} (the same items, reordered)")
            }
            DifferenceKind::Value | DifferenceKind::Float { .. } => {
                write!(f, "expected {expected}, actual {actual}")?;
                self.ulps().map_or(Ok(()), |ulps| write!(f, " ({ulps} ULP apart)"))
            }
        }
    }
}
