//! The path to a part of a state: how it is spelt, and how a spelling is read.
//!
//! `#2.Body.position.x` and `ships[0].hp` are paths. A key that would be misread is put in
//! backticks, and a backtick in it is doubled.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::{self, Write};
use std::sync::Arc;

use crate::text::abridged;

/// The bytes past which a path is abridged.
const LONGEST_SHOWN: usize = 512;
/// The characters that such a path keeps of each key.
const LONGEST_KEY: usize = 64;

/// The way from a list or a map to one of its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A list's item.
    Index(usize),
    /// A map's entry, whose key is spelt as it is.
    Key(Arc<str>),
    /// A map's entry, whose key is spelt in backticks.
    QuotedKey(Arc<str>),
}

impl Step {
    /// The key, unless this is an index.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Index(_) => None,
            Self::Key(key) | Self::QuotedKey(key) => Some(key),
        }
    }

    /// A short name for a line of a tree.
    pub fn label(&self) -> String {
        match self {
            Self::Index(index) => format!("[{index}]"),
            Self::Key(key) | Self::QuotedKey(key) => abridged(key, LONGEST_KEY).into(),
        }
    }

    fn spelt_length(&self) -> usize {
        match self {
            Self::Index(index) => index.checked_ilog10().unwrap_or(0) as usize + 3,
            Self::Key(key) => key.len(),
            Self::QuotedKey(key) => key.len() + key.matches('`').count() + 2,
        }
    }
}

/// Where a part is in a state. It shares its prefix with its parent, so a path costs the same
/// however long its keys are. The default is the whole state.
///
/// It displays in full. [`StatePath::abridged`] is the spelling for a message or the window.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StatePath(Option<Arc<Link>>);

#[derive(Debug, PartialEq, Eq)]
struct Link {
    parent: StatePath,
    step: Step,
    spelt_length: usize,
}

impl StatePath {
    /// A path that is already spelt, such as `inputs.0.stick`.
    pub fn spelt(text: &str) -> Self {
        if text.is_empty() { Self::default() } else { Self::default().join(Step::Key(text.into())) }
    }

    /// The path of one of this part's own parts.
    pub fn join(&self, step: Step) -> Self {
        let dot = usize::from(self.0.is_some() && step.key().is_some());
        let spelt_length = self.spelt_length() + dot + step.spelt_length();
        Self(Some(Arc::new(Link { parent: self.clone(), step, spelt_length })))
    }

    /// How many bytes its full spelling has.
    pub fn spelt_length(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.spelt_length)
    }

    /// The paths of the parts that it lies inside, from the nearest to the whole state.
    pub fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |path| path.0.as_ref().map(|link| &link.parent)).skip(1)
    }

    /// Its steps, from the outermost.
    pub fn steps(&self) -> Vec<&Step> {
        let links = std::iter::successors(self.0.as_ref(), |link| link.parent.0.as_ref());
        let mut steps: Vec<_> = links.map(|link| &link.step).collect();
        steps.reverse();
        steps
    }

    /// Whether the spelt path `other` names this part or one inside it.
    pub fn covers(&self, other: &str) -> bool {
        let strip = |rest, step: &Step| match step {
            &Step::Index(index) => split_index(rest).filter(|split| split.0 == index).map(|split| split.1),
            Step::Key(key) | Step::QuotedKey(key) => strip_key(rest, key),
        };
        self.steps().into_iter().try_fold(other, strip).is_some()
    }

    /// Its spelling, with `...` for what is left out of one that has over 512 bytes.
    pub fn abridged(&self) -> String {
        let mut text = String::new();
        if self.spelt_length() <= LONGEST_SHOWN {
            let _ = self.spell(&mut text, usize::MAX);
            return text;
        }
        let _ = self.spell(&mut text, LONGEST_KEY);
        if text.len() > LONGEST_SHOWN {
            let boundary = |from: usize| (from..).find(|&at| text.is_char_boundary(at)).unwrap_or(from);
            let middle = boundary(LONGEST_SHOWN / 2)..boundary(text.len() - LONGEST_SHOWN / 2);
            if !middle.is_empty() {
                text = format!("{}...{}", &text[..middle.start], &text[middle.end..]);
            }
        }
        text
    }

    fn spell(&self, out: &mut impl Write, longest_key: usize) -> fmt::Result {
        let Some(link) = &self.0 else { return Ok(()) };
        link.parent.spell(out, longest_key)?;
        let dot = if link.parent.0.is_some() { "." } else { "" };
        match &link.step {
            Step::Index(index) => write!(out, "[{index}]"),
            Step::Key(key) => write!(out, "{dot}{}", abridged(key, longest_key)),
            Step::QuotedKey(key) => write!(out, "{dot}{}", quoted(&abridged(key, longest_key))),
        }
    }
}

