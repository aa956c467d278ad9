//! The parts of a state that are local to one machine, and so are left out when states are compared.

use super::path::quoted;

/// Paths into a state, as `--ignore` and `netinput.ron` give them.
///
/// A path leaves out that part and all that is inside it. A `*` stands for any text between two
/// dots, and at the start of a path for any number of levels too.
///
/// ```
/// use netinput_formats::Value;
/// use netinput_formats::state::{Comparison, IgnoredPaths};
///
/// let state = |x: i32| Value::Map(vec![("hp".into(), 3.into()), ("camera_x".into(), x.into())]);
/// let ignored = IgnoredPaths::from_iter(["camera_*"]);
/// assert!(Comparison::ignoring(&ignored).agree(&state(7), &state(8)));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IgnoredPaths(Vec<String>);

impl IgnoredPaths {
    /// Leaves nothing out.
    pub const NONE: &'static Self = &Self(Vec::new());

    /// The paths, as they were given.
    pub fn paths(&self) -> &[String] {
        &self.0
    }

    /// Whether nothing is left out.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the whole state is left out.
    pub fn covers_everything(&self) -> bool {
        self.0.iter().any(|pattern| pattern == "*")
    }

    /// The matcher for a whole state.
    pub(super) fn matcher(&self) -> Matcher<'_> {
        let mut matcher = Matcher::default();
        for pattern in self.0.iter().filter(|pattern| !pattern.is_empty()) {
            matcher.add(Remainder { pattern: pattern.as_bytes(), spans_levels: pattern.starts_with('*') });
        }
        matcher
    }
}

impl<S: Into<String>> FromIterator<S> for IgnoredPaths {
    fn from_iter<I: IntoIterator<Item = S>>(paths: I) -> Self {
        let mut distinct = Vec::new();
        for path in paths.into_iter().map(Into::into) {
            if !distinct.contains(&path) {
                distinct.push(path);
            }
        }
        Self(distinct)
    }
}

/// How far the ignored paths match the path to one part. Each key is read once, however many parts
/// lie below it.
#[derive(Clone, Default)]
pub(super) struct Matcher<'a> {
    remainders: Vec<Remainder<'a>>,
    is_inside: bool,
}

/// What is still to be matched of one ignored path.
#[derive(Clone, Copy)]
struct Remainder<'a> {
    pattern: &'a [u8],
    /// Whether it starts with a `*` that matches dots too.
    spans_levels: bool,
}

impl<'a> Matcher<'a> {
    /// Whether the part is left out.
    #[inline]
    pub fn is_ignored(&self) -> bool {
        self.remainders.iter().any(|remainder| remainder.pattern.is_empty())
    }

    /// The matcher for one of the part's items.
    #[inline]
    pub fn item(&self, index: usize) -> Self {
        if self.remainders.is_empty() { Self::default() } else { self.after(format!("[{index}]").bytes()) }
    }

    /// The matcher for one of the part's entries, whose key may be given with backticks or without.
    #[inline]
    pub fn entry(&self, key: &str) -> Self {
        if self.remainders.is_empty() { Self::default() } else { self.after_key(key) }
    }

    fn after_key(&self, key: &str) -> Self {
        let dot = self.is_inside.then_some(b'.').into_iter();
        let mut next = self.after(dot.clone().chain(key.bytes()));
        if self.remainders.iter().any(|remainder| remainder.pattern.contains(&b'`')) {
            self.after(dot.chain(quoted(key).bytes())).remainders.into_iter().for_each(|rest| next.add(rest));
        }
        next
    }

    fn after(&self, text: impl Iterator<Item = u8>) -> Self {
        let mut next = Self { remainders: self.remainders.clone(), is_inside: true };
        let mut before = Vec::new();
        for byte in text {
            if next.remainders.is_empty() {
                break;
            }
            std::mem::swap(&mut before, &mut next.remainders);
            for remainder in before.drain(..) {
                match remainder.pattern {
                    [b'*', ..] if byte != b'.' || remainder.spans_levels => next.add(remainder),
                    [wanted, pattern @ ..] if *wanted == byte => {
                        next.add(Remainder { pattern, spans_levels: false });
                    }
                    _ => {}
                }
            }
        }
        next
    }

    fn add(&mut self, remainder: Remainder<'a>) {
        if !self.remainders.iter().any(|known| std::ptr::eq(known.pattern, remainder.pattern)) {
            self.remainders.push(remainder);
            // A `*` may stand for nothing.
            if let [b'*', pattern @ ..] = remainder.pattern {
                self.add(Remainder { pattern, spans_levels: false });
            }
        }
    }
}
