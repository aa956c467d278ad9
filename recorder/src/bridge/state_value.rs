//! A game's state as the named tree that is shown and compared.

use netinput_formats::Value;
use netinput_formats::state::StateRules;
use serde::Serialize;

use super::error::ValueError;
use super::marks::{STATE_SOME, byte_list, key_name, looks_like_none, marked, pair_list};
use super::snapshot::Snapshot;
use super::sorting::{compare, sort_pairs};
use super::tree::{MapKind, Tree};

/// A state as a trace with these rules stores it. To get a value back, use [`to_value`](super::to_value).
///
/// Hash tables are sorted. An enum's member is its name, or a map from its name to its data.
/// A map whose keys are not names or numbers is a list of pairs.
pub fn state_value(state: &(impl Serialize + ?Sized), rules: StateRules) -> Result<Value, ValueError> {
    Ok(shown(Tree::read(Snapshot::of(state, rules)?.tokens())?, rules))
}

impl Snapshot {
    /// The state as a new trace stores it.
    pub fn to_value(&self) -> Result<Value, ValueError> {
        self.unpacked().map_or_else(|| Ok(shown(Tree::read(self.tokens())?, StateRules::CURRENT)), Ok)
    }
}

fn shown(tree: Tree, rules: StateRules) -> Value {
    let show = |tree| shown(tree, rules);
    match tree {
        Tree::Leaf(Value::BigInt(digits)) if rules == StateRules::Format1 => Value::Text(digits.into()),
        Tree::Leaf(value) => value,
        Tree::Bytes(bytes) => byte_list(&bytes),
        Tree::Some(inner) => shown_some(show(*inner)),
        Tree::Fields(fields) => {
            Value::Map(fields.into_iter().map(|(name, part)| (name, show(part))).collect())
        }
        Tree::List(items) => Value::List(items.into_iter().map(show).collect()),
        Tree::Set(items) => {
            let mut items: Vec<_> = items.into_iter().map(show).collect();
            items.sort_by(compare);
            Value::List(items)
        }
        Tree::Map(kind, pairs) => {
            shown_map(kind, pairs.into_iter().map(|(key, value)| (show(key), show(value))).collect())
        }
    }
}

/// `Some` is shown as what it holds, unless that would be taken for `None`.
pub(super) fn shown_some(inner: Value) -> Value {
    if looks_like_none(&inner) { marked(STATE_SOME, inner) } else { inner }
}

pub(super) fn shown_map(kind: MapKind, mut pairs: Vec<(Value, Value)>) -> Value {
    if kind == MapKind::HashTable {
        sort_pairs(&mut pairs);
    }
    let Some(names) = pairs.iter().map(|pair| key_name(&pair.0)).collect::<Option<Vec<_>>>() else {
        return pair_list(pairs);
    };
    let entries = names.into_iter().zip(pairs.into_iter().map(|pair| pair.1)).collect();
    if kind == MapKind::HashTable { Value::Map(entries) } else { Value::OrderedMap(entries) }
}
