//! A state spelt as its changes from the one before.
//!
//! `{"units": {17: {"x": 5}}}` sets `units[17].x`, which keeps its type. A list or a map that gains,
//! loses or replaces parts is spelt `[splices, {…}]`: each splice is a position in the old one, how
//! many parts go from there, and a `List` or a `Map` of those that come.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::Value;

/// A position in the old list or map, how many parts go from there, and the parts that come.
pub(super) type Splice = (usize, usize, Value);

type Entry = (Arc<str>, Value);

/// What turns one value into another that is [alike](Changes::between).
pub(super) struct Changes<'a> {
    old: &'a Value,
    new: &'a Value,
}

impl<'a> Changes<'a> {
    /// None if the values are of different types, or of one that is only ever replaced.
    pub fn between(old: &'a Value, new: &'a Value) -> Option<Self> {
        let alike = std::mem::discriminant(old) == std::mem::discriminant(new);
        (alike && !matches!(new, Value::Null | Value::BigInt(_))).then_some(Self { old, new })
    }
}

impl Serialize for Changes<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match (self.old, self.new) {
            (_, Value::Bool(held)) => held.serialize(out),
            (_, Value::Int(int)) => int.serialize(out),
            (_, Value::UInt(int)) => int.serialize(out),
            (_, Value::F32(float)) => float.serialize(out),
            (_, Value::F64(float)) => float.serialize(out),
            (_, Value::Text(text)) => text.serialize(out),
            (Value::List(old), Value::List(new)) => {
                Edits::of_list(old, new).spell(out, |index| index, |items| Value::List(new[items].to_vec()))
            }
            (old, new) => {
                let new = new.entries();
                let key = |index: usize| &*new[index].0;
                Edits::of_map(old.entries(), new).spell(out, key, |entries| Value::Map(new[entries].to_vec()))
            }
        }
    }
}

/// What turns one list or map into another.
#[derive(Default)]
struct Edits<'a> {
    /// Parts of the old one, and the parts of the new one that take their place.
    spliced: Vec<(Range<usize>, Range<usize>)>,
    /// The parts that stay and change, by their position in the new one.
    changed: Vec<(usize, Changes<'a>)>,
}

impl<'a> Edits<'a> {
    fn of_list(old: &'a [Value], new: &'a [Value]) -> Self {
        let mut edits = Self::default();
        let shared = old.len().min(new.len());
        let at = if old.len() == new.len() { shared } else { best_splice(old, new) };
        for index in 0..at {
            edits.pair((index, &old[index]), (index, &new[index]));
        }
        let old_rest = at + old.len() - shared;
        let new_rest = at + new.len() - shared;
        edits.splice(at..old_rest, at..new_rest);
        for (old_index, new_index) in (old_rest..old.len()).zip(new_rest..) {
            edits.pair((old_index, &old[old_index]), (new_index, &new[new_index]));
        }
        edits
    }

    fn of_map(old: &'a [Entry], new: &'a [Entry]) -> Self {
        let mut edits = Self::default();
        let aligned = old.iter().zip(new).take_while(|(old, new)| old.0 == new.0).count();
        for index in 0..aligned {
            edits.pair((index, &old[index].1), (index, &new[index].1));
        }
        let mut old_keys: HashSet<&str> = old[aligned..].iter().map(|entry| &*entry.0).collect();
        let mut old_index = aligned;
        for (new_index, (key, value)) in new.iter().enumerate().skip(aligned) {
            // An entry that has moved to the front takes the place of those that it passes.
            while old_keys.contains(&**key) && old[old_index].0 != *key {
                old_keys.remove(&*old[old_index].0);
                edits.splice(old_index..old_index + 1, new_index..new_index);
                old_index += 1;
            }
            if old_keys.remove(&**key) {
                edits.pair((old_index, &old[old_index].1), (new_index, value));
                old_index += 1;
            } else {
                edits.splice(old_index..old_index, new_index..new_index + 1);
            }
        }
        edits.splice(old_index..old.len(), new.len()..new.len());
        if edits.names_a_repeated_key(new) {
            return Self { spliced: vec![(0..old.len(), 0..new.len())], changed: Vec::new() };
        }
        edits
    }

    /// A reader takes each key for the next entry that has it, which a repeated key would mislead.
    fn names_a_repeated_key(&self, entries: &[Entry]) -> bool {
        let mut from = 0;
        self.changed.iter().any(|&(index, _)| {
            let passed = &entries[std::mem::replace(&mut from, index + 1)..index];
            passed.iter().any(|entry| entry.0 == entries[index].0)
        })
    }

    fn pair(&mut self, (old_index, old): (usize, &'a Value), (new_index, new): (usize, &'a Value)) {
        if old != new {
            match Changes::between(old, new) {
                Some(changes) => self.changed.push((new_index, changes)),
                None => self.splice(old_index..old_index + 1, new_index..new_index + 1),
            }
        }
    }

    fn splice(&mut self, old: Range<usize>, new: Range<usize>) {
        match self.spliced.last_mut() {
            _ if old.is_empty() && new.is_empty() => {}
            Some(last) if last.0.end == old.start => {
                last.0.end = old.end;
                last.1.end = new.end;
            }
            _ => self.spliced.push((old, new)),
        }
    }

    fn spell<S: Serializer, K: Serialize>(
        &self,
        out: S,
        key: impl Fn(usize) -> K,
        parts: impl Fn(Range<usize>) -> Value,
    ) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let changed = ByKey(&self.changed, key);
        if self.spliced.is_empty() {
            return changed.serialize(out);
        }
        let splices: Vec<Splice> =
            self.spliced.iter().map(|(old, new)| (old.start, old.len(), parts(new.clone()))).collect();
        let mut both = out.serialize_seq(Some(2))?;
        both.serialize_element(&splices)?;
        both.serialize_element(&changed)?;
        both.end()
    }
}

/// The parts that change, each under the key that the function gives for its position.
struct ByKey<'a, F>(&'a [(usize, Changes<'a>)], F);

impl<K: Serialize, F: Fn(usize) -> K> Serialize for ByKey<'_, F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(index, changes)| (self.1(*index), changes)))
    }
}

/// The position at which a list most likely gained or lost its items: the one that leaves those
/// before it and those after it most like what they were.
fn best_splice(old: &[Value], new: &[Value]) -> usize {
    let (short, long) = if old.len() < new.len() { (old, new) } else { (new, old) };
    let shifted = &long[long.len() - short.len()..];
    let mut gain = 0;
    let gains = short.iter().zip(long).zip(shifted).map(|((item, unshifted), shifted)| {
        gain += likeness(item, unshifted) - likeness(item, shifted);
        gain
    });
    [0].into_iter().chain(gains).enumerate().max_by_key(|&(_, gain)| gain).map_or(0, |best| best.0)
}

/// How many of two items' own parts are equal.
fn likeness(a: &Value, b: &Value) -> isize {
    let equal = match (a, b) {
        (Value::List(a), Value::List(b)) => a.iter().zip(b).filter(|(a, b)| a == b).count(),
        _ if a.entries().is_empty() => usize::from(a == b),
        _ => a.entries().iter().zip(b.entries()).filter(|(a, b)| a == b).count(),
    };
    equal.cast_signed()
}
