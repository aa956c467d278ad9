//! The parts of a state that are local to one machine, and so are left out when states are compared.

use std::borrow::Cow;
use std::fmt::Write;

use netinput_formats::Value;

/// Paths into a state, as `--ignore` and `netinput.ron` give them.
///
/// A path leaves out that part and all that is inside it. A `*` stands for any text between two
/// dots, and at the start of a path for any number of levels too.
///
/// ```
/// use netinput_formats::Value;
/// use netinput_runner::IgnoredPaths;
///
/// let state = Value::Map(vec![("hp".into(), 3.into()), ("camera_x".into(), 7.into())]);
/// let ignored = IgnoredPaths::from_iter(["camera_*"]);
/// assert_eq!(ignored.remove_from(&state).to_string(), "{hp: 3}");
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

    /// A state without the ignored parts. A list's other items keep their indexes.
    pub fn remove_from<'a>(&self, state: &'a Value) -> Cow<'a, Value> {
        if self.is_empty() {
            Cow::Borrowed(state)
        } else if self.covers_everything() {
            Cow::Owned(Value::Null)
        } else {
            Cow::Owned(self.kept_inside(state, &mut String::new()))
        }
    }

    fn kept_inside(&self, value: &Value, path: &mut String) -> Value {
        let parent = path.len();
        let kept = |path: &mut String, part: &Value| {
            let is_ignored = self.0.iter().any(|pattern| path_matches(pattern, path));
            let kept = (!is_ignored).then(|| self.kept_inside(part, path));
            path.truncate(parent);
            kept
        };
        match value {
            Value::Map(entries) => {
                let entries = entries.iter().filter_map(|(key, part)| {
                    path.extend([if parent == 0 { "" } else { "." }, key]);
                    Some((key.clone(), kept(path, part)?))
                });
                Value::Map(entries.collect())
            }
            Value::List(items) => {
                let mut list = Vec::new();
                for (index, item) in items.iter().enumerate() {
                    let _ = write!(path, "[{index}]");
                    if let Some(item) = kept(path, item) {
                        list.resize(index, Value::Null);
                        list.push(item);
                    }
                }
                Value::List(list)
            }
            leaf => leaf.clone(),
        }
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

fn path_matches(pattern: &str, path: &str) -> bool {
    let mut names = path.rsplit('.');
    let ends_alike =
        pattern.rsplit('.').all(|wanted| names.next().is_some_and(|name| name_matches(wanted, name)));
    ends_alike && (pattern.starts_with('*') || names.next().is_none())
}

fn name_matches(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(head).and_then(|name| name.strip_suffix(tail));
    inner.is_some_and(|inner| {
        middle.split('*').try_fold(inner, |unmatched, piece| Some(unmatched.split_once(piece)?.1)).is_some()
    })
}
