//! Two states merged into the rows of one tree.

use std::collections::{HashMap, HashSet};

use netinput_formats::state::{Difference, DifferenceKind, Pair, StatePath};
use netinput_formats::text::printable;

/// Past this many rows, only those that lead to one of the listed differences are made.
const MOST_ROWS: usize = 100_000;
/// The characters that a row shows of a value.
const LONGEST_TEXT: usize = 80;

/// One part of the state, on both sides.
#[derive(Default)]
pub(super) struct Row {
    pub depth: usize,
    /// Its abridged path.
    pub path: String,
    pub label: String,
    /// What each side's cell says.
    pub texts: [String; 2],
    /// How this very part differs.
    pub kind: Option<DifferenceKind>,
    pub holds_a_difference: bool,
    /// None for a leaf.
    pub open: Option<bool>,
}

struct Merge<'a> {
    has_state: [bool; 2],
    listed: &'a [Difference],
    kinds: HashMap<&'a str, DifferenceKind>,
    ancestors: HashSet<String>,
    folds: &'a HashMap<String, bool>,
    rows: Vec<Row>,
}

/// The rows that are in view: only what holds a listed difference is open, unless `folds` says otherwise.
pub(super) fn merged(states: &Pair<'_>, listed: &[Difference], folds: &HashMap<String, bool>) -> Vec<Row> {
    let mut merge = Merge {
        has_state: states.values.map(|state| state.is_some()),
        listed,
        kinds: listed.iter().map(|difference| (difference.path.as_str(), difference.kind)).collect(),
        ancestors: (listed.iter())
            .flat_map(|difference| difference.whole_path().ancestors().map(StatePath::abridged))
            .collect(),
        folds,
        rows: Vec::new(),
    };
    let compared = merge.has_state == [true; 2];
    if states.is_leaf() {
        merge.add(0, &StatePath::default(), "state".into(), states, compared);
    } else {
        merge.add_parts(0, &StatePath::default(), states, compared);
    }
    merge.rows
}

impl Merge<'_> {
    /// `compared` is false inside a part that differs as a whole, where nothing more is marked.
    fn add(&mut self, depth: usize, whole_path: &StatePath, label: String, pair: &Pair<'_>, compared: bool) {
        let path = whole_path.abridged();
        let kind = self.kinds.get(&*path).copied().or_else(|| compared.then(|| pair.own_difference())?);
        let leads_to_listed = self.ancestors.contains(&path);
        let wanted =
            self.folds.get(&path).copied().unwrap_or(leads_to_listed || self.kinds.contains_key(&*path));
        let open = (!pair.is_leaf()).then_some(wanted);
        let holds_a_difference = leads_to_listed || compared && open == Some(false) && !pair.agrees();
        let texts = [0, 1].map(|side| match (pair.values[side], open) {
            (None, _) if self.has_state[side] => "absent".into(),
            (Some(_), Some(_)) if kind.is_some() && pair.values.contains(&None) => "present".into(),
            (Some(value), None) => {
                value.abridged(2 * LONGEST_TEXT).to_string().chars().take(LONGEST_TEXT).collect()
            }
            _ => String::new(),
        });
        self.rows.push(Row { depth, path, label, texts, kind, holds_a_difference, open });
        if open == Some(true) {
            self.add_parts(depth + 1, whole_path, pair, compared && kind.is_none());
        }
    }

    fn add_parts(&mut self, depth: usize, parent: &StatePath, pair: &Pair<'_>, compared: bool) {
        let inside = |difference: &Difference| {
            let path = difference.whole_path();
            path.ancestors().any(|ancestor| ancestor == parent).then(|| path.steps()[depth].label())
        };
        let mut towards_listed = None::<HashSet<String>>;
        let mut left_out = 0;
        for (step, part) in pair.parts() {
            let label = step.label();
            if self.rows.len() < MOST_ROWS
                || towards_listed
                    .get_or_insert_with(|| self.listed.iter().filter_map(inside).collect())
                    .remove(&label)
            {
                self.add(depth, &parent.join(step), printable(&label).into(), &part, compared);
            } else {
                left_out += 1;
            }
        }
        if left_out > 0 {
            self.rows.push(Row { depth, label: format!("and {left_out} more"), ..Row::default() });
        }
    }
}

#[cfg(test)]
mod tests {
    use netinput_formats::Value;
    use netinput_formats::state::Comparison;

    use super::*;

    fn rows(expected: Vec<i32>, actual: Vec<i32>) -> Vec<Row> {
        let [expected, actual] =
            [expected, actual].map(|list| Value::List(list.into_iter().map(Value::from).collect()));
        let comparison = Comparison::default();
        let listed = comparison.differences(&expected, &actual);
        merged(&comparison.pair(Some(&expected), Some(&actual)), &listed, &HashMap::new())
    }

    #[test]
    fn rows_align_a_list_as_the_verdict_does() {
        let texts: Vec<_> = rows(vec![1, 2], vec![9, 1, 2]).iter().map(|row| row.texts.join(" ")).collect();
        assert_eq!(texts, ["absent 9", "1 1", "2 2"]);
    }

    #[test]
    fn rows_are_bounded_and_still_show_a_late_difference() {
        let rows = rows(vec![0; MOST_ROWS + 9], [vec![0; MOST_ROWS + 8], vec![1]].concat());
        let last: Vec<_> = rows[MOST_ROWS..].iter().map(|row| (&*row.label, row.kind)).collect();
        assert_eq!(last, [("[100008]", Some(DifferenceKind::Value)), ("and 8 more", None)]);
    }
}