impl fmt::Display for StatePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spell(f, usize::MAX)
    }
}

/// Decides which of one map's keys need backticks.
///
/// A key with dots, such as a component in a namespace, needs them only beside a key that it
/// starts with: `a.b` beside `a` would be read as a part of `a`.
pub(super) struct KeySpelling<'a> {
    shadowed: HashSet<&'a str>,
}

impl<'a> KeySpelling<'a> {
    pub fn among(keys: impl Iterator<Item = &'a str> + Clone) -> Self {
        let mut shadowed = HashSet::new();
        if keys.clone().any(|key| key.contains('.')) {
            // In this order, each key is followed by all that it shadows.
            let mut keys: Vec<_> = keys.collect();
            let ranks = |key: &'a str| key.bytes().map(|byte| (byte != b'.', byte));
            keys.sort_unstable_by(|a, b| ranks(a).cmp(ranks(b)));
            let mut outer = "";
            for key in keys {
                if key.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.')) {
                    shadowed.insert(key);
                } else {
                    outer = key;
                }
            }
        }
        Self { shadowed }
    }

    pub fn step(&self, key: &Arc<str>) -> Step {
        let has_empty_name = key.is_empty() || key.starts_with('.') || key.ends_with('.');
        if has_empty_name || key.contains('[') || key.contains('`') || self.shadowed.contains(&**key) {
            Step::QuotedKey(key.clone())
        } else {
            Step::Key(key.clone())
        }
    }
}

/// A key in backticks.
pub(crate) fn quoted(key: &str) -> String {
    format!("`{}`", key.replace('`', "``"))
}

/// The index that a spelt path starts with, and what follows it.
pub(crate) fn split_index(path: &str) -> Option<(usize, &str)> {
    let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
    Some((index.parse().ok()?, rest))
}

/// The key that a spelt path starts with, and what follows it. A key without backticks ends at the first dot.
pub(crate) fn split_key(path: &str) -> Option<(Cow<'_, str>, &str)> {
    if !path.starts_with('`') {
        let (key, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        return Some((key.into(), rest));
    }
    let mut parts = Vec::new();
    let mut rest = path;
    while let Some(quoted) = rest.strip_prefix('`') {
        let (part, after) = quoted.split_once('`')?;
        parts.push(part);
        rest = after;
    }
    Some((parts.join("`").into(), rest))
}

/// What follows a known key at the start of a spelt path. Such a key may have dots without backticks.
pub(super) fn strip_key<'a>(path: &'a str, key: &str) -> Option<&'a str> {
    let path = path.strip_prefix('.').unwrap_or(path);
    let in_backticks = || Some(split_key(path).filter(|split| split.0 == key)?.1);
    let ends_a_key = |rest: &&str| rest.is_empty() || rest.starts_with(['.', '[']);
    path.strip_prefix(key)
        .filter(ends_a_key)
        .or_else(|| path.starts_with('`').then(in_backticks)?.filter(ends_a_key))
}
