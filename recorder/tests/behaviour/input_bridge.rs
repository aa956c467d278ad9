//! Input types as schemas and words.

use std::collections::HashMap;

use netinput_formats::Value;
use netinput_formats::input::Word;
use netinput_recorder::bridge::{from_words, to_words};
use netinput_recorder::{InputRules, InputType};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Stance {
    #[serde(alias = "Upright")]
    Stand,
    #[default]
    Crouch,
    #[serde(other)]
    Prone,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Stick {
    x: f32,
    y: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Buttons(u16);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Input {
    #[serde(rename = "move", alias = "walk")]
    sticks: [Stick; 2],
    jump: bool,
    turn: i8,
    nothing: (),
    id: i128,
    stance: Stance,
    buttons: Buttons,
    seed: u64,
}

#[derive(Default, Serialize, Deserialize)]
struct Nested<T> {
    fine: bool,
    inner: [(u8, T); 1],
}

fn refusal<I: InputType>(rules: InputRules) -> String {
    rules.schema::<I>().unwrap_err().to_string()
}

#[test]
fn every_scalar_is_a_field_named_by_its_path() {
    let schema = InputRules::new().schema::<Input>().unwrap();
    let fields: Vec<_> =
        schema.fields().iter().map(|field| format!("{} {}", field.name, field.kind)).collect();
    let expected = "move[0].x float, move[0].y double, move[1].x float, move[1].y double, jump bool, turn int8, \
                    id.low uint64, id.high int64, stance enum {Stand, Crouch, Prone}, buttons uint16, seed uint64";
    assert_eq!(fields.join(", "), expected);
    assert_eq!(schema.lane("stance").unwrap().value(&schema.defaults()), "Crouch".into());
}

#[test]
fn an_input_comes_back_from_words_that_fit_its_schema() {
    let schema = InputRules::new().bits("buttons", ["punch", "", "kick"]).schema::<Input>().unwrap();
    let input = Input {
        sticks: [Stick { x: f32::MIN_POSITIVE, y: -0.1 }, Stick { x: f32::NEG_INFINITY, y: f64::MAX }],
        jump: true,
        turn: i8::MIN,
        nothing: (),
        id: -5 << 70,
        stance: Stance::Prone,
        buttons: Buttons(0b110),
        seed: u64::MAX,
    };
    let mut words = schema.defaults();
    to_words(&input, &mut words).unwrap();
    assert!(schema.fields().iter().zip(&words).all(|(field, &word)| field.kind.holds(word)));
    assert_eq!(from_words::<Input>(&words).unwrap(), input);
    let lanes =
        ["turn", "buttons.punch", "buttons.kick"].map(|name| schema.lane(name).unwrap().value(&words));
    assert_eq!(lanes, [Value::Int(-128), false.into(), true.into()]);
}

#[test]
fn a_bare_integer_is_the_field_input() {
    let schema = InputRules::new().bits("input", ["up"]).schema::<Buttons>().unwrap();
    assert_eq!(schema.lane("input.up").unwrap().get(&[Word(1)]), Word(1));
}

#[test]
fn what_cannot_be_carried_is_refused_by_field() {
    #[derive(Default, Serialize, Deserialize)]
    enum LaterData {
        #[default]
        Idle,
        Build(u8),
    }
    #[derive(Default, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        #[default]
        Idle,
        Build(u8),
    }
    for (error, why) in [
        (refusal::<Nested<Vec<u8>>>(InputRules::new()), "length is not fixed"),
        (refusal::<Nested<String>>(InputRules::new()), "text"),
        (refusal::<Nested<Option<u8>>>(InputRules::new()), "`Option`"),
        (refusal::<Nested<HashMap<u8, u8>>>(InputRules::new()), "a map"),
        (refusal::<Nested<LaterData>>(InputRules::new()), "enum with data"),
        (refusal::<Nested<Untagged>>(InputRules::new()), "untagged"),
    ] {
        assert!(error.contains("`inner[0][1]`") && error.contains(why), "{error}");
    }
}

#[test]
fn a_field_that_is_serialized_only_sometimes_is_refused() {
    #[derive(Default, Serialize, Deserialize)]
    struct Sparse {
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        fire: bool,
    }
    assert!(refusal::<Sparse>(InputRules::new()).contains("`fire`"));
}

#[test]
fn bounds_cover_every_number_under_a_name_and_no_other() {
    let schema = InputRules::new().bounds("move[1]", -1.0..=1.0).schema::<Input>().unwrap();
    let bounded: Vec<_> =
        schema.fields().iter().filter_map(|field| Some((&*field.name, field.max?))).collect();
    assert_eq!(bounded, [("move[1].x", 1_f32.into()), ("move[1].y", 1_f64.into())]);
}

#[test]
fn rules_that_do_not_fit_are_refused_by_name() {
    assert!(refusal::<Input>(InputRules::new().bits("button", ["a"])).contains("`buttons`"));
    assert!(refusal::<Input>(InputRules::new().bits("jump", ["a"])).contains("`jump` names a bit"));
    assert!(refusal::<Input>(InputRules::new().bounds("mov", 0..=1)).contains("no field `mov`"));
    assert!(refusal::<Input>(InputRules::new().bounds("turn", 0..=999)).contains("`turn` takes int8"));
}
