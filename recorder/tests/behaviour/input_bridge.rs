//! Input types as schemas and words.

use std::collections::HashMap;
use std::num::NonZeroU8;

use netinput_formats::input::Word;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick, Value};
use netinput_recorder::bridge::InputLayout;
use netinput_recorder::{InputRules, InputType, Recording};
use proptest::prelude::*;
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
    let layout = InputLayout::of::<Input>().unwrap();
    layout.write(&input, &mut words).unwrap();
    assert!(schema.fields().iter().zip(&words).all(|(field, &word)| field.kind.holds(word)));
    assert_eq!(layout.read::<Input>(&words).unwrap(), input);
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
    #[serde(tag = "type")]
    enum Internal {
        #[default]
        Idle,
        Build {
            kind: u8,
        },
    }
    #[derive(Default, Serialize, Deserialize)]
    #[serde(tag = "type", content = "data")]
    enum Adjacent {
        #[default]
        Idle,
        Build(u8),
    }
    #[derive(Default, Serialize, Deserialize)]
    struct Flattened {
        #[serde(flatten)]
        stick: Stick,
    }
    #[derive(Default, Serialize, Deserialize)]
    struct Endless(Option<Box<Endless>>);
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
        (refusal::<Nested<Option<String>>>(InputRules::new()), "text"),
        (refusal::<Nested<Option<Vec<u8>>>>(InputRules::new()), "length is not fixed"),
        (refusal::<Nested<Option<Untagged>>>(InputRules::new()), "untagged"),
        (refusal::<Nested<Endless>>(InputRules::new()), "contains itself"),
        (refusal::<Nested<Flattened>>(InputRules::new()), "flattened"),
        (refusal::<Nested<Adjacent>>(InputRules::new()), "tagged or untagged"),
        (refusal::<Nested<HashMap<u8, u8>>>(InputRules::new()), "a map"),
        (refusal::<Nested<Internal>>(InputRules::new()), "internally tagged"),
        (refusal::<Nested<Untagged>>(InputRules::new()), "untagged"),
    ] {
        assert!(error.contains("`inner[0][1]") && error.contains(why), "{error}");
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Action {
    Walk(i8, i8),
    #[default]
    Idle,
    Cast {
        spell: Stance,
        target: Option<NonZeroU8>,
    },
    Wait(()),
    Buy(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct WithCases {
    #[serde(skip_serializing_if = "Option::is_none")]
    aim: Option<Stick>,
    action: Action,
    gear: Option<Option<i8>>,
    queued: Option<Action>,
    jump: bool,
}

impl Default for WithCases {
    fn default() -> Self {
        Self { aim: None, action: Action::Idle, gear: Some(Some(-3)), queued: None, jump: false }
    }
}

fn inputs_with_cases() -> impl Strategy<Value = WithCases> {
    let action = prop_oneof![
        any::<(i8, i8)>().prop_map(|(x, y)| Action::Walk(x, y)),
        Just(Action::Idle),
        (0..3_u8).prop_map(|target| Action::Cast { spell: Stance::Prone, target: NonZeroU8::new(target) }),
        Just(Action::Wait(())),
        any::<u16>().prop_map(Action::Buy),
    ];
    let aim = prop::option::of(any::<(f32, f64)>().prop_map(|(x, y)| Stick { x, y }));
    (aim, action.clone(), any::<Option<Option<i8>>>(), prop::option::of(action), any::<bool>())
        .prop_map(|(aim, action, gear, queued, jump)| WithCases { aim, action, gear, queued, jump })
}

#[test]
fn an_option_or_an_enum_is_a_field_for_its_case_and_the_fields_of_every_case() {
    let schema = InputRules::new().schema::<WithCases>().unwrap();
    let fields = schema.fields().iter().filter(|field| !field.name.starts_with("queued."));
    let fields: Vec<_> = fields.map(|field| format!("{} {}", field.name, field.kind)).collect();
    let expected = [
        "aim? enum {null, object}",
        "aim.x float",
        "aim.y double",
        "action enum {Walk, Idle, Cast, Wait, Buy}",
        "action.Walk[0] int8",
        "action.Walk[1] int8",
        "action.Cast.spell enum {Stand, Crouch, Prone}",
        "action.Cast.target? enum {null, present}",
        "action.Cast.target uint8",
        "action.Buy uint16",
        "gear? enum {null, present}",
        "gear?? enum {null, present}",
        "gear int8",
        "queued? enum {null, present}",
        "queued enum {Walk, Idle, Cast, Wait, Buy}",
        "jump bool",
    ];
    assert_eq!(fields, expected);
    let layout = InputLayout::of::<WithCases>().unwrap();
    assert_eq!(layout.read::<WithCases>(&schema.defaults()).unwrap(), WithCases::default());
}

#[test]
fn bounds_on_an_enum_cover_its_numbers_and_not_its_case() {
    #[derive(Default, Serialize, Deserialize)]
    enum Throw {
        #[default]
        Hold,
        Near(u8),
        Far(Option<u8>),
    }
    let schema = InputRules::new().bounds("input", 0..=9).schema::<Throw>().unwrap();
    let bounded = schema.fields().iter().filter(|field| field.max.is_some());
    assert!(bounded.map(|field| &field.name).eq(["input.Near", "input.Far"]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, ..crate::seeded(8) })]

    #[test]
    fn inputs_with_cases_come_back_from_a_recording(inputs in prop::collection::vec(inputs_with_cases(), 100)) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cases.ron.zst");
        let mut recorder = Recording::new("cases", 60).create(&path).unwrap();
        inputs.iter().for_each(|&input| recorder.tick(&[input], &0));
        recorder.finish().unwrap();
        let trace = Trace::open(&path).unwrap();
        let layout = InputLayout::of::<WithCases>().unwrap();
        for (tick, input) in (0..).zip(&inputs) {
            let words = trace.sent(PlayerId::default().into(), Tick(tick));
            prop_assert_eq!(&layout.read::<WithCases>(&words).unwrap(), input);
            let bought = trace.header.input.lane("action.Buy").unwrap().get(&words);
            prop_assert_eq!(bought, Word(if let Action::Buy(item) = input.action { item.into() } else { 0 }));
        }
    }
}
