//! Comparing two states: which parts belong together, whether they agree, and where they do not.
//!
//! The work grows with the size of the states alone. No path is spelt and no value is copied, except
//! for the differences that are kept.

use std::collections::HashMap;
use std::sync::Arc;

use super::difference::{Difference, DifferenceKind, Differences};
use super::fingerprint::Fingerprints;
use super::ignored::{IgnoredPaths, Matcher};
use super::numbers::{same_scalar, ulps};
use super::path::{KeySpelling, StatePath, Step};
use super::value::Value;

/// Floats this close are what rounding gives; further apart, they are simply different.
const FEW_ULPS: u64 = 16;

type Entries = [(Arc<str>, Value)];

/// Every difference between two states, in the order of the tree.
///
/// Maps are matched by key, and their order counts only if both are ordered. All NaNs are equal.
/// A part that only one side has is one difference, however much it holds.
///
/// ```
/// use netinput_formats::Value;
/// use netinput_formats::state::{DifferenceKind, differences};
///
/// let ship = |x: f32| Value::Map(vec![("hp".into(), 3.into()), ("x".into(), x.into())]);
/// let found = differences(&ship(1.0), &ship(1.0_f32.next_up()));
/// assert_eq!((&*found[0].path, found[0].kind), ("x", DifferenceKind::Float { ulps: 1 }));
/// ```
pub fn differences(expected: &Value, actual: &Value) -> Vec<Difference> {
    let pair = Comparison::default().pair(Some(expected), Some(actual));
    Search::run(&pair, &StatePath::default(), usize::MAX, &|_| true).kept
}

/// What counts when states are compared. By default, everything does.
#[derive(Clone, Default)]
pub struct Comparison<'a> {
    matcher: Matcher<'a>,
    unsigned_zeros: bool,
}

impl<'a> Comparison<'a> {
    /// A comparison that leaves some parts out.
    pub fn ignoring(ignored: &'a IgnoredPaths) -> Self {
        Self { matcher: ignored.matcher(), unsigned_zeros: false }
    }

    /// Sets whether the floats `0.0` and `-0.0` are the same, as they are in a hash of JSON.
    pub fn with_unsigned_zeros(self, unsigned_zeros: bool) -> Self {
        Self { unsigned_zeros, ..self }
    }

    /// Whether two states have no difference. It stops at the first.
    pub fn agree(&self, expected: &Value, actual: &Value) -> bool {
        self.matcher.is_ignored() || self.agree_in_kept(expected, actual)
    }

    /// How two states differ.
    pub fn differences(&self, expected: &Value, actual: &Value) -> Differences {
        self.differences_under("", expected, actual)
    }

    /// How two values differ, with paths that start at the spelt path `root`.
    pub fn differences_under(&self, root: &str, expected: &Value, actual: &Value) -> Differences {
        let pair = self.pair(Some(expected), Some(actual));
        Search::run(&pair, &StatePath::spelt(root), Differences::MOST_KEPT, &|_| true)
    }

    /// How two states differ, where a part that only the actual one has is a difference if its path `counts`.
    pub fn differences_with_additions(
        &self,
        expected: &Value,
        actual: &Value,
        counts: &dyn Fn(&StatePath) -> bool,
    ) -> Differences {
        let pair = self.pair(Some(expected), Some(actual));
        Search::run(&pair, &StatePath::default(), Differences::MOST_KEPT, counts)
    }

    /// A hash that tells one game's states apart as [`Comparison::agree`] does. A state that has been
    /// through JSON may agree with the original and hash differently.
    pub fn fingerprint(&self, state: &Value) -> u64 {
        if self.matcher.is_ignored() {
            return 0;
        }
        Fingerprints::new(self.unsigned_zeros).of(state, &self.matcher)
    }

