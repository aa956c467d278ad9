//! A state as the lines of a tree that is partly unfolded, or narrowed by a search.

use std::collections::{HashMap, HashSet};

use netinput_formats::game::SystemRun;
use netinput_formats::{PlayerId, Slot, Value, limits};

/// A state of no more leaves than this starts wholly unfolded.
const FEW_LEAVES: usize = 24;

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

pub struct Line {
    pub depth: usize,
    pub path: String,
    pub name: String,
    /// A leaf's value, or what a folded branch holds.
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
    lines: Vec<Line>,
}

/// The lines of the state `after`. With a state `before`, they say what changed.
pub fn lines(before: Option<&Value>, after: &Value, systems: &[SystemRun], sieve: &Sieve) -> Vec<Line> {
    let reads = systems.iter().flat_map(|system| &system.reads);
    let mut leaves = 0;
    after.for_each_leaf(&mut |_, _| leaves += 1);
    let mut walk = Walk {
        sieve,
        words: sieve.search.split_whitespace().map(str::to_lowercase).collect(),
        compared: before.is_some(),
        small: leaves <= FEW_LEAVES,
        reads: reads.filter_map(|read| Some((format!("#{}", read.entity?), read.slot))).collect(),
        lines: Vec::new(),
    };
    if parts(after).is_empty() {
        walk.part("", "state".into(), 0, before, after);
    }
    walk.branch("", 0, before, after);
    walk.lines
}

fn parts(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::List(items) => {
            items.iter().enumerate().map(|(index, item)| (format!("[{index}]"), item)).collect()
        }
        _ => value.entries().iter().map(|(key, part)| (key.to_string(), part)).collect(),
    }
}

fn owner(entity: &Value) -> Option<PlayerId> {
    let number = entity.get("Owner")?.get("player")?.as_f64()?;
    PlayerId::new(number as usize).ok().filter(|_| (0.0..limits::DECLARED_PLAYERS as f64).contains(&number))
}

impl Walk<'_> {
    fn branch(&mut self, path: &str, depth: usize, before: Option<&Value>, value: &Value) {
        let old: HashMap<String, &Value> = before.map(parts).unwrap_or_default().into_iter().collect();
        let mut parts = parts(value);
        if depth == 0 {
            parts.sort_by_key(|(_, part)| owner(part) != Some(self.sieve.player));
        }
        for (name, part) in parts {
            let dot = if path.is_empty() || matches!(value, Value::List(_)) { "" } else { "." };
            let before = old.get(&name).copied();
            self.part(&format!("{path}{dot}{name}"), name, depth, before, part);
        }
    }

    fn part(&mut self, path: &str, name: String, depth: usize, before: Option<&Value>, value: &Value) {
        let changed = self.compared && before != Some(value);
        if self.sieve.only_changed && self.compared && !changed {
            return;
        }
        let is_branch =
            !value.entries().is_empty() || matches!(value, Value::List(items) if !items.is_empty());
        let (owner, place) = (owner(value), self.lines.len());
        let searching = !self.words.is_empty();
        // The followed player's first entity is the first line, and shows its components' fields.
        let mine = match (depth, self.lines.first()) {
            (0, None) => owner == Some(self.sieve.player),
            (1, Some(first)) => {
                first.owner == Some(self.sieve.player)
                    && path == format!("{}.{name}", first.path)
                    && value.entries().len() > 1
            }
            _ => false,
        };
        let open = is_branch
            && (searching
                || (self.sieve.only_changed || self.small || mine) != self.sieve.toggled.contains(path));
        self.lines.push(Line {
            depth,
            path: path.into(),
            value: if open { Value::Null } else { value.clone() },
            open: is_branch.then_some(open),
            changed,
            was: before.filter(|_| changed && !is_branch).cloned(),
            owner,
            read: self.reads.get(&name).copied().filter(|_| depth == 0),
            name,
        });
        if open {
            self.branch(path, depth + 1, before, value);
        }
        if searching && self.lines.len() == place + 1 {
            let text = format!("{path} {}", self.lines[place].value).to_lowercase();
            if is_branch || !self.words.iter().all(|word| text.contains(word)) {
                self.lines.pop();
            }
        }
    }
}
