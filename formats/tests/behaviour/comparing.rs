//! Paths into a state, and what it costs to compare two.

use netinput_formats::Value;
use netinput_formats::state::{Comparison, DifferenceKind, Differences, IgnoredPaths, Plain};
use proptest::prelude::*;

fn parsed(json: &str) -> Value {
    serde_json::from_str::<Plain>(json).unwrap().0
}

fn under(key: &str, value: Value) -> Value {
    Value::Map(vec![(key.into(), value)])
}

fn ordered(keys: &[&str]) -> Value {
    Value::OrderedMap(keys.iter().map(|&key| (key.into(), key.into())).collect())
}

fn any_state() -> impl Strategy<Value = Value> {
    (0..2_i64).prop_map(Value::Int).prop_recursive(3, 12, 3, |part| {
        let key = prop::sample::select(vec!["a", "b", "a.b", "a.b.a", "", "a[0]", "`", "a.", ".a"]);
        let entries = prop::collection::btree_map(key, part.clone(), 0..4);
        prop_oneof![
            prop::collection::vec(part, 0..4).prop_map(Value::List),
            entries
                .prop_map(|map| Value::Map(map.into_iter().map(|(key, part)| (key.into(), part)).collect())),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn a_leafs_spelt_path_leads_back_to_it(state in any_state()) {
        state.for_each_leaf(&mut |path, leaf| {
            let spelt = path.to_string();
            assert!(state.at(&spelt).is_some_and(|found| std::ptr::eq(found, leaf)), "{spelt}");
            assert!(spelt.len() == path.spelt_length() && path.covers(&spelt), "{spelt}");
        });
    }

    #[test]
    fn the_quick_test_the_hash_and_the_diff_say_the_same(a in any_state(), b in any_state()) {
        let whole = Comparison::default();
        prop_assert_eq!(whole.agree(&a, &b), a == b);
        for paths in [&[][..], &["[0]"], &["a", "[*].b"], &["*[1]"]] {
            let ignored = IgnoredPaths::from_iter(paths.iter().copied());
            let comparison = Comparison::ignoring(&ignored);
            let agree = comparison.agree(&a, &b);
            prop_assert_eq!(comparison.differences(&a, &b).is_empty(), agree);
            prop_assert_eq!(comparison.fingerprint(&a) == comparison.fingerprint(&b), agree);
        }
    }
}

#[test]
fn only_a_key_that_would_be_misread_is_quoted() {
    let state = parsed(r##"{"#2":{"Combat.Health":{"hp":1}},"a":{"b":2},"a.b":3,"q[0]":4,"":5}"##);
    let mut paths = Vec::new();
    state.for_each_leaf(&mut |path, _| paths.push(path.to_string()));
    assert_eq!(paths, ["#2.Combat.Health.hp", "a.b", "`a.b`", "`q[0]`", "``"]);
}

#[test]
fn many_differences_under_a_huge_key_are_counted_and_abridged() {
    let key = "k".repeat(1 << 20);
    let [a, b] = [0, 1].map(|int| under(&key, Value::List(vec![Value::Int(int); 50_000])));
    let ignored = IgnoredPaths::from_iter(["*[7]"]);
    let found = Comparison::ignoring(&ignored).differences(&a, &b);
    assert_eq!(found.len(), Differences::MOST_KEPT);
    assert_eq!(found.total(), 49_999);
    assert_eq!(found[7].path, format!("{}...[8]", &key[..64]));

    let removed = Comparison::default().differences(&a, &Value::Map(Vec::new()));
    let json = serde_json::to_string(&removed[0]).unwrap();
    assert!(json.len() < 4096 && json.contains("more"), "{json}");
}

#[test]
fn a_long_list_deep_in_a_state_is_one_reordering() {
    let nested = |list| (0..98).fold(Value::List(list), |inner, _| Value::List(vec![inner, Value::Null]));
    let forward = nested((0..20_000).map(Value::Int).collect());
    let backward = nested((0..20_000).rev().map(Value::Int).collect());
    let found = Comparison::default().differences(&forward, &backward);
    assert_eq!((found.total(), found[0].kind), (1, DifferenceKind::Order));
    assert_eq!(found[0].path, "[0]".repeat(98));
}

#[test]
fn additions_that_do_not_count_cannot_crowd_out_a_difference() {
    let gained = (0..2 * Differences::MOST_KEPT).map(|n| (n.to_string().into(), Value::Null)).collect();
    let before = Value::List(vec![Value::Map(Vec::new()), 1.into()]);
    let after = Value::List(vec![Value::Map(gained), 2.into()]);
    let found = Comparison::default().differences_with_additions(&before, &after, &|_| false);
    assert_eq!((found.total(), &*found[0].path), (1, "[1]"));
}

#[test]
fn order_and_the_sign_of_a_floats_zero_count() {
    let whole = Comparison::default();
    for [a, b] in [
        [ordered(&["a", "b"]), ordered(&["b", "a"])],
        [Value::F32(0.0), Value::F32(-0.0)],
        [Value::F64(0.0), Value::F64(-0.0)],
    ] {
        assert!(!whole.agree(&a, &b) && whole.fingerprint(&a) != whole.fingerprint(&b), "{a}");
    }
    assert!(whole.agree(&Value::Int(0), &Value::F64(-0.0)), "JSON's `0` and `-0`");
    assert!(whole.agree(&Value::F32(1.234_567_9e10), &parsed("12345679000")), "a float as JSON prints it");
    assert!(whole.with_unsigned_zeros(true).agree(&Value::F64(0.0), &Value::F64(-0.0)));
}

#[test]
fn an_ordered_maps_entry_can_be_ignored() {
    let ignored = IgnoredPaths::from_iter(["local"]);
    let comparison = Comparison::ignoring(&ignored);
    assert!(comparison.agree(&ordered(&["local", "a", "b"]), &ordered(&["a", "b"])));
    assert!(!comparison.agree(&ordered(&["local", "a", "b"]), &ordered(&["b", "a"])));
}