    /// Two whole states, to be walked side by side.
    pub fn pair(&self, expected: Option<&'a Value>, actual: Option<&'a Value>) -> Pair<'a> {
        Pair { values: [expected, actual], comparison: self.clone() }
    }

    #[inline]
    fn of_item(&self, index: usize) -> Self {
        Self { matcher: self.matcher.item(index), ..*self }
    }

    #[inline]
    fn of_entry(&self, key: &str) -> Self {
        Self { matcher: self.matcher.entry(key), ..*self }
    }

    #[inline]
    fn agree_if_present(&self, values: [Option<&Value>; 2]) -> bool {
        match values {
            [Some(a), Some(b)] => self.agree(a, b),
            _ => self.matcher.is_ignored(),
        }
    }

    fn agree_in_kept(&self, a: &Value, b: &Value) -> bool {
        match (a, b) {
            (Value::List(a), Value::List(b)) => (0..a.len().max(b.len()))
                .all(|index| self.of_item(index).agree_if_present([a.get(index), b.get(index)])),
            _ if a.is_map() && b.is_map() => {
                let mut entries = paired_entries(a.entries(), b.entries());
                entries.all(|(key, values)| self.of_entry(key).agree_if_present(values))
                    && !self.keys_reordered(a, b)
            }
            _ => same_scalar(a, b) || self.unsigned_zeros && [a, b].map(Value::as_f64) == [Some(0.0); 2],
        }
    }

    /// Whether both are ordered maps of the same keys, in another order.
    fn keys_reordered(&self, a: &Value, b: &Value) -> bool {
        let (Value::OrderedMap(a), Value::OrderedMap(b)) = (a, b) else { return false };
        let is_kept = |key: &Arc<str>| !self.matcher.entry(key).is_ignored();
        let [ours, theirs] =
            [a, b].map(|entries| entries.iter().map(|entry| &entry.0).filter(|key| is_kept(key)));
        !ours.eq(theirs) && paired_entries(a, b).all(|(key, [a, b])| a.zip(b).is_some() || !is_kept(key))
    }

    /// The index from which the longer of two lists has its extra items. A shared ending is set aside,
    /// so that one item more does not shift all that follow it.
    ///
    /// A test that fails here is always of an extra item, which is not compared again.
    fn first_extra_item(&self, a: &[Value], b: &[Value]) -> usize {
        let [short, long] = if a.len() < b.len() { [a, b] } else { [b, a] };
        let extra = long.len() - short.len();
        let agree = |at: usize, shift: usize| self.of_item(at + shift).agree(&short[at], &long[at + shift]);
        let mut first = short.len();
        while extra > 0 && first > 0 && agree(first - 1, extra) {
            first -= 1;
        }
        // Among equal items, the last are the extra ones.
        while first < short.len() && agree(first, 0) {
            first += 1;
        }
        let hides_the_shift = (first..first + extra).any(|index| self.matcher.item(index).is_ignored());
        if hides_the_shift { short.len() } else { first }
    }
}

/// Two maps' entries by key: the first map's in its order, and then those that only the second has.
fn paired_entries<'a>(
    a: &'a Entries,
    b: &'a Entries,
) -> impl Iterator<Item = (&'a Arc<str>, [Option<&'a Value>; 2])> {
    let aligned = a.iter().zip(b).take_while(|(a, b)| a.0 == b.0).count();
    let mut partners: Vec<Option<usize>> = Vec::new();
    let mut is_taken = vec![false; b.len() - aligned];
    if aligned < a.len().min(b.len()) {
        let mut places: HashMap<&str, usize> = (aligned..b.len()).map(|at| (&*b[at].0, at)).collect();
        partners.extend(a[aligned..].iter().map(|entry| places.remove(&*entry.0)));
        partners.iter().flatten().for_each(|at| is_taken[at - aligned] = true);
    }
    let partners = (0..aligned).map(Some).chain(partners).chain(std::iter::repeat(None));
    let first =
        a.iter().zip(partners).map(move |((key, part), at)| (key, [Some(part), at.map(|at| &b[at].1)]));
    let added = b[aligned..].iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
    first.chain(added.map(|((key, part), _)| (key, [None, Some(part)])))
}

/// One part of a state, on both sides.
#[derive(Clone)]
pub struct Pair<'a> {
    /// The expected side's value and the actual side's. None for a side that lacks the part.
    pub values: [Option<&'a Value>; 2],
    comparison: Comparison<'a>,
}

impl<'a> Pair<'a> {
    /// Whether both sides have the part, and nothing in it differs.
    pub fn agrees(&self) -> bool {
        self.comparison.agree_if_present(self.values)
    }

    /// Whether neither side has anything inside it.
    pub fn is_leaf(&self) -> bool {
        self.values.iter().flatten().all(|value| value.is_leaf())
    }

    /// How the part itself differs, whatever is inside it. Only the diff tells a reordered list.
    pub fn own_difference(&self) -> Option<DifferenceKind> {
        match self.values {
            [Some(a), Some(b)] if self.has_like_containers() => {
                self.comparison.keys_reordered(a, b).then_some(DifferenceKind::Order)
            }
            _ if self.agrees() => None,
            [None, _] => Some(DifferenceKind::Added),
            [_, None] => Some(DifferenceKind::Removed),
            [Some(a), Some(b)] => Some(match ulps(a, b) {
                Some(ulps @ 1..=FEW_ULPS) => DifferenceKind::Float { ulps },
                _ => DifferenceKind::Value,
            }),
        }
    }

