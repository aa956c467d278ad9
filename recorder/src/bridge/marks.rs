//! How a [`Value`] spells what it has no variant for.
//!
//! Serde reads a tagged, untagged or flattened type into a buffer first, without saying what it
//! expects. So a value that is to be given back must tell its own form. A mark is a map of one
//! entry, whose key is in parentheses.

use std::sync::Arc;

use netinput_formats::Value;

/// A `Some` of something that would be taken for `None`.
pub(super) const SOME: &str = "(some)";
/// Bytes, as a list of numbers.
pub(super) const BYTES: &str = "(bytes)";
/// A map whose keys cannot be spelt as names, as a list of pairs.
pub(super) const PAIRS: &str = "(pairs)";
/// The compact and the human-readable form of a type that has both, such as flags or an address.
/// Serde's buffer always asks for the second.
pub(super) const FORMS: &str = "(forms)";

/// The key that tells `Some(None)` from `None` in a state, and in all that format 1 stored.
pub(super) const STATE_SOME: &str = "Some";

/// A marked value, taken apart.
pub(super) enum Mark<'a> {
    Some(&'a Value),
    Bytes(&'a Value),
    Pairs(&'a [Value]),
    Forms { compact: &'a Value, readable: &'a Value },
}

impl<'a> Mark<'a> {
    pub fn of(value: &'a Value) -> Option<Self> {
        let [(key, inner)] = value.entries() else { return None };
        match (&**key, inner) {
            (SOME, _) => Some(Self::Some(inner)),
            (BYTES, Value::List(_)) => Some(Self::Bytes(inner)),
            (PAIRS, Value::List(pairs)) => Some(Self::Pairs(pairs)),
            (FORMS, Value::List(forms)) => {
                forms.as_array().map(|[compact, readable]| Self::Forms { compact, readable })
            }
            _ => None,
        }
    }
}

pub(super) fn marked(key: &str, value: Value) -> Value {
    Value::Map(vec![(key.into(), value)])
}

/// Whether a game's own key would be taken for a mark.
pub(super) fn is_mark_key(key: &str) -> bool {
    [SOME, BYTES, PAIRS, FORMS].contains(&key)
}

/// Whether a value would be read as `None`, or as `Some` of less than itself.
pub(super) fn looks_like_none(value: &Value) -> bool {
    match (Mark::of(value), value.entries()) {
        (Some(Mark::Some(_)), _) => true,
        (Some(Mark::Forms { compact, readable }), _) => looks_like_none(compact) || looks_like_none(readable),
        (_, [(key, inner)]) => **key == *STATE_SOME && looks_like_none(inner),
        _ => value.is_null(),
    }
}

/// A map's key as a name, if it is text, an integer or a bool.
pub(super) fn key_name(key: &Value) -> Option<Arc<str>> {
    match key {
        Value::Text(name) => Some(name.as_str().into()),
        Value::Bool(_) | Value::Int(_) | Value::UInt(_) | Value::BigInt(_) => Some(key.to_string().into()),
        _ => None,
    }
}

/// The integer or the bool that a key's name spells.
pub(super) fn spelt_key(name: &str) -> Option<Value> {
    name.parse().ok().map(Value::Bool).or_else(|| Value::integer(name))
}

pub(super) fn byte_list(bytes: &[u8]) -> Value {
    Value::List(bytes.iter().map(|&byte| Value::Int(byte.into())).collect())
}

pub(super) fn pair_list(pairs: Vec<(Value, Value)>) -> Value {
    Value::List(pairs.into_iter().map(|(key, value)| Value::List(vec![key, value])).collect())
}

/// The key and the value of one item of a [`pair_list`].
pub(super) fn as_pair(item: &Value) -> Option<&[Value; 2]> {
    match item {
        Value::List(pair) => pair.as_array(),
        _ => None,
    }
}
