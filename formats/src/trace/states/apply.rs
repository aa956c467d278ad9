//! Reading [changes](super::changes) straight into the state that they change.

use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::changes::Splice;
use crate::Value;

/// A state, or a part of one, that the next thing to be read changes.
pub(super) struct Apply<'a>(pub &'a mut Value);

impl<'de> DeserializeSeed<'de> for Apply<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        match self.0 {
            Value::Bool(held) => bool::deserialize(from).map(|new| *held = new),
            Value::Int(int) => i64::deserialize(from).map(|new| *int = new),
            Value::UInt(int) => u64::deserialize(from).map(|new| *int = new),
            Value::F32(float) => f32::deserialize(from).map(|new| *float = new),
            Value::F64(float) => f64::deserialize(from).map(|new| *float = new),
            Value::Text(text) => String::deserialize(from).map(|new| *text = new),
            Value::List(_) | Value::Map(_) | Value::OrderedMap(_) => from.deserialize_any(self),
            Value::Null | Value::BigInt(_) => Err(Error::custom("only a splice can change this part")),
        }
    }
}

impl<'de> Visitor<'de> for Apply<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the changes to a list or a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut changes: A) -> Result<(), A::Error> {
        match self.0 {
            Value::List(items) => {
                let mut next = 0;
                while let Some(index) = changes.next_key::<usize>()? {
                    let item = items.get_mut(index).filter(|_| index >= next);
                    let missing = || Error::custom(format!("the list has no later item {index}"));
                    changes.next_value_seed(Apply(item.ok_or_else(missing)?))?;
                    next = index + 1;
                }
            }
            Value::Map(entries) | Value::OrderedMap(entries) => {
                let mut rest = entries.iter_mut();
                while let Some(entry) = changes.next_key_seed(NextEntry(&mut rest))? {
                    changes.next_value_seed(Apply(entry))?;
                }
            }
            _ => return Err(Error::custom("this part is no list or map")),
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut both: A) -> Result<(), A::Error> {
        let splices: Vec<Splice> = both.next_element()?.unwrap_or_default();
        let spliced = match self.0 {
            Value::List(items) => splice(items, splices, |added| match added {
                Value::List(items) => Some(items),
                _ => None,
            }),
            Value::Map(entries) | Value::OrderedMap(entries) => {
                splice(entries, splices, |added| match added {
                    Value::Map(entries) => Some(entries),
                    _ => None,
                })
            }
            _ => None,
        };
        spliced.ok_or_else(|| Error::custom("a splice does not fit its list or map"))?;
        both.next_element_seed(Parts(self)).map(drop)
    }
}

/// The changes to the parts of a list or a map, with no more splices.
struct Parts<'a>(Apply<'a>);

impl<'de> DeserializeSeed<'de> for Parts<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_map(self.0)
    }
}

/// Finds the next of a map's entries that has the key which is read.
struct NextEntry<'a, 'map>(&'a mut std::slice::IterMut<'map, (Arc<str>, Value)>);

impl<'de, 'map> DeserializeSeed<'de> for NextEntry<'_, 'map> {
    type Value = &'map mut Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_str(self)
    }
}

impl<'map> Visitor<'_> for NextEntry<'_, 'map> {
    type Value = &'map mut Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key in quotes")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<Self::Value, E> {
        let entry = self.0.find(|entry| *entry.0 == *key);
        entry.map(|entry| &mut entry.1).ok_or_else(|| E::custom(format!("the map has no later key `{key}`")))
    }
}

/// None if the splices are out of order, out of range or of the wrong type.
fn splice<T>(parts: &mut Vec<T>, splices: Vec<Splice>, open: impl Fn(Value) -> Option<Vec<T>>) -> Option<()> {
    let length = parts.len();
    let mut old = std::mem::replace(parts, Vec::with_capacity(length)).into_iter();
    for (at, removed, added) in splices {
        let kept = at.checked_sub(length - old.len())?;
        old.len().checked_sub(kept)?.checked_sub(removed)?;
        parts.extend(old.by_ref().take(kept));
        old.by_ref().take(removed).for_each(drop);
        parts.extend(open(added)?);
    }
    parts.extend(old);
    Some(())
}
