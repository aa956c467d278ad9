//! Hashes of a state's parts, for telling whether two of one game are the same. None is ever stored.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ignored::Matcher;
use super::value::Value;

/// A part is remembered once hashing it again would take about this many small hashes.
const WORTH_REMEMBERING: usize = 32;

/// Hashes parts of states that outlive it. It remembers the larger ones, so that asking again at
/// each level of a deep state does not multiply the work.
#[derive(Default)]
pub(super) struct Fingerprints {
    /// Whether the sign of a float's zero is left out.
    unsigned_zeros: bool,
    known: HashMap<*const Value, u64>,
    work: usize,
}

impl Fingerprints {
    pub fn new(unsigned_zeros: bool) -> Self {
        Self { unsigned_zeros, ..Self::default() }
    }

    /// The hash of a part, without what is ignored inside it.
    pub fn of(&mut self, value: &Value, matcher: &Matcher<'_>) -> u64 {
        self.work += 1;
        match value {
            Value::Null => mix(0, 0),
            &Value::Bool(held) => mix(held.into(), 1),
            &Value::Int(int) => mix(int.cast_unsigned(), 2),
            &Value::UInt(int) => mix(int, 3),
            &Value::F32(float) => self.of_float(float.into()),
            &Value::F64(float) => self.of_float(float),
            Value::Text(text) => self.of_text(text, 5),
            Value::BigInt(digits) => self.of_text(digits, 6),
            Value::List(_) | Value::Map(_) | Value::OrderedMap(_) => self.of_parts(value, matcher),
        }
    }

    /// A hash of a list's items that is the same in any order.
    pub fn of_items_in_any_order(&mut self, items: &[Value], matcher: &Matcher<'_>) -> u64 {
        let kept = |(index, item)| self.unless_ignored(item, &matcher.item(index));
        items.iter().enumerate().filter_map(kept).fold(0, u64::wrapping_add)
    }

    fn unless_ignored(&mut self, value: &Value, matcher: &Matcher<'_>) -> Option<u64> {
        (!matcher.is_ignored()).then(|| self.of(value, matcher))
    }

    fn of_parts(&mut self, value: &Value, matcher: &Matcher<'_>) -> u64 {
        if let Some(&known) = self.known.get(&std::ptr::from_ref(value)) {
            return known;
        }
        let work_before = self.work;
        let mut sum = u64::from(value.is_map());
        for (index, item) in value.items().iter().enumerate() {
            if let Some(hash) = self.unless_ignored(item, &matcher.item(index)) {
                sum = sum.wrapping_add(mix(hash, index as u64));
            }
        }
        for (key, part) in value.entries() {
            if let Some(hash) = self.unless_ignored(part, &matcher.entry(key)) {
                let entry = self.of_text(key, hash);
                let is_ordered = matches!(value, Value::OrderedMap(_));
                sum = if is_ordered { mix(entry, sum) } else { sum.wrapping_add(entry) };
            }
        }
        let hash = mix(sum, 7);
        if self.work - work_before >= WORTH_REMEMBERING {
            self.known.insert(value, hash);
            self.work = work_before;
        }
        hash
    }

    fn of_float(&self, float: f64) -> u64 {
        let int = float as i64;
        let is_whole = (int as f64).to_bits() == float.to_bits() && int != i64::MAX;
        if is_whole || self.unsigned_zeros && float == 0.0 {
            mix(int.cast_unsigned(), 2)
        } else {
            mix(if float.is_nan() { f64::NAN } else { float }.to_bits(), 4)
        }
    }

    fn of_text(&mut self, text: &str, seed: u64) -> u64 {
        self.work += text.len() / 16;
        xxh3_64_with_seed(text.as_bytes(), seed)
    }
}

fn mix(a: u64, b: u64) -> u64 {
    xxh3_64_with_seed([a, b].map(u64::to_le_bytes).as_flattened(), 0)
}
