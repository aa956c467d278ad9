use netinput_analysis::desync::{DifferenceKind, differences};
use netinput_formats::Value;
use netinput_formats::state::Plain;

fn between(expected: &str, actual: &str) -> Vec<String> {
    let [expected, actual] = [expected, actual].map(|json| serde_json::from_str::<Plain>(json).unwrap().0);
    differences(&expected, &actual)
        .iter()
        .map(|found| format!("{} {}", found.path, found.kind.name()))
        .collect()
}

fn kind(expected: impl Into<Value>, actual: impl Into<Value>) -> Option<DifferenceKind> {
    differences(&expected.into(), &actual.into()).first().map(|found| found.kind)
}

#[test]
fn a_maps_order_does_not_count_and_a_lists_does() {
    assert!(between(r#"{"a":1,"b":{"x":1,"y":2}}"#, r#"{"b":{"y":2,"x":1},"a":1}"#).is_empty());
    assert_eq!(between(r#"{"q":[1,2,3]}"#, r#"{"q":[3,1,2]}"#), ["q order"]);
    assert_eq!(between(r#"[{"a":1,"b":2},{"a":3}]"#, r#"[{"a":3},{"b":2,"a":1}]"#), [" order"]);
    assert!(between(r#"[{"a":1,"b":2},0]"#, r#"[{"b":2,"a":1},0]"#).is_empty());
}

#[test]
fn lists_with_other_counts_of_an_item_are_not_a_reordering() {
    assert_eq!(between("[1,1,2]", "[1,2,2]"), ["[1] value"]);
}

#[test]
fn a_part_that_one_side_lacks_is_one_difference() {
    assert_eq!(
        between(r##"{"#1":{"Tag":{}}}"##, r##"{"#1":{},"#2":{"A":1,"B":2}}"##),
        ["#1.Tag removed", "#2 added"]
    );
    assert_eq!(between(r#"{"q":[1,2,3,4]}"#, r#"{"q":[1,9,2,3,4]}"#), ["q[1] added"]);
    assert_eq!(between(r#"{"q":[1,2,3,4]}"#, r#"{"q":[2,3,4]}"#), ["q[0] removed"]);
}

#[test]
fn close_floats_are_counted_in_ulps() {
    let float = |ulps| Some(DifferenceKind::Float { ulps });
    assert_eq!(kind(1.0_f32, f32::from_bits(1.0_f32.to_bits() + 3)), float(3));
    assert_eq!(kind(0.1 + 0.2, 0.3), float(1));
    assert_eq!(kind(0.0_f32, -0.0_f32), float(1));
    assert_eq!(kind(1.5, 1.5000001), float(1), "a 32-bit float as JSON prints it");
    assert_eq!(kind(1.0_f32, 1.001_f32), Some(DifferenceKind::Value));
    assert_eq!(kind(f32::MAX, f32::INFINITY), Some(DifferenceKind::Value));
    assert_eq!(kind(f32::NAN, 1.0_f32), Some(DifferenceKind::Value));
}

#[test]
fn a_number_equals_itself_in_any_type_and_nothing_else() {
    assert_eq!(kind(f32::NAN, -f32::NAN), None);
    assert_eq!(kind(1, 1.0), None);
    assert_eq!(kind(0.1_f32, 0.1_f64), None);
    assert_eq!(kind(1, 2), Some(DifferenceKind::Value));
    assert_eq!(kind(i64::MAX, i64::MAX - 1), Some(DifferenceKind::Value));
    assert_eq!(kind((1_i64 << 53) + 1, (1_i64 << 53) as f64), Some(DifferenceKind::Value));
    assert!(kind(f64::from(0.1_f32), 0.1_f64).is_some(), "two different 64-bit floats");
}

#[test]
fn a_field_is_its_path_without_numbers() {
    let state =
        |hp: i32| serde_json::from_str::<Plain>(&format!(r##"{{"#12":{{"Gun2":[0,{hp}]}}}}"##)).unwrap().0;
    let found = &differences(&state(1), &state(2))[0];
    assert_eq!((&*found.path, &*found.field()), ("#12.Gun2[1]", "#.Gun2[]"));
    assert!(found.covers("#12.Gun2[1].x") && !found.covers("#12.Gun2[10]"));
}

#[test]
fn a_maps_order_counts_only_if_both_sides_are_ordered() {
    let entries = |keys: [&str; 2]| keys.map(|key| (key.into(), Value::from(key))).to_vec();
    let forward = Value::OrderedMap(entries(["a", "b"]));
    assert_eq!(kind(forward.clone(), Value::OrderedMap(entries(["b", "a"]))), Some(DifferenceKind::Order));
    assert_eq!(kind(forward.clone(), Value::Map(entries(["b", "a"]))), None);
    assert_eq!(kind(forward, Value::OrderedMap(entries(["a", "c"]))), Some(DifferenceKind::Removed));
}

#[test]
fn a_big_integer_is_exact_and_equals_what_format_1_stored_for_it() {
    let big = 1_u128 << 100;
    assert_eq!(kind(Value::from(big), Value::from(big + 1)), Some(DifferenceKind::Value));
    assert_eq!(kind(Value::from(big.to_string()), Value::from(big)), None);
    assert_eq!(kind(Value::from(big as f64), Value::from(big + 1)), None);
    assert_eq!(kind(Value::from(big as f64), Value::from(big * 2)), Some(DifferenceKind::Value));
    let json = serde_json::to_string(&differences(&big.into(), &Value::Null)[0]).unwrap();
    assert!(json.contains(r#""expected":1267650600228229401496703205376,"#), "{json}");
}
