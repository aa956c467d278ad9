//! Telling a field that a newer version has gained from an item that only its match has.
//!
//! A state does not say whether a map is a struct or a table. But a struct has its fields from the
//! moment that it exists, and a table gains its entries later, or numbers them.

use std::cell::RefCell;
use std::collections::BTreeSet;

use netinput_formats::Value;
use netinput_formats::state::{Comparison, Differences, StatePath, Step};

/// Compares an older version's states with a newer one's, tick after tick.
#[derive(Default)]
pub(super) struct NewFields {
    /// The fields that only the newer version has, spelt without their items' numbers.
    pub names: BTreeSet<String>,
    /// The newer version's last state.
    previous: Value,
}

impl NewFields {
    /// What differs between the next two states, new fields aside.
    pub fn differences(&mut self, comparison: &Comparison<'_>, older: &Value, newer: &Value) -> Differences {
        let names = RefCell::new(&mut self.names);
        let counts = |added: &StatePath| {
            let steps = added.steps();
            let Some((last, parent)) = steps.split_last() else { return true };
            let is_component = parent.last().and_then(|step| step.key()).is_some_and(is_entity);
            if is_numbered(last) || is_component {
                return true;
            }
            let name = without_numbers(&steps);
            let mut names = names.borrow_mut();
            if !names.contains(&name) && part_at(&self.previous, parent).is_some_and(Value::is_map) {
                return true;
            }
            names.insert(name);
            false
        };
        comparison.differences_with_additions(older, newer, &counts)
    }

    /// Takes the newer version's state of the tick that has just been compared.
    pub fn advance(&mut self, newer: Value) {
        self.previous = newer;
    }
}

fn is_entity(key: &str) -> bool {
    key.starts_with('#')
}

/// Whether a step leads to an item, an entity, or an entry whose key is a number or a place.
fn is_numbered(step: &Step) -> bool {
    step.key().is_none_or(|key| !key.starts_with(|c: char| c.is_alphabetic() || "_$<@".contains(c)))
}

fn without_numbers(steps: &[&Step]) -> String {
    let mut name = String::new();
    for step in steps {
        let dot = if name.is_empty() { "" } else { "." };
        match step.key() {
            None => name.push_str("[]"),
            Some(key) => name.extend([dot, if is_numbered(step) { "*" } else { key }]),
        }
    }
    name
}

fn part_at<'a>(state: &'a Value, steps: &[&Step]) -> Option<&'a Value> {
    steps.iter().try_fold(state, |part, step| match step {
        Step::Index(index) => part.items().get(*index),
        Step::Key(key) | Step::QuotedKey(key) => part.get(key),
    })
}
