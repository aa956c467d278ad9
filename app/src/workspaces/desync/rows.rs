//! Two states merged into the rows of one tree.

use std::collections::{HashMap, HashSet};

use netinput_analysis::desync::{Difference, DifferenceKind};
use netinput_formats::Value;
use netinput_formats::text::printable;

/// One part of the state, on both sides.
pub(super) struct Row<'a> {
    pub depth: usize,
    pub path: String,
    pub label: String,
    pub values: [Option<&'a Value>; 2],
    /// How this very part differs.
    pub kind: Option<DifferenceKind>,
    pub holds_a_difference: bool,
    /// None for a leaf.
    pub open: Option<bool>,
}

struct Merge<'a, 'b> {
    kinds: HashMap<&'b str, DifferenceKind>,
    ancestors: HashSet<&'b str>,
    folds: &'b HashMap<String, bool>,
    rows: Vec<Row<'a>>,
}

/// The rows that are in view: only what holds a difference is open, unless `folds` says otherwise.
pub(super) fn merged<'a>(
    states: [Option<&'a Value>; 2],
    differences: &[Difference],
    folds: &HashMap<String, bool>,
) -> Vec<Row<'a>> {
    let paths = differences.iter().map(|difference| difference.path.as_str());
    let mut merge = Merge {
        kinds: differences.iter().map(|difference| (difference.path.as_str(), difference.kind)).collect(),
        ancestors: paths
            .flat_map(|path| path.match_indices(['.', '[']).map(|(end, _)| &path[..end]))
            .collect(),
        folds,
        rows: Vec::new(),
    };
    if states.iter().flatten().any(|state| has_parts(state)) {
        merge.add_parts(0, "", states);
    } else {
        merge.add(0, String::new(), "state".into(), states);
    }
    merge.rows
}

fn has_parts(value: &Value) -> bool {
    !value.entries().is_empty() || !items(Some(value)).is_empty()
}

fn items(value: Option<&Value>) -> &[Value] {
    if let Some(Value::List(items)) = value { items } else { &[] }
}

impl<'a> Merge<'a, '_> {
    fn add(&mut self, depth: usize, path: String, label: String, values: [Option<&'a Value>; 2]) {
        let (kind, holds_a_difference) = (self.kinds.get(&*path).copied(), self.ancestors.contains(&*path));
        let wanted = self.folds.get(&path).copied().unwrap_or(holds_a_difference || kind.is_some());
        let open = values.iter().flatten().any(|value| has_parts(value)).then_some(wanted);
        self.rows.push(Row { depth, path: path.clone(), label, values, kind, holds_a_difference, open });
        if open == Some(true) {
            self.add_parts(depth + 1, &path, values);
        }
    }

    fn add_parts(&mut self, depth: usize, parent: &str, values: [Option<&'a Value>; 2]) {
        let lists = values.map(items);
        for index in 0..lists[0].len().max(lists[1].len()) {
            self.add(
                depth,
                format!("{parent}[{index}]"),
                format!("[{index}]"),
                lists.map(|list| list.get(index)),
            );
        }
        let [expected, actual] = values.map(|value| value.map_or(&[][..], Value::entries));
        let mut unmatched: HashMap<&str, &Value> =
            actual.iter().map(|(key, value)| (&**key, value)).collect();
        let mut pairs: Vec<_> =
            expected.iter().map(|(key, value)| (key, [Some(value), unmatched.remove(&**key)])).collect();
        pairs.extend(
            actual
                .iter()
                .filter(|(key, _)| unmatched.contains_key(&**key))
                .map(|(key, value)| (key, [None, Some(value)])),
        );
        for (key, values) in pairs {
            let path = if parent.is_empty() { key.to_string() } else { format!("{parent}.{key}") };
            self.add(depth, path, printable(key).into(), values);
        }
    }
}
