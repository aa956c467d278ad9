//! Controls, fields and state are reached by name.

use netinput_formats::devices::{Control, Device};
use netinput_formats::input::{Field, Kind, Schema, Word};
use netinput_formats::state::Plain;
use netinput_formats::{Value, text};

#[test]
fn every_control_is_found_by_its_own_name() {
    assert!(Control::all().all(|control| control.name().parse::<Control>().unwrap() == control));
    let keys = Control::all().filter(|control| control.device() == Device::Keyboard).count();
    // Letters, digits, editing, navigation, arrows, modifiers, function keys, punctuation, numpad.
    assert_eq!(keys, 26 + 10 + 5 + 6 + 4 + 7 + 12 + 11 + 16);
}

#[test]
fn a_misspelt_control_suggests_the_right_one() {
    assert!("keyboard.spcae".parse::<Control>().unwrap_err().to_string().contains("`keyboard.space`"));
}

#[test]
fn a_named_bit_is_set_like_a_bool() {
    let bits = vec![("jump".into(), 0), ("fire".into(), 7)];
    let schema = Schema::new(vec![Field { bits, ..Field::new("keys", Kind::Int(8)) }]).unwrap();
    let mut input = [Word(2)];
    schema.set(&mut input, "keys.fire", &true.into()).unwrap();
    assert_eq!(input[0].int(), i64::from(0b1000_0010_u8 as i8));
    let held: Vec<_> = schema.buttons().map(|lane| (lane.name.as_str(), lane.get(&input).bool())).collect();
    assert_eq!(held, [("keys.jump", false), ("keys.fire", true)]);
}

#[test]
fn a_value_that_does_not_fit_is_refused_by_field() {
    let schema = Schema::new(vec![Field::new("slot", Kind::UInt(8))]).unwrap();
    let refusal = schema.set(&mut [Word(0)], "slot", &256.into()).unwrap_err();
    assert_eq!(refusal.to_string(), "`slot` takes uint8, not 256");
}

#[test]
fn every_leaf_is_found_at_its_path() {
    let json = r##"{"ships":[{"hp":100},{"hp":18446744073709551615}],"#2":{"Tag":{},"a.b":1.5}}"##;
    let Plain(state): Plain = serde_json::from_str(json).unwrap();
    let flat = state.flatten();
    let expected = r##"{"ships[0].hp":100,"ships[1].hp":18446744073709551615,"#2.Tag":{},"#2.a.b":1.5}"##;
    assert_eq!(serde_json::to_string(&Plain(&flat)).unwrap(), expected);
    assert!(flat.entries().iter().all(|(path, leaf)| state.at(path) == Some(leaf)));
}

#[test]
fn floats_that_json_lacks_are_strings() {
    let floats = Value::List([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.1].map(Value::from).into());
    assert_eq!(serde_json::to_string(&Plain(floats)).unwrap(), r#"["NaN","inf","-inf",0.1]"#);
}

#[test]
fn text_cannot_steer_a_terminal() {
    assert_eq!(text::printable("é\u{1b}[2J\n::error"), "é\\u{1b}[2J\\n::error");
}
