//! A list, which goes in quotes if it is long. RON's own lists take ten times as long to read.

use std::fmt::{self, Write};
use std::marker::PhantomData;
use std::ops::Deref;

use ron::value::RawValue;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use crate::text::abridged;

/// The most items that are written in brackets.
const LONGEST_LIST: usize = 32;
/// The most items that room is made for before any is read.
const RESERVED: usize = 1 << 16;

/// Spelt as `[1,2,3]` or as `"1,2,3"`. Both are read, whatever their length.
pub(super) struct List<T>(pub Vec<T>);

impl<T> List<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl<T: Item + Serialize> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.len() <= LONGEST_LIST {
            return self.0.serialize(serializer);
        }
        let mut text = String::from('"');
        for item in self.iter() {
            item.spell(&mut text).map_err(ser::Error::custom)?;
            text.push(',');
        }
        text.pop();
        text.push('"');
        // As a string, it would be searched for characters to escape.
        RawValue::from_ron(&text).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de, T: Item + Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherSpelling(PhantomData))
    }
}

struct EitherSpelling<T>(PhantomData<T>);

impl<'de, T: Item + Deserialize<'de>> Visitor<'de> for EitherSpelling<T> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("items with commas between, in brackets or in quotes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect()
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        let mut items = Vec::with_capacity(RESERVED.min(text.len() / 2 + 1));
        let mut rest = text.trim_ascii();
        while !rest.is_empty() {
            if let Some((item, length)) = T::leading(rest) {
                items.push(item);
                rest = &rest[length..];
                continue;
            }
            let end = rest.bytes().position(|byte| byte == b',').unwrap_or(rest.len());
            let spelt = &rest[..end];
            let Some(item) = T::parse(spelt.trim_ascii()) else {
                return Err(E::custom(format_args!("`{}` in a list is no {}", abridged(spelt, 40), T::NAME)));
            };
            items.push(item);
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        Ok(List(items))
    }
}

/// What a list can hold, and how it is spelt in quotes.
pub(super) trait Item: Sized {
    /// What an error calls it.
    const NAME: &str;

    /// Adds its text, which has no comma, quote or backslash.
    fn spell(&self, out: &mut String) -> fmt::Result;

    fn parse(item: &str) -> Option<Self>;

    /// The first item of a list, and its length with its comma, if there is a quicker way to it than `parse`.
    #[inline]
    fn leading(_list: &str) -> Option<(Self, usize)> {
        None
    }
}

macro_rules! numbers {
    ($leading:expr, $($type:ty),*) => {$(
        impl Item for $type {
            const NAME: &str = stringify!($type);

            // A float's `Debug` is the shortest text that gives its bits back.
            fn spell(&self, out: &mut String) -> fmt::Result {
                write!(out, "{self:?}")
            }

            #[inline]
            fn parse(item: &str) -> Option<Self> {
                item.parse().ok()
            }

            #[inline(always)]
            fn leading(list: &str) -> Option<(Self, usize)> {
                $leading(list.as_bytes())
            }
        }
    )*};
}
numbers!(|_| None, f32, f64);
numbers!(leading_integer, u8, u32, u64, i32, i64);

/// It goes over the digits once, and does not branch on the sign, which no processor can predict.
#[inline(always)]
fn leading_integer<T: TryFrom<i64>>(list: &[u8]) -> Option<(T, usize)> {
    const SAFE_DIGITS: usize = 18;
    // Most gaps are one digit.
    if let [digit @ b'0'..=b'9', b',', ..] = *list {
        return Some((i64::from(digit - b'0').try_into().ok()?, 2));
    }
    let start = usize::from(list.first() == Some(&b'-'));
    let mut end = start;
    let mut size = 0_i64;
    while let digit @ b'0'..=b'9' = *list.get(end)? {
        size = size.wrapping_mul(10).wrapping_add((digit - b'0').into());
        end += 1;
    }
    // `-0` is left to `parse`, which refuses it for an unsigned type.
    let is_item = list[end] == b',' && size != 0 && end - start <= SAFE_DIGITS;
    let int = is_item.then(|| size * (1 - 2 * start as i64))?;
    Some((int.try_into().ok()?, end + 1))
}
