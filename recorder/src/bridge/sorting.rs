//! The order in which a hash table's items are stored, so that equal tables give equal values.

use std::cmp::Ordering;

use netinput_formats::Value;

/// Sorts a map's entries by key.
pub(super) fn sort_pairs(pairs: &mut [(Value, Value)]) {
    pairs.sort_by(|a, b| compare(&a.0, &b.0).then_with(|| compare(&a.1, &b.1)));
}

/// An order in which only equal values tie.
pub(super) fn compare(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::UInt(a), Value::UInt(b)) => a.cmp(b),
        (Value::BigInt(a), Value::BigInt(b)) => (a.len(), a).cmp(&(b.len(), b)),
        (&Value::F32(a), &Value::F32(b)) => compare_floats(a.into(), b.into()),
        (&Value::F64(a), &Value::F64(b)) => compare_floats(a, b),
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        (Value::List(a), Value::List(b)) => compare_each(a, b, compare),
        (Value::Map(a), Value::Map(b)) | (Value::OrderedMap(a), Value::OrderedMap(b)) => {
            compare_each(a, b, |a, b| a.0.cmp(&b.0).then_with(|| compare(&a.1, &b.1)))
        }
        _ => rank(a).cmp(&rank(b)),
    }
}

/// All NaNs tie, and come last.
fn compare_floats(a: f64, b: f64) -> Ordering {
    if a.is_nan() || b.is_nan() { a.is_nan().cmp(&b.is_nan()) } else { a.total_cmp(&b) }
}

fn compare_each<T>(a: &[T], b: &[T], compare: impl Fn(&T, &T) -> Ordering) -> Ordering {
    let first = a.iter().zip(b).map(|(a, b)| compare(a, b)).find(|order| order.is_ne());
    first.unwrap_or(a.len().cmp(&b.len()))
}

fn rank(value: &Value) -> u8 {
    match value {
        Value::Null => 0,
        Value::Bool(held) => 1 + u8::from(*held),
        Value::Int(_) => 3,
        Value::UInt(_) => 4,
        Value::BigInt(_) => 5,
        Value::F32(_) => 6,
        Value::F64(_) => 7,
        Value::Text(_) => 8,
        Value::List(_) => 9,
        Value::Map(_) => 10,
        Value::OrderedMap(_) => 11,
    }
}
