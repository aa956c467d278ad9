//! Which containers have an order that does not count.
//!
//! Serde shows a `HashSet` as it shows a `Vec`, and a `HashMap` as it shows an `IndexMap`. The name
//! of the iterator's type is all there is to go by.

use std::any::type_name;

use netinput_formats::state::StateRules;

/// Where the iterators of the known hash tables are declared.
const HASH_TABLES: [&str; 5] =
    ["std::collections::hash::", "hashbrown::", "im::hash::", "im_rc::hash::", "imbl::hash::"];

/// Adapters that add no order of their own. `chain` and `flat_map` do, and so are not among them.
const ADAPTERS: [&str; 5] = [
    "core::iter::adapters::map::Map<",
    "core::iter::adapters::copied::Copied<",
    "core::iter::adapters::cloned::Cloned<",
    "core::iter::adapters::filter::Filter<",
    "core::iter::adapters::filter_map::FilterMap<",
];

/// Whether the order of a list that is serialized from the iterator `I` does not count.
#[inline(always)]
pub(super) fn is_unordered_list<I>(rules: StateRules) -> bool {
    let iterator = type_name::<I>();
    // The compiler settles this test, so a `Vec` pays for nothing after it.
    !iterator.starts_with("core::slice::")
        && match rules {
            StateRules::Format1 => is_set_in_format_1(iterator),
            StateRules::Format2 => is_hash_table(iterator),
        }
}

/// Whether the order of a map that is serialized from the iterator `I` does not count.
#[inline(always)]
pub(super) fn is_unordered_map<I>(rules: StateRules) -> bool {
    rules == StateRules::Format1 || is_hash_table(type_name::<I>())
}

#[inline]
fn is_hash_table(mut iterator: &str) -> bool {
    while let Some(adapted) = ADAPTERS.iter().find_map(|adapter| iterator.strip_prefix(adapter)) {
        iterator = adapted;
    }
    HASH_TABLES.iter().any(|module| iterator.starts_with(module))
}

fn is_set_in_format_1(iterator: &str) -> bool {
    let source = iterator.split('<').find(|path| !path.starts_with("core::iter::adapters::"));
    source.unwrap_or_default().split("::").any(|module| matches!(module, "hash" | "hashbrown" | "set"))
}
