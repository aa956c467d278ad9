//! A state as the lines of a tree that is partly unfolded, or narrowed by a search.

use std::collections::{HashMap, HashSet};

use netinput_formats::game::SystemRun;
use netinput_formats::state::{Comparison, Pair, StatePath, Step};
use netinput_formats::text::abridged;
use netinput_formats::{PlayerId, Slot, Value, limits};

use super::super::roll::brief;

/// A state of no more leaves than this starts wholly unfolded.
const FEW_LEAVES: usize = 24;
/// The tree ends after this many lines, or once a search has looked at this many parts.
const MOST_LINES: usize = 100_000;
const MOST_SEARCHED: usize = 1_000_000;
/// About how many bytes a line keeps of a value.
const VALUE_BYTES: usize = 256;

/// What decides which lines there are.
#[derive(Clone, Default, PartialEq)]
pub struct Sieve {
    pub search: String,
    pub only_changed: bool,
    /// Paths that are folded the other way from how they start.
    pub toggled: HashSet<String>,
    /// What this player owns starts unfolded, and first.
    pub player: PlayerId,
}

#[derive(Default)]
pub struct Line {
    pub depth: usize,
    /// Its abridged path.
    pub path: String,
    pub name: String,
    /// A leaf's value, or a few words on what a folded branch holds.
    pub value: Value,
    /// None for a leaf.
    pub open: Option<bool>,
    /// Whether the tick changed it, or anything in it.
    pub changed: bool,
    /// What a changed leaf was, if it was there.
    pub was: Option<Value>,
    pub owner: Option<PlayerId>,
    /// Whose input the entity read in the tick.
    pub read: Option<Slot>,
}

struct Walk<'a> {
    sieve: &'a Sieve,
    words: Vec<String>,
    compared: bool,
    small: bool,
    reads: HashMap<String, Slot>,
    searched: usize,
    is_cut_short: bool,
    lines: Vec<Line>,
}

/// The lines of the state `after`. With a state `before`, they say what changed.
pub fn lines(before: Option<&Value>, after: &Value, systems: &[SystemRun], sieve: &Sieve) -> Vec<Line> {
    let reads = systems.iter().flat_map(|system| &system.reads);
    let mut walk = Walk {
        sieve,
        words: sieve.search.split_whitespace().map(str::to_lowercase).collect(),
        compared: before.is_some(),
        small: after.leaf_count() <= FEW_LEAVES,
        reads: reads.filter_map(|read| Some((format!("#{}", read.entity?), read.slot))).collect(),
        searched: 0,
        is_cut_short: false,
        lines: Vec::new(),
    };
    let states = Comparison::default().pair(before, Some(after));
    if after.is_leaf() {
        walk.part(&StatePath::default(), "state".into(), 0, &states);
    } else {
        walk.branch(&StatePath::default(), 0, &states);
    }
    if walk.is_cut_short {
        walk.lines.push(Line {
            name: "…".into(),
            value: "too many fields to show".into(),
            ..Line::default()
        });
    }
    walk.lines
}

/// What a folded branch holds: its values if they are few and plain, or else its parts' names.
fn gist(value: &Value) -> String {
    let is_plain = |value: &Value| !value.is_map() && !matches!(value, Value::List(_));
    let parts = value.entries().iter().map(|(name, part)| (abridged(name, 32), part));
    match value {
        Value::List(items) => format!("{} items", items.len()),
        _ if value.entries().iter().all(|part| is_plain(&part.1)) => {
            let described = parts.take(8).map(|(name, part)| format!("{name} {}", brief(&part.abridged(64))));
            described.collect::<Vec<_>>().join(", ")
        }
        _ => parts.take(12).map(|part| part.0).collect::<Vec<_>>().join(" "),
    }
}

fn owner(entity: &Value) -> Option<PlayerId> {
    let number = entity.get("Owner")?.get("player")?.as_f64()?;
    PlayerId::new(number as usize).ok().filter(|_| (0.0..limits::DECLARED_PLAYERS as f64).contains(&number))
}

