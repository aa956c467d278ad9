//! A log's inputs, commands, states and checksums come back as they went in.

use netinput_formats::input::Kind;
use netinput_formats::log::{JsonReader, Layout, Token, ValueReader, state_checksum, write_value};
use netinput_formats::trace::{Checksums, Trace};
use netinput_formats::{Checksum, PlayerId, Tick, Value};
use netinput_runner::import::rounding_note;
use netinput_runner::pipeline::{self, Stage};
use proptest::prelude::*;

use super::{import, opened, refused, text_of};

fn of_inputs(inputs: &[impl AsRef<str>]) -> Vec<String> {
    inputs.iter().map(|input| format!(r#""inputs":{{"0":{}}}"#, input.as_ref())).collect()
}

/// Player 0's input on each tick, as a process is given it.
fn given(trace: &Trace) -> Vec<String> {
    let layout = Layout::new(trace.header.input.clone()).unwrap();
    let input = |tick| {
        let mut input = trace.sent(PlayerId::FIRST.into(), tick);
        pipeline::mend(layout.schema(), &mut input, Stage::Bounded);
        String::from_utf8(layout.to_json(&input)).unwrap()
    };
    Tick::each(trace.ticks()).map(input).collect()
}

#[track_caller]
fn come_back(inputs: &[&str]) -> Trace {
    let trace = import(&of_inputs(inputs));
    assert_eq!(given(&trace), inputs);
    trace
}

fn kinds(trace: &Trace) -> Vec<(&str, Kind)> {
    trace.header.input.fields().iter().map(|field| (&*field.name, field.kind.clone())).collect()
}

fn hash(state: &str) -> Checksum {
    state_checksum(&ValueReader::default().parse(state).unwrap())
}

#[test]
fn a_player_left_out_repeats_their_last_input() {
    let trace = import(&[r#""inputs":{"0":{"jump":true}}"#, r#""inputs":{"1":{"jump":false}}"#, ""]);
    assert_eq!(given(&trace), [r#"{"jump":true}"#; 3]);
}

#[test]
fn an_integer_among_floats_stays_an_integer_and_takes_no_field_of_its_own() {
    let trace = come_back(&[r#"{"x":1,"n":-3,"id":1}"#, r#"{"x":0.1,"n":4,"id":18446744073709551615}"#]);
    assert_eq!(kinds(&trace), [("x", Kind::F64), ("n", Kind::Int(64)), ("id", Kind::UInt(64))]);
    come_back(&["0", "0.0", "-0", "-0.0", "0.5", "1", "1.0"]);
}

#[test]
fn irregular_inputs_come_back_in_their_own_shape() {
    come_back(&[r#"{"a":1}"#, r#"{"a":1,"late":true}"#, "{}"]);
    come_back(&[r#"{"aim":null}"#, r#"{"aim":{"x":0.5}}"#, r#"{"aim":0}"#]);
    come_back(&[r#"{"keys":[]}"#, r#"{"keys":["a","b"]}"#, r#"{"keys":["b"]}"#]);
    come_back(&[r#"{"move.x":1,"move":{"x":2},"a[0]":3,"`?":4,"":{},"x?order":5}"#]);
    come_back(&["[true,[1,2]]", "null"]);
    come_back(&[r#"{"up":true,"left":true}"#, r#"{"left":true,"up":true}"#, r#"{"left":false}"#]);
    come_back(&["false", "12", "0", "true", r#""auto""#, r#""null""#]);
    come_back(&["340282366920938463463374607431768211455", "7", "-340282366920938463463374607431768211454"]);
}

#[test]
fn a_float_that_is_not_finite_comes_back_unrepaired_as_it_was_spelt() {
    for inputs in [
        [r#""NaN""#, "0.5", r#""inf""#, r#""-inf""#],
        ["NaN", "0.5", "Infinity", "-Infinity"],
        ["NaN", "0", "1e99999", "-1e99999"],
    ] {
        let trace = come_back(&inputs);
        assert_eq!(kinds(&trace), [("", Kind::F64)]);
        assert_eq!(trace.sent(PlayerId::FIRST.into(), Tick(3))[0].f64(), f64::NEG_INFINITY);
        assert!(trace.body.markers.is_empty());
    }
}

#[test]
fn states_set_ups_and_commands_keep_every_digit_and_every_float() {
    let json = r#"{"seed":243799254704924441050048792905230269161,"b":[NaN,1e99999,-0.0,1,1.0,"é\n"]}"#;
    let tick = format!(r#"{{"tick":0,"state":{json},"commands":[{{"player":0,"value":{json}}}]}}"#);
    let Trace { header, body, .. } =
        opened(format!(r#"{{"game":"a","tick_rate":60,"setup":{json}}}"#) + "\n" + &tick).trace;
    for value in [&header.start.setup, &body.commands[0].value, &body.states.get(Tick(0)).unwrap().unwrap()] {
        let mut written = Vec::new();
        write_value(value, &mut written);
        assert_eq!(String::from_utf8(written).unwrap(), json);
    }
}

#[test]
fn a_writer_that_rounds_floats_is_noticed_and_an_exact_one_is_not() {
    let note = |spell: fn(f64) -> String| {
        let inputs: Vec<String> = (1..50).map(|tick| spell(f64::from(tick).sin())).collect();
        rounding_note(&import(&of_inputs(&inputs)))
    };
    assert!(note(|float| format!("{float:.13e}")).unwrap().contains("more than 14 digits"));
    assert_eq!([note(|float| float.to_string()), note(|float| format!("{float:.2}"))], [None, None]);
}

#[test]
fn a_command_is_kept_once_and_exactly() {
    let trace = import(&[r#""commands":[{"player":1,"value":{"id":9007199254740993}}]"#, ""]);
    let [command] = &trace.body.commands[..] else { panic!("{:?}", trace.body.commands) };
    assert_eq!((command.tick, command.value.get("id")), (Tick(0), Some(&Value::Int((1 << 53) + 1))));
}

#[test]
fn integer_checksums_are_exact_and_no_digit_of_a_longer_one_is_lost() {
    let of = |checksum: &str| import(&[format!(r#""checksum":{checksum}"#)]).body.checksums;
    let holding = |bits| Checksums::from_iter([(Tick(0), Checksum(bits))]);
    assert_eq!(
        [of("18446744073709551614"), of("-2"), of("7.0")],
        [u64::MAX - 1, u64::MAX - 1, 7].map(holding)
    );
    assert_ne!(of("340282366920938463463374607431768211454"), of("340282366920938463463374607431768211455"));
    assert_ne!(of(r#""9f2c01d4""#), of(r#""9f2c01d5""#));
    assert_ne!(of("[1,2,3,4]"), of("[1,2,4,3]"));
    assert_eq!(of(r#""a/b""#), of(r#""a\/b""#));
}

#[test]
fn checksums_are_worked_out_from_states_only_where_the_log_has_none() {
    let hashed = import(&[r#""state":{"hp":1}"#, "", r#""checksum":"","state":{"hp":2}"#]);
    assert_eq!((hashed.header.game.hashed_states, hashed.body.checksums.len()), (true, 2));
    let own = import(&[r#""state":{"hp":1}"#, r#""checksum":5"#]);
    assert_eq!(
        (own.header.game.hashed_states, own.body.checksums.len(), own.body.states.len()),
        (false, 1, 1)
    );
}

#[test]
fn a_states_checksum_ignores_only_how_it_is_spelt() {
    assert_eq!(hash(r#"{"a":1,"b":[0,100]}"#), hash(r#"{"b":[-0.0,1e2],"a":1.0}"#));
    assert_eq!(hash("[NaN,Infinity,-1e99999,1e20]"), hash(r#"["NaN","inf","-inf",100000000000000000000]"#));
    let different = [
        "1208925819614629174706176",
        "1208925819614629174706177",
        r#"{"a":1,"b":2}"#,
        r#"{"a":2,"b":1}"#,
        r#"{"a":{"b":2}}"#,
        "[1,2]",
        "[2,1]",
        "[[1],2]",
        "[1,[2]]",
        "[]",
        "{}",
        "null",
        "false",
        "0",
        "1",
        "true",
        r#""1""#,
        "1.0000000000000002",
        "9007199254740993",
        "9007199254740992",
        "-1",
        "18446744073709551615",
    ];
    let hashes: std::collections::HashSet<_> = different.map(hash).into();
    assert_eq!(hashes.len(), different.len());
}

#[test]
fn an_input_that_no_fields_can_hold_is_refused_by_its_path() {
    let refuse = |inputs: &[String], words| refused(text_of(&of_inputs(inputs)), words);
    refuse(&["[0.5]".into(), format!("[{}]", i64::MAX)], "line 3: the input's `[0]` has numbers that no one");
    refuse(&[format!("{:?}", vec![0; 5000])], "limit of 4096");
    refuse(&[r#"{"a":1,"a":2}"#.into()], "has the key `a` twice");
    let orders: Vec<_> = (0..3000).map(|unit| format!(r#"{{"orders":{{"{unit}":1}}}}"#)).collect();
    refuse(&orders, "the input's `orders` has 3000 different keys");
    let aims: Vec<_> = (0..4097).map(|x| format!(r#"{{"aim":"({x}, 0)"}}"#)).collect();
    refuse(&aims, "`aim` has over 4096 different strings");
}

#[test]
fn a_large_state_that_never_changes_is_not_taken_for_a_bomb() {
    let trace = import(&vec![format!(r#""state":"{}""#, "wall ".repeat(100_000)); 8]);
    let bytes = trace.to_bytes().unwrap();
    let text = zstd::decode_all(&*bytes).unwrap();
    assert!(text.len() as u64 <= bytes.len() as u64 * netinput_formats::limits::EXPANSION);
}

fn any_input() -> impl Strategy<Value = String> {
    let words = ["null", "true", "false", "0", "0.0", "0.5", "NaN", "\"go\"", "36893488147419103232"];
    let leaf = prop_oneof![
        prop::sample::select(words.to_vec()).prop_map(String::from),
        any::<i32>().prop_map(|int| int.to_string())
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let entries = prop::collection::btree_map("[a.`?\\[\\]0]{0,2}", inner.clone(), 0..3)
            .prop_map(|map| map.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect::<Vec<_>>());
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(|items| format!("[{}]", items.join(","))),
            entries.prop_shuffle().prop_map(|entries| format!("{{{}}}", entries.join(","))),
        ]
    })
}

/// The keys of an object in their order, each with its value's text.
fn members_of(object: &str) -> Vec<(String, String)> {
    let json = &mut JsonReader::new(object);
    assert_eq!(json.token().unwrap(), Token::Object);
    std::iter::from_fn(|| Some((json.next_key().unwrap()?.into(), json.raw().unwrap().into()))).collect()
}

proptest! {
    #![proptest_config(crate::seeded(1))]

    #[test]
    fn any_run_of_inputs_comes_back_as_it_was_logged(inputs in prop::collection::vec(any_input(), 1..6)) {
        prop_assert_eq!(given(&import(&of_inputs(&inputs))), inputs);
    }

    #[test]
    fn changes_make_each_input_from_the_one_before(
        members in prop::collection::vec((any_input(), 0..3, 0..3), 2..6),
        shapes in prop::collection::vec(0..12, 6),
    ) {
        let input = |((a, b, c), shape): (&(String, i32, i32), &i32)| match shape {
            0 => format!(r#"{{"a":{a},"c":[{c}]}}"#),
            1 => format!(r#"{{"b":{{"x":{b}}},"a":{a},"c":[{c}]}}"#),
            2..6 => format!(r#"{{"a":{a},"b":{{"x":{b}}},"c":[{c}]}}"#),
            _ => format!(r#"{{"a":0,"b":{{"x":{b}}},"c":[{c}]}}"#),
        };
        let inputs: Vec<_> = members.iter().zip(&shapes).map(input).collect();
        let trace = import(&of_inputs(&inputs));
        let layout = Layout::new(trace.header.input.clone()).unwrap();
        let words: Vec<_> = Tick::each(trace.ticks()).map(|tick| trace.sent(PlayerId::FIRST.into(), tick)).collect();
        for (words, logged) in words.windows(2).zip(inputs.windows(2)) {
            if let Some(changes) = layout.changes_to_json(&words[1], &words[0]) {
                let mut held = members_of(&logged[0]);
                for (key, member) in members_of(&String::from_utf8(changes).unwrap()) {
                    held.iter_mut().find(|held| held.0 == key).unwrap().1 = member;
                }
                prop_assert_eq!(held, members_of(&logged[1]));
            }
        }
    }

    #[test]
    fn a_state_keeps_nothing_of_the_one_that_it_is_read_over(states in prop::collection::vec(any_input(), 1..8)) {
        let states: Vec<_> = states.iter().map(|state| format!(r#"{{"a":{state},"b":[{state}]}}"#)).collect();
        let trace = import(&states.iter().map(|state| format!(r#""inputs":{{"0":0}},"state":{state}"#)).collect::<Vec<_>>());
        let mut stored = Vec::new();
        for state in trace.body.states.iter() {
            let mut json = Vec::new();
            write_value(&state.unwrap().value, &mut json);
            stored.push(String::from_utf8(json).unwrap());
        }
        prop_assert_eq!(stored, states);
    }
}
