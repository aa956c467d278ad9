//! A list of numbers, which goes in quotes if it is long. RON's own lists take ten times as long to read.

use std::fmt::{self, Debug, Write};
use std::marker::PhantomData;
use std::ops::Deref;
use std::str::FromStr;

use ron::value::RawValue;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use crate::text::abridged;

/// The most numbers that are written as a list.
const LONGEST_LIST: usize = 32;

/// Spelt as `[1,2,3]` or as `"1,2,3"`. Both are read, whatever their length.
pub(super) struct Numbers<T>(pub Vec<T>);

impl<T> Deref for Numbers<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> FromIterator<T> for Numbers<T> {
    fn from_iter<I: IntoIterator<Item = T>>(numbers: I) -> Self {
        Self(numbers.into_iter().collect())
    }
}

impl<T: Debug + Serialize> Serialize for Numbers<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.len() <= LONGEST_LIST {
            return self.0.serialize(serializer);
        }
        let mut text = String::from('"');
        // A float's `Debug` is the shortest text that gives its bits back.
        self.iter().try_for_each(|number| write!(text, "{number:?},")).map_err(ser::Error::custom)?;
        text.pop();
        text.push('"');
        // As a string, it would be searched for characters to escape.
        RawValue::from_ron(&text).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de, T: Number + Deserialize<'de>> Deserialize<'de> for Numbers<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherSpelling(PhantomData))
    }
}

struct EitherSpelling<T>(PhantomData<T>);

impl<'de, T: Number + Deserialize<'de>> Visitor<'de> for EitherSpelling<T> {
    type Value = Numbers<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("numbers with commas between, in brackets or in quotes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect()
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        let mut numbers = Vec::with_capacity(text.len() / 2 + 1);
        let mut rest = text.trim_ascii();
        while !rest.is_empty() {
            if let Some((number, length)) = T::leading(rest) {
                numbers.push(number);
                rest = &rest[length..];
                continue;
            }
            let end = rest.bytes().position(|byte| byte == b',').unwrap_or(rest.len());
            let item = &rest[..end];
            let Ok(number) = item.parse().or_else(|_| item.trim_ascii().parse()) else {
                let kind = std::any::type_name::<T>();
                return Err(E::custom(format_args!("`{}` in a list is no {kind}", abridged(item, 40))));
            };
            numbers.push(number);
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        Ok(Numbers(numbers))
    }
}

/// What a list can hold.
pub(super) trait Number: FromStr {
    /// The first item of a list, and its length with its comma, if there is a quicker way to it than `parse`.
    #[inline]
    fn leading(_list: &str) -> Option<(Self, usize)> {
        None
    }
}

impl Number for f32 {}

impl Number for f64 {}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Number for $type {
            #[inline(always)]
            fn leading(list: &str) -> Option<(Self, usize)> {
                let (int, length) = leading_integer(list.as_bytes())?;
                Some((int.try_into().ok()?, length))
            }
        }
    )*};
}
integers!(u8, u32, u64, i32, i64);

/// It goes over the digits once, and does not branch on the sign, which no processor can predict.
#[inline(always)]
fn leading_integer(list: &[u8]) -> Option<(i64, usize)> {
    const SAFE_DIGITS: usize = 18;
    // Most gaps are one digit.
    if let [digit @ b'0'..=b'9', b',', ..] = *list {
        return Some(((digit - b'0').into(), 2));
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
    is_item.then(|| (size * (1 - 2 * start as i64), end + 1))
}
