//! Comparing what format 1 stored of a Rust game with what is stored today.

use std::collections::HashMap;

use netinput_formats::Value;

use super::marks::{Mark, as_pair};
use super::sorting::compare;
use super::state_value::{shown_map, shown_some};
use super::tree::MapKind;

/// Whether format 1 may have stored `old` for the state, set-up or command that is `new` today.
///
/// Format 1 sorted every map and set, and a set looks like any list. So the order of a list counts
/// only where `old` is not sorted.
pub fn matches_format_1(old: &Value, new: &Value) -> bool {
    same_but_for_sets(&spelt_as_format_1(old), &spelt_as_format_1(new))
}

fn spelt_as_format_1(value: &Value) -> Value {
    match (Mark::of(value), value) {
        (Some(Mark::Some(inner)), _) => shown_some(spelt_as_format_1(inner)),
        (Some(Mark::Bytes(inner) | Mark::Forms { compact: inner, .. }), _) => spelt_as_format_1(inner),
        (Some(Mark::Pairs(pairs)), _) => {
            let spelt = |[key, value]: &[Value; 2]| (spelt_as_format_1(key), spelt_as_format_1(value));
            shown_map(MapKind::HashTable, pairs.iter().filter_map(as_pair).map(spelt).collect())
        }
        (_, Value::BigInt(digits)) => Value::from(&**digits),
        (_, Value::List(items)) => Value::List(items.iter().map(spelt_as_format_1).collect()),
        (_, Value::Map(entries) | Value::OrderedMap(entries)) => {
            Value::Map(entries.iter().map(|(key, part)| (key.clone(), spelt_as_format_1(part))).collect())
        }
        _ => value.clone(),
    }
}

fn same_but_for_sets(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Map(a), Value::Map(b)) if a.len() == b.len() => {
            let by_key: HashMap<_, _> = b.iter().map(|(key, part)| (key, part)).collect();
            a.iter().all(|(key, a)| by_key.get(key).is_some_and(|b| same_but_for_sets(a, b)))
        }
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            let may_be_set = a.is_sorted_by(|a, b| compare(a, b).is_le());
            a.iter().zip(b).all(|(a, b)| same_but_for_sets(a, b))
                || may_be_set && sorted_throughout(old) == sorted_throughout(new)
        }
        _ => old == new,
    }
}

fn sorted_throughout(value: &Value) -> Value {
    match value {
        Value::List(items) => {
            let mut items: Vec<_> = items.iter().map(sorted_throughout).collect();
            items.sort_by(compare);
            Value::List(items)
        }
        Value::Map(entries) => {
            let mut entries: Vec<_> =
                entries.iter().map(|(key, part)| (key.clone(), sorted_throughout(part))).collect();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            Value::Map(entries)
        }
        _ => value.clone(),
    }
}
