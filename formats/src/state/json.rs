//! Values as people and other programs write them, with no type tags.

use std::borrow::Borrow;
use std::fmt;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use serde_json::value::RawValue;

use super::Value;

/// A [`Value`] in the plain form of JSON output, logs and scripts.
///
/// Floats that are not finite are written as the strings `"NaN"`, `"inf"` and `"-inf"`. An
/// integer of any size is written as a bare number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plain<V = Value>(pub V);

impl<V: Borrow<Value>> Serialize for Plain<V> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0.borrow() {
            Value::Null => out.serialize_unit(),
            &Value::Bool(held) => out.serialize_bool(held),
            &Value::Int(int) => out.serialize_i64(int),
            &Value::UInt(int) => out.serialize_u64(int),
            Value::BigInt(digits) => {
                RawValue::from_string(digits.to_string()).map_err(ser::Error::custom)?.serialize(out)
            }
            &Value::F32(float) if float.is_finite() => out.serialize_f32(float),
            &Value::F64(float) if float.is_finite() => out.serialize_f64(float),
            float @ (Value::F32(_) | Value::F64(_)) => out.collect_str(float),
            Value::Text(words) => out.serialize_str(words),
            Value::List(items) => out.collect_seq(items.iter().map(Plain)),
            Value::Map(entries) | Value::OrderedMap(entries) => {
                out.collect_map(entries.iter().map(|(key, value)| (key, Plain(value))))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(AnyValue).map(Plain)
    }
}

struct AnyValue;

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, a bool, quoted text, a list or a map")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);
    visit_scalars!(visit_i128: i128, visit_u128: u128);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(Plain(item)) = list.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, Plain(value))) = map.next_entry::<String, Plain>()? {
            entries.push((key.into(), value));
        }
        Ok(Value::Map(entries))
    }
}
