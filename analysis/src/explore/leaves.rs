//! A state as a flat list of scalars, each with hashes of where it is.

use netinput_formats::Value;
use netinput_formats::game::Probe;
use netinput_formats::state::{Comparison, Pair};
use xxhash_rust::xxh3::xxh3_64;

use super::hashing::mix;

/// A list of at most this many items may be a vector, or hold one number for each of a few players.
const SHORT_LIST: usize = 4;

/// One scalar of a state, the size of a list or a map, or a probe's value.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    /// Its path without indexes and ids, which like things share.
    pub field: u64,
    /// Its whole path.
    pub path: u64,
    /// Two leaves may be the coordinates of one thing if either of these is the same in both, and not 0.
    /// The first is for `ship.x` and `ship.y`, and the second for `x[0]` and `y[0]`.
    pub owners: [u64; 2],
    /// A hash of its value.
    pub value: u64,
    /// Its value, if that is a finite number or a bool.
    pub number: Option<f64>,
    pub is_nan: bool,
}

/// Where the walk over a state is.
#[derive(Clone, Copy, Default)]
struct Position {
    field: u64,
    path: u64,
    owners: [u64; 2],
}

impl Leaf {
    /// A whole number that belongs to nothing else.
    pub fn count(name: u64, count: u64) -> Self {
        Self {
            field: name,
            path: name,
            owners: [0; 2],
            value: count,
            number: Some(count as f64),
            is_nan: false,
        }
    }

    pub fn shares_an_owner(&self, other: &Self) -> bool {
        self.owners.iter().zip(other.owners).any(|(&ours, theirs)| ours != 0 && ours == theirs)
    }
}

/// Whether a value is NaN, as a float or as JSON has it.
pub(super) fn is_nan(value: &Value) -> bool {
    value.as_f64().is_some_and(f64::is_nan) || matches!(value, Value::Text(text) if text == "NaN")
}

/// Adds the leaves of a state.
pub(super) fn add_state(state: &Value, leaves: &mut Vec<Leaf>) {
    walk(state, Position::default(), leaves);
}

/// Adds the values of some probes, and how often each place was reached.
pub(super) fn add_probes(probes: &[Probe], leaves: &mut Vec<Leaf>) {
    let mut calls: Vec<(u64, u64)> = Vec::new();
    let first = leaves.len();
    for Probe { site, value } in probes {
        let name = mix(xxh3_64(site.name.as_bytes()), site.line.into());
        walk(value, Position { field: name, path: name, owners: [0; 2] }, leaves);
        match calls.iter_mut().find(|call| call.0 == name) {
            Some(call) => call.1 += 1,
            None => calls.push((name, 1)),
        }
    }
    leaves.extend(calls.into_iter().map(|(name, count)| Leaf::count(mix(name, 1), count)));
    // A game may well probe a NaN in order to deal with it.
    leaves[first..].iter_mut().for_each(|leaf| leaf.is_nan = false);
}

fn walk(value: &Value, at: Position, leaves: &mut Vec<Leaf>) {
    let size = |size: usize| Leaf { path: mix(at.path, 0), ..Leaf::count(mix(at.field, 0), size as u64) };
    match value {
        Value::List(items) => {
            leaves.push(size(items.len()));
            for (index, item) in (1..).zip(items) {
                let vector = if items.len() <= SHORT_LIST { at.path } else { 0 };
                let is_coordinate = vector != 0 && item.is_leaf();
                let field = mix(at.field, if is_coordinate { index } else { kind_of(item) });
                let owners = [vector, mix(at.owners[0], index)];
                walk(item, Position { field, path: mix(at.path, index), owners }, leaves);
            }
        }
        Value::Map(entries) | Value::OrderedMap(entries) => {
            leaves.push(size(entries.len()));
            for (key, part) in entries {
                let whole = xxh3_64(key.as_bytes());
                let field = without_id(key).map_or(whole, |name| mix(name, kind_of(part)));
                let owners = [mix(at.path, 0), 0];
                walk(
                    part,
                    Position { field: mix(at.field, field), path: mix(at.path, whole), owners },
                    leaves,
                );
            }
        }
        scalar => {
            let number =
                if let &Value::Bool(held) = scalar { Some(f64::from(held)) } else { scalar.as_f64() };
            let is_nan = is_nan(scalar);
            let value = match scalar {
                Value::Text(text) => xxh3_64(text.as_bytes()),
                _ => number.filter(|_| !is_nan).map_or(u64::MAX - u64::from(is_nan), f64::to_bits),
            };
            let number = number.filter(|number| number.is_finite());
            leaves.push(Leaf { field: at.field, path: at.path, owners: at.owners, value, number, is_nan });
        }
    }
}

/// A hash of a key without its digits, if it has any, as `#12` and `bullet_7` do.
fn without_id(key: &str) -> Option<u64> {
    let name =
        || key.bytes().filter(|byte| !byte.is_ascii_digit()).fold(0, |hash, byte| mix(hash, byte.into()));
    key.bytes().any(|byte| byte.is_ascii_digit()).then(name)
}

/// A hash of the names in a collection's item, which tells a ship from a bullet.
fn kind_of(item: &Value) -> u64 {
    let names = item.entries().iter().filter(|entry| without_id(&entry.0).is_none());
    names.fold(u64::MAX, |hash, entry| hash.wrapping_add(xxh3_64(entry.0.as_bytes())))
}

/// A state with nothing in the parts that a comparison leaves out.
pub(super) fn without_ignored(state: &Value, comparison: &Comparison<'_>) -> Value {
    fn kept(pair: &Pair<'_>) -> Value {
        match pair.values[0] {
            Some(Value::List(items)) => {
                let mut list = vec![Value::Null; items.len()];
                for (step, part) in pair.parts() {
                    if let netinput_formats::state::Step::Index(index) = step {
                        list[index] = kept(&part);
                    }
                }
                Value::List(list)
            }
            Some(map @ (Value::Map(_) | Value::OrderedMap(_))) => {
                let entries =
                    pair.parts().map(|(step, part)| (step.key().unwrap_or_default().into(), kept(&part)));
                let rebuild = if let Value::Map(_) = map { Value::Map } else { Value::OrderedMap };
                rebuild(entries.collect())
            }
            scalar => scalar.cloned().unwrap_or_default(),
        }
    }
    kept(&comparison.pair(Some(state), Some(state)))
}
