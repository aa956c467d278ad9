//! A set-up, a command or a late join's state, as a value that can be given back exactly.

use std::collections::HashSet;

use netinput_formats::state::StateRules;
use netinput_formats::{Value, limits};
use serde::Serialize;

use super::error::ValueError;
use super::marks::{self, byte_list, is_mark_key, key_name, looks_like_none, marked, pair_list, spelt_key};
use super::snapshot::Snapshot;
use super::sorting::{compare, sort_pairs};
use super::tree::{MapKind, Tree};

/// Any value as a tree that [`from_value`](super::from_value) turns back, in its order.
///
/// # Errors
///
/// If its own `Serialize` fails, if it nests too deep, or if it writes one field's name twice, as
/// when a field has the name of its enum's tag.
pub fn to_value(value: &(impl Serialize + ?Sized)) -> Result<Value, ValueError> {
    let compact = Tree::read(Snapshot::of(value, StateRules::CURRENT)?.tokens())?;
    let value = match Snapshot::human_readable(value) {
        Ok(readable) => merged(&compact, &Tree::read(readable.tokens())?)?,
        // A type may insist on a compact format.
        Err(_) => merged(&compact, &compact)?,
    };
    if value.depth() > limits::NESTING { Err(ValueError::too_deep()) } else { Ok(value) }
}

/// One value that holds both of serde's forms. Only the parts in which they differ are there twice.
fn merged(compact: &Tree, readable: &Tree) -> Result<Value, ValueError> {
    Ok(match (compact, readable) {
        (Tree::Leaf(a), Tree::Leaf(b)) if a == b => a.clone(),
        (Tree::Bytes(a), Tree::Bytes(b)) if a == b => marked(marks::BYTES, byte_list(a)),
        (Tree::Some(a), Tree::Some(b)) => match merged(a, b)? {
            inner if looks_like_none(&inner) => marked(marks::SOME, inner),
            inner => inner,
        },
        (Tree::Fields(a), Tree::Fields(b)) if a.iter().map(|a| &a.0).eq(b.iter().map(|b| &b.0)) => {
            refuse_repeats(a.iter().map(|field| &*field.0))?;
            let fields = a.iter().zip(b).map(|((name, a), (_, b))| {
                Ok((name.clone(), merged(a, b).map_err(|error| error.inside(format_args!(".{name}")))?))
            });
            let fields: Vec<_> = fields.collect::<Result<_, ValueError>>()?;
            match &fields[..] {
                [(name, part)] if is_mark_key(name) => {
                    marked(marks::PAIRS, pair_list(vec![((**name).into(), part.clone())]))
                }
                _ => Value::Map(fields),
            }
        }
        (Tree::List(a), Tree::List(b)) if a.len() == b.len() => Value::List(merged_items(a, b)?),
        (Tree::Set(a), Tree::Set(b)) if a.len() == b.len() => {
            let mut items = merged_items(a, b)?;
            items.sort_by(compare);
            Value::List(items)
        }
        (Tree::Map(kind, a), Tree::Map(_, b)) if a.len() == b.len() => {
            let pairs = a.iter().zip(b).map(|(a, b)| Ok((merged(&a.0, &b.0)?, merged(&a.1, &b.1)?)));
            map(*kind, pairs.collect::<Result<_, ValueError>>()?)?
        }
        _ => marked(marks::FORMS, Value::List(vec![merged(compact, compact)?, merged(readable, readable)?])),
    })
}

fn merged_items(compact: &[Tree], readable: &[Tree]) -> Result<Vec<Value>, ValueError> {
    let item = |(index, (a, b))| merged(a, b).map_err(|error| error.inside(format_args!("[{index}]")));
    compact.iter().zip(readable).enumerate().map(item).collect()
}

/// The keys of a `Map` are read back as text, and those of an `OrderedMap` as what they spell. So a
/// hash table with integer keys is the second, sorted.
fn map(kind: MapKind, mut pairs: Vec<(Value, Value)>) -> Result<Value, ValueError> {
    match kind {
        MapKind::HashTable => sort_pairs(&mut pairs),
        MapKind::Flattened => refuse_repeats(pairs.iter().filter_map(|pair| as_text(&pair.0)))?,
        MapKind::Ordered => {}
    }
    let is_text_table = kind == MapKind::HashTable && pairs.iter().all(|pair| as_text(&pair.0).is_some());
    let is_misread = |text: &str| is_mark_key(text) || !is_text_table && spelt_key(text).is_some();
    let name = |(key, _): &(Value, Value)| key_name(key).filter(|_| !as_text(key).is_some_and(is_misread));
    let Some(names) = pairs.iter().map(name).collect::<Option<Vec<_>>>() else {
        return Ok(marked(marks::PAIRS, pair_list(pairs)));
    };
    let entries = names.into_iter().zip(pairs.into_iter().map(|pair| pair.1)).collect();
    Ok(if is_text_table { Value::Map(entries) } else { Value::OrderedMap(entries) })
}

fn as_text(key: &Value) -> Option<&str> {
    match key {
        Value::Text(text) => Some(text),
        _ => None,
    }
}

fn refuse_repeats<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<(), ValueError> {
    let mut seen = HashSet::new();
    match names.find(|name| !seen.insert(*name)) {
        Some(name) => Err(ValueError::new(format_args!(
            "it has two fields called `{name}`, so it could not be read back: rename one"
        ))),
        None => Ok(()),
    }
}