impl Walk<'_> {
    /// Adds the lines of a branch's parts. Returns whether the tick changed it.
    fn branch(&mut self, path: &StatePath, depth: usize, pair: &Pair<'_>) -> bool {
        let player = Some(self.sieve.player);
        let is_first = |part: &Pair<'_>| depth == 0 && part.values[1].and_then(owner) == player;
        let first = (depth == 0).then(|| pair.parts().filter(|(_, part)| is_first(part)));
        let mut changed = pair.own_difference().is_some();
        // An item is named by its index after the tick, which does not count those that were removed.
        let mut removed_items = 0;
        for (step, part) in
            first.into_iter().flatten().chain(pair.parts().filter(|(_, part)| !is_first(part)))
        {
            let step = match step {
                Step::Index(index) => Step::Index(index - removed_items),
                key => key,
            };
            if part.values[1].is_none() {
                removed_items += usize::from(step.key().is_none());
                changed = true;
            } else if self.lines.len() < MOST_LINES && self.searched < MOST_SEARCHED {
                let name = step.label();
                changed |= self.part(&path.join(step), name, depth, &part);
            } else {
                self.is_cut_short = true;
                changed = changed || !part.agrees();
            }
        }
        self.compared && changed
    }

    /// Adds a part's line, and those inside it. Returns whether the tick changed it.
    fn part(&mut self, whole_path: &StatePath, name: String, depth: usize, pair: &Pair<'_>) -> bool {
        let [before, Some(value)] = pair.values else { return true };
        let hides_unchanged = self.sieve.only_changed && self.compared;
        if hides_unchanged && value.is_leaf() && pair.agrees() {
            return false;
        }
        let path = whole_path.abridged();
        let owner = owner(value);
        let place = self.lines.len();
        let searching = !self.words.is_empty();
        self.searched += usize::from(searching || hides_unchanged);
        // The followed player's first entity is the first line, and shows its components' fields.
        let mine = match (depth, self.lines.first()) {
            (0, None) => owner == Some(self.sieve.player),
            (1, Some(first)) => {
                first.owner == Some(self.sieve.player)
                    && whole_path.steps()[0].key() == Some(&first.name)
                    && value.entries().len() > 1
            }
            _ => false,
        };
        let open = !value.is_leaf()
            && (searching
                || (self.sieve.only_changed || self.small || mine) != self.sieve.toggled.contains(&path));
        self.lines.push(Line {
            depth,
            path,
            value: match open {
                true => Value::Null,
                false if value.is_leaf() => value.abridged(VALUE_BYTES),
                false => gist(value).into(),
            },
            open: (!value.is_leaf()).then_some(open),
            owner,
            read: self.reads.get(&name).copied().filter(|_| depth == 0),
            name,
            ..Line::default()
        });
        let changed =
            if open { self.branch(whole_path, depth + 1, pair) } else { self.compared && !pair.agrees() };
        let is_last = self.lines.len() == place + 1;
        let line = &mut self.lines[place];
        line.changed = changed;
        line.was = before.filter(|_| changed && value.is_leaf()).map(|was| was.abridged(VALUE_BYTES));
        let is_found = || {
            let text = format!("{} {}", line.path, line.value).to_lowercase();
            value.is_leaf() && self.words.iter().all(|word| text.contains(word))
        };
        if hides_unchanged && !changed || searching && is_last && !is_found() {
            self.lines.truncate(place);
        }
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(items: &[i32]) -> Value {
        Value::List(items.iter().map(|&item| item.into()).collect())
    }

    #[test]
    fn lines_align_a_list_as_the_verdict_does() {
        let changes = |before: &[i32], after: &[i32]| -> Vec<_> {
            let lines = lines(Some(&list(before)), &list(after), &[], &Sieve::default());
            lines.into_iter().map(|line| format!("{} {}", line.path, line.changed)).collect()
        };
        assert_eq!(changes(&[1, 2], &[9, 1, 2]), ["[0] true", "[1] false", "[2] false"]);
        assert_eq!(changes(&[9, 1, 2], &[1, 2]), ["[0] false", "[1] false"]);
    }

    #[test]
    fn lines_under_a_huge_key_are_bounded() {
        let state = Value::Map(vec![("k".repeat(1 << 20).into(), list(&vec![0; 2 * MOST_LINES]))]);
        let lines = lines(None, &state, &[], &Sieve { search: "k".into(), ..Sieve::default() });
        assert_eq!(lines.len(), MOST_LINES + 1);
        assert!(lines.iter().all(|line| line.path.len() + line.name.len() < 200));
    }
}