    /// The parts inside it that are not ignored, each with its partner. An item has its index in the
    /// longer list.
    pub fn parts(&self) -> impl Iterator<Item = (Step, Self)> {
        let comparison = &self.comparison;
        let lists = self.values.map(|value| value.map_or(&[][..], Value::items));
        let length = lists[0].len().max(lists[1].len());
        let first_extra = comparison.first_extra_item(lists[0], lists[1]);
        let items = (0..length).map(move |index| {
            let values = lists.map(|list| match index.checked_sub(first_extra) {
                None => list.get(index),
                Some(past) => list.get(first_extra + past.checked_sub(length - list.len())?),
            });
            (Step::Index(index), Self { values, comparison: comparison.of_item(index) })
        });
        let [a, b] = self.values.map(|value| value.map_or(&[][..], Value::entries));
        let spelling = KeySpelling::among(a.iter().chain(b).map(|entry| &*entry.0));
        let entries = paired_entries(a, b).map(move |(key, values)| {
            (spelling.step(key), Self { values, comparison: comparison.of_entry(key) })
        });
        items.chain(entries).filter(|(_, part)| !part.comparison.matcher.is_ignored())
    }

    fn has_like_containers(&self) -> bool {
        match self.values {
            [Some(Value::List(_)), Some(Value::List(_))] => true,
            [Some(a), Some(b)] => a.is_map() && b.is_map(),
            _ => false,
        }
    }
}

/// One walk over two states, which finds their differences.
struct Search<'a, 'b> {
    /// The first parts that differ. Those with no kind are asked for it at the end, as that is slow.
    found: Vec<(StatePath, Option<DifferenceKind>, Pair<'a>)>,
    total: usize,
    most_kept: usize,
    addition_counts: &'b dyn Fn(&StatePath) -> bool,
    fingerprints: Fingerprints,
}

impl<'a, 'b> Search<'a, 'b> {
    fn run(
        pair: &Pair<'a>,
        root: &StatePath,
        most_kept: usize,
        addition_counts: &'b dyn Fn(&StatePath) -> bool,
    ) -> Differences {
        let fingerprints = Fingerprints::new(pair.comparison.unsigned_zeros);
        let mut search = Self { found: Vec::new(), total: 0, most_kept, addition_counts, fingerprints };
        if !pair.agrees() {
            search.visit(pair, root.clone());
        }
        let described = search.found.into_iter().map(|(path, kind, pair)| {
            let kind = kind.or_else(|| pair.own_difference()).unwrap_or(DifferenceKind::Value);
            Difference::new(path, kind, pair.values)
        });
        Differences { kept: described.collect(), total: search.total }
    }

    /// Visits two lists, two maps, or a pair that is known to differ.
    fn visit(&mut self, pair: &Pair<'a>, path: StatePath) {
        if !pair.has_like_containers() {
            if pair.values[0].is_some() || (self.addition_counts)(&path) {
                self.add(path, None, pair);
            }
            return;
        }
        if let kind @ Some(_) = pair.own_difference() {
            self.add(path.clone(), kind, pair);
        }
        let total_before = self.total;
        let mut differing_parts = 0;
        for (step, part) in pair.parts().filter(|(_, part)| part.has_like_containers() || !part.agrees()) {
            let total = self.total;
            self.visit(&part, path.join(step));
            differing_parts += usize::from(self.total > total);
        }
        if differing_parts > 1 && self.has_the_same_items(pair) {
            self.found.truncate(total_before);
            self.total = total_before;
            self.add(path, Some(DifferenceKind::Order), pair);
        }
    }

    fn has_the_same_items(&mut self, pair: &Pair<'a>) -> bool {
        let [Some(Value::List(a)), Some(Value::List(b))] = pair.values else { return false };
        let mut hash = |items| self.fingerprints.of_items_in_any_order(items, &pair.comparison.matcher);
        a.len() == b.len() && hash(a) == hash(b)
    }

    fn add(&mut self, path: StatePath, kind: Option<DifferenceKind>, pair: &Pair<'a>) {
        self.total += 1;
        if self.found.len() < self.most_kept {
            self.found.push((path, kind, pair.clone()));
        }
    }
}
