//! A state as JSON that loses nothing, for the native dialect. It is several times quicker than RON.
//!
//! JSON lacks two kinds of value. A 32-bit float is `#g` and its bits in hex, and an ordered map has a
//! last entry whose value is `#o`. As with tagged numbers, a text that starts with `#` gets `#s`.

use netinput_formats::Value;

const FLOAT: &str = "#g";
const ORDERED: &str = "#o";
const TEXT: &str = "#s";

/// Leaves only the kinds of value that JSON has.
pub(super) fn mark(value: &mut Value) {
    for_each_part(value, mark);
    match value {
        Value::F32(float) => *value = Value::Text(format!("{FLOAT}{:08x}", float.to_bits())),
        Value::Text(text) if text.starts_with('#') => text.insert_str(0, TEXT),
        Value::OrderedMap(entries) => {
            entries.push((Default::default(), ORDERED.into()));
            *value = Value::Map(std::mem::take(entries));
        }
        _ => {}
    }
}

/// Undoes [`mark`].
pub(super) fn unmark(value: &mut Value) {
    match value {
        Value::Text(text) if text.starts_with(TEXT) => drop(text.drain(..TEXT.len())),
        Value::Text(text) => {
            if let Some(bits) =
                text.strip_prefix(FLOAT).and_then(|digits| u32::from_str_radix(digits, 16).ok())
            {
                *value = Value::F32(f32::from_bits(bits));
            }
        }
        Value::Map(entries) if matches!(entries.last(), Some((_, Value::Text(last))) if last == ORDERED) => {
            entries.pop();
            *value = Value::OrderedMap(std::mem::take(entries));
        }
        _ => {}
    }
    for_each_part(value, unmark);
}

/// Changes each item of a list, or each value of a map.
pub(super) fn for_each_part(value: &mut Value, mut change: impl FnMut(&mut Value)) {
    match value {
        Value::List(items) => items.iter_mut().for_each(change),
        Value::Map(entries) | Value::OrderedMap(entries) => {
            entries.iter_mut().for_each(|entry| change(&mut entry.1))
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use netinput_formats::Value;
    use netinput_formats::log::ValueReader;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use crate::process::dialect::{Dialect, spell_state};
    use crate::process::exact::write_line;
    use crate::process::reply::Reply;

    fn any_state() -> impl Strategy<Value = Value> {
        let text =
            || prop::sample::select(vec!["", "a", "#", "#o", "#s", "#s#o", "#g3fc00000", "NaN", "\"\n"]);
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            any::<u64>().prop_map(Value::from),
            any::<i128>().prop_map(Value::from),
            prop::num::f32::ANY.prop_map(Value::from),
            prop::num::f64::ANY.prop_map(Value::from),
            text().prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 16, 4, move |part| {
            let entries = prop::collection::vec((text().prop_map(Into::into), part.clone()), 0..4);
            prop_oneof![
                prop::collection::vec(part, 0..4).prop_map(Value::List),
                entries.clone().prop_map(Value::Map),
                entries.prop_map(Value::OrderedMap),
            ]
        })
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(2000) })]

        #[test]
        fn any_state_comes_through_a_reply_as_it_was(state in any_state()) {
            let reply = Reply { state: Some(spell_state(state.clone()).unwrap()), ..Reply::to(0) };
            let mut line = Vec::new();
            write_line(&reply, &mut line).unwrap();
            let read = Reply::read(str::from_utf8(&line).unwrap(), &mut ValueReader::default()).unwrap();
            prop_assert_eq!(Dialect::Native.read(read.state.unwrap()), Ok(state));
        }
    }
}
