//! Where two states differ, and in what way.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::sync::Arc;

use netinput_formats::state::Plain;
use netinput_formats::{Value, text};
use serde::ser::{Serialize, SerializeMap, Serializer};

/// Floats this close are what rounding gives; further apart, they are simply different.
const FEW_ULPS: u64 = 16;

/// One part of a state that is not as expected.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// Such as `#14.Body.velocity.x` or `ships[0].hp`.
    pub path: String,
    /// In what way it differs.
    pub kind: DifferenceKind,
    /// The expected side's value. None for a part that was added.
    pub expected: Option<Value>,
    /// The actual side's value. None for a part that was removed.
    pub actual: Option<Value>,
}

/// The way in which a part differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DifferenceKind {
    /// It has another value.
    Value,
    /// It is a float that is off by a few units in the last place.
    Float {
        /// How many.
        ulps: u64,
    },
    /// It is a list of the same items, or an ordered map of the same keys, in another order.
    Order,
    /// Only the actual side has it.
    Added,
    /// Only the expected side has it.
    Removed,
}

impl DifferenceKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Float { .. } => "float",
            Self::Order => "order",
            Self::Added => "added",
            Self::Removed => "removed",
        }
    }
}

/// Every difference between two states, in the order of the tree.
///
/// Maps are matched by key, and their order counts only if both are ordered. All NaNs are equal.
/// A part that only one side has is one difference, however much it holds.
///
/// ```
/// use netinput_formats::Value;
/// use netinput_analysis::desync::{DifferenceKind, differences};
///
/// let ship = |x: f32| Value::Map(vec![("hp".into(), 3.into()), ("x".into(), x.into())]);
/// let found = differences(&ship(1.0), &ship(1.0_f32.next_up()));
/// assert_eq!((&*found[0].path, found[0].kind), ("x", DifferenceKind::Float { ulps: 1 }));
/// ```
pub fn differences(expected: &Value, actual: &Value) -> Vec<Difference> {
    differences_under("", expected, actual)
}

/// As [`differences`], with paths that start at `root`.
pub(super) fn differences_under(root: &str, expected: &Value, actual: &Value) -> Vec<Difference> {
    let mut walk = Walk { path: root.into(), found: Vec::new() };
    walk.compare(Some(expected), Some(actual));
    walk.found
}

impl Difference {
    /// Whether `path` is this part or lies inside it.
    pub fn covers(&self, path: &str) -> bool {
        let rest = path.strip_prefix(&self.path);
        self.path.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }

    /// The path without entity and list numbers, such as `#.Body.velocity.x` or `ships[].hp`.
    /// One fault has one field, whichever entity it strikes.
    pub fn field(&self) -> String {
        let mut numbered = false;
        let kept = self.path.chars().filter(|&c| {
            let dropped = numbered && c.is_ascii_digit();
            numbered = dropped || c == '#' || c == '[';
            !dropped
        });
        kept.collect()
    }
}

struct Walk {
    path: String,
    found: Vec<Difference>,
}

impl Walk {
    fn compare(&mut self, expected: Option<&Value>, actual: Option<&Value>) {
        let kind = match (expected, actual) {
            _ if expected == actual => return,
            (None, _) => DifferenceKind::Added,
            (_, None) => DifferenceKind::Removed,
            (Some(Value::OrderedMap(a)), Some(Value::OrderedMap(b))) if keys_reordered(a, b) => {
                self.add(DifferenceKind::Order, expected, actual);
                return self.maps(a, b);
            }
            (Some(a), Some(b)) if a.is_map() && b.is_map() => return self.maps(a.entries(), b.entries()),
            (Some(Value::List(a)), Some(Value::List(b))) if reordered(a, b) => DifferenceKind::Order,
            (Some(Value::List(a)), Some(Value::List(b))) => return self.lists(a, b),
            (Some(a), Some(b)) => match ulps(a, b) {
                Some(0) => return,
                Some(ulps @ ..=FEW_ULPS) => DifferenceKind::Float { ulps },
                _ => DifferenceKind::Value,
            },
        };
        self.add(kind, expected, actual);
    }

    fn add(&mut self, kind: DifferenceKind, expected: Option<&Value>, actual: Option<&Value>) {
        let path = self.path.clone();
        self.found.push(Difference { path, kind, expected: expected.cloned(), actual: actual.cloned() });
    }

    fn maps(&mut self, expected: &[(Arc<str>, Value)], actual: &[(Arc<str>, Value)]) {
        let aligned = expected.iter().zip(actual).take_while(|(a, b)| a.0 == b.0).count();
        for ((key, a), (_, b)) in expected.iter().zip(&actual[..aligned]) {
            self.entry(key, Some(a), Some(b));
        }
        let mut unmatched: HashMap<&str, &Value> = actual[aligned..].iter().map(|(k, v)| (&**k, v)).collect();
        for (key, value) in &expected[aligned..] {
            self.entry(key, Some(value), unmatched.remove(&**key));
        }
        for (key, value) in actual[aligned..].iter().filter(|(key, _)| unmatched.contains_key(&**key)) {
            self.entry(key, None, Some(value));
        }
    }

    fn entry(&mut self, key: &str, expected: Option<&Value>, actual: Option<&Value>) {
        let parent = self.path.len();
        self.path.extend([if parent == 0 { "" } else { "." }, key]);
        self.compare(expected, actual);
        self.path.truncate(parent);
    }

    /// A shared ending is set aside first, so that one item more does not shift all that follow it.
    fn lists(&mut self, expected: &[Value], actual: &[Value]) {
        let head = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
        let ends = expected[head..].iter().rev().zip(actual[head..].iter().rev());
        let tail = ends.take_while(|(a, b)| a == b).count();
        let (expected, actual) = (&expected[..expected.len() - tail], &actual[..actual.len() - tail]);
        let parent = self.path.len();
        for index in head..expected.len().max(actual.len()) {
            let _ = write!(self.path, "[{index}]");
            self.compare(expected.get(index), actual.get(index));
            self.path.truncate(parent);
        }
    }
}

fn keys_reordered(a: &[(Arc<str>, Value)], b: &[(Arc<str>, Value)]) -> bool {
    fn sorted_keys(entries: &[(Arc<str>, Value)]) -> Vec<&str> {
        let mut keys: Vec<&str> = entries.iter().map(|entry| &*entry.0).collect();
        keys.sort_unstable();
        keys
    }
    a.len() == b.len() && a.iter().zip(b).any(|(a, b)| a.0 != b.0) && sorted_keys(a) == sorted_keys(b)
}

fn reordered(a: &[Value], b: &[Value]) -> bool {
    if a.len() != b.len() || a.len() < 2 {
        return false;
    }
    let keys = |items: &[Value]| items.iter().map(sort_key).collect::<Vec<_>>();
    let (mut a, mut b) = (keys(a), keys(b));
    let moved = a != b;
    a.sort_unstable();
    b.sort_unstable();
    moved && a == b
}

/// Text that is equal for equal values, whatever their maps' order.
fn sort_key(value: &Value) -> Vec<String> {
    let mut leaves = Vec::new();
    value.for_each_leaf(&mut |path, leaf| leaves.push(format!("{path}={leaf:?}")));
    leaves.sort_unstable();
    leaves
}

/// How many floats lie from one number to the other. None unless they are equal or both finite floats.
///
/// JSON does not say what type a number had, so `1` equals `1.0`, and two numbers that are both
/// how a 32-bit float prints are counted as such.
fn ulps(a: &Value, b: &Value) -> Option<u64> {
    match (a, b) {
        // Format 1 stored a big integer as text if it came from Rust, and as a float if from JSON.
        (Value::BigInt(digits), stored) | (stored, Value::BigInt(digits)) => {
            let same = match stored {
                Value::Text(text) => **text == **digits,
                Value::F64(float) => float.is_finite() && digits.parse() == Ok(*float),
                _ => false,
            };
            return same.then_some(0);
        }
        // JSON has no NaN or infinity, so one writer puts in quotes what another does not.
        (Value::Text(text), Value::F64(float)) | (Value::F64(float), Value::Text(text)) => {
            return (!float.is_finite() && *text == float.to_string()).then_some(0);
        }
        (Value::Int(_) | Value::UInt(_), Value::Int(_) | Value::UInt(_)) => return None,
        (&Value::Int(int), float) | (float, &Value::Int(int)) if int.unsigned_abs() > 1 << 24 => {
            return float
                .as_f64()
                .filter(|&float| float as i128 == int.into() && float.fract() == 0.0)
                .map(|_| 0);
        }
        _ => {}
    }
    let (x, y) = (a.as_f64()?, b.as_f64()?);
    if !x.is_finite() || !y.is_finite() {
        return (x == y || x.is_nan() && y.is_nan()).then_some(0);
    }
    let rank =
        |negative: bool, magnitude: u64| if negative { -1 - i128::from(magnitude) } else { magnitude.into() };
    let rank32 = |float: f32| rank(float.is_sign_negative(), float.abs().to_bits().into());
    let rank64 = |float: f64| rank(float.is_sign_negative(), float.abs().to_bits());
    let wide = rank64(x).abs_diff(rank64(y));
    let narrow = narrowed(x).zip(narrowed(y)).map(|(x, y)| rank32(x).abs_diff(rank32(y)));
    let one_is_narrow = matches!(a, Value::F32(_)) || matches!(b, Value::F32(_));
    u64::try_from(narrow.filter(|&ulps| ulps > 0 || one_is_narrow).unwrap_or(wide)).ok()
}

/// The 32-bit float that a number was, if it is one exactly or is how one prints.
fn narrowed(wide: f64) -> Option<f32> {
    let narrow = wide as f32;
    (f64::from(narrow) == wide || narrow.to_string().parse() == Ok(wide)).then_some(narrow)
}

impl Serialize for Difference {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("path", &self.path)?;
        map.serialize_entry("kind", self.kind.name())?;
        map.serialize_entry("expected", &self.expected.as_ref().map(Plain))?;
        map.serialize_entry("actual", &self.actual.as_ref().map(Plain))?;
        if let DifferenceKind::Float { ulps } = self.kind {
            map.serialize_entry("ulps", &ulps)?;
        }
        map.end()
    }
}

/// One line that is safe to print. Long values are cut.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let brief = |value: &Option<Value>| {
            let whole = value.as_ref().map_or_else(String::new, Value::to_string);
            match whole.char_indices().nth(72) {
                Some((end, _)) => format!("{}...", &whole[..end]),
                None => whole,
            }
        };
        let (expected, actual) = (brief(&self.expected), brief(&self.actual));
        write!(f, "{}: ", text::printable(if self.path.is_empty() { "the state" } else { &self.path }))?;
        match self.kind {
            DifferenceKind::Added => write!(f, "added, {actual}"),
            DifferenceKind::Removed => write!(f, "removed, was {expected}"),
            DifferenceKind::Value => write!(f, "expected {expected}, actual {actual}"),
            DifferenceKind::Order => {
                write!(f, "expected {expected}, actual {actual} (the same items, reordered)")
            }
            DifferenceKind::Float { ulps } => {
                write!(f, "expected {expected}, actual {actual} ({ulps} ULP apart)")
            }
        }
    }
}
