//! Importing a JSON Lines log.

use netinput_formats::input::Kind;
use netinput_formats::log::{self, Layout, state_checksum};
use netinput_formats::state::Plain;
use netinput_formats::trace::{Checksums, Trace};
use netinput_formats::{Checksum, PlayerId, Tick, Value};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

const HEADER: &str = r#"{"game":"duel","tick_rate":60}"#;

/// A log with a line for each of these, which get their ticks from 0.
fn text_of(lines: &[impl AsRef<str>]) -> String {
    let line = |(tick, rest): (usize, &str)| {
        format!("{{\"tick\":{tick}{}{rest}}}\n", if rest.is_empty() { "" } else { "," })
    };
    format!("{HEADER}\n{}", lines.iter().map(AsRef::as_ref).enumerate().map(line).collect::<String>())
}

fn import(lines: &[impl AsRef<str>]) -> Trace {
    let trace = log::parse(&text_of(lines)).unwrap();
    assert_eq!(Trace::from_bytes(&trace.to_bytes().unwrap()).unwrap(), trace);
    trace
}

fn of_inputs(inputs: &[Json]) -> Vec<String> {
    inputs.iter().map(|input| format!(r#""inputs":{{"0":{input}}}"#)).collect()
}

/// Player 0's input on each tick, as a process is given it.
fn nested(trace: &Trace) -> Vec<Json> {
    let layout = Layout::new(trace.header.input.clone()).unwrap();
    let input = |tick| json!(Plain(layout.nest(&trace.sent(PlayerId::FIRST.into(), tick))));
    Tick::each(trace.ticks()).map(input).collect()
}

fn kinds(trace: &Trace) -> Vec<(&str, Kind)> {
    trace.header.input.fields().iter().map(|field| (&*field.name, field.kind.clone())).collect()
}

fn presence(trace: &Trace) -> Vec<(u64, usize, bool)> {
    trace.body.presence.iter().map(|change| (change.tick.0, change.player.index(), change.joined)).collect()
}

fn hash(state: &str) -> Checksum {
    state_checksum(&serde_json::from_str::<Plain>(state).unwrap().0)
}

#[track_caller]
fn refused(text: &str, words: &str) {
    let error = log::parse(text).unwrap_err().to_string();
    assert!(error.contains(words), "{words:?} is not in {error:?}");
}

#[test]
fn the_header_and_the_first_tick_carry_over() {
    let header =
        r#"{"game":"duel","tick_rate":30,"setup":{"seed":18446744073709551615},"build":41,"local_player":1}"#;
    let trace = log::parse(&format!("{header}\n{{\"tick\":900}}\n{{\"tick\":901}}")).unwrap();
    assert_eq!((trace.ticks(), trace.complete), (Tick(900)..Tick(902), true));
    let header = trace.header;
    assert_eq!(
        (&*header.game.build, header.tick_rate.rounded(), header.local_player),
        ("41", 30, PlayerId::new(1).ok())
    );
    assert_eq!(header.start.setup.get("seed"), Some(&Value::UInt(u64::MAX)));
}

#[test]
fn ticks_rates_and_players_can_be_written_as_floats() {
    let log = "{\"game\":\"a\",\"tick_rate\":60#}\n{\"tick\":5#,\"join\":[1#],\"commands\":[{\"player\":1#,\"value\":0}]}";
    assert_eq!(log::parse(&log.replace('#', ".0")).unwrap(), log::parse(&log.replace('#', "")).unwrap());
    refused(&log.replace('#', ".5"), "5.5 is not a whole number");
}

#[test]
fn a_player_left_out_repeats_their_last_input() {
    let trace = import(&[r#""inputs":{"0":{"jump":true}}"#, r#""inputs":{"1":{"jump":false}}"#, ""]);
    assert_eq!(nested(&trace), vec![json!({"jump": true}); 3]);
}

#[test]
fn a_field_that_is_an_int_and_later_a_float_is_a_float() {
    let trace =
        import(&of_inputs(&[json!({"x": 1, "n": -3, "id": 1}), json!({"x": 0.1, "n": 4, "id": u64::MAX})]));
    assert_eq!(kinds(&trace), [("x", Kind::F64), ("n", Kind::Int(64)), ("id", Kind::UInt(64))]);
    assert_eq!(
        nested(&trace),
        [json!({"x": 1.0, "n": -3, "id": 1}), json!({"x": 0.1, "n": 4, "id": u64::MAX})]
    );
}

#[test]
fn irregular_inputs_come_back_in_their_own_shape() {
    for inputs in [
        vec![json!({"a": 1}), json!({"a": 1, "late": true}), json!({})],
        vec![json!({"aim": null}), json!({"aim": {"x": 0.5}}), json!({"aim": 0})],
        vec![json!({"keys": []}), json!({"keys": ["a", "b"]}), json!({"keys": ["b"]})],
        vec![json!({"move.x": 1, "move": {"x": 2}, "a[0]": 3, "`?": 4, "": {}})],
        vec![json!(5), json!(0)],
        vec![json!([true, [1, 2]]), json!(null)],
    ] {
        assert_eq!(nested(&import(&of_inputs(&inputs))), inputs);
    }
}

#[test]
fn a_float_that_is_not_finite_is_written_as_a_string() {
    let trace = import(&of_inputs(&[json!({"x": "NaN"}), json!({"x": 0.5}), json!({"x": "-inf"})]));
    assert_eq!(kinds(&trace), [("x", Kind::F64)]);
    assert_eq!(trace.sent(PlayerId::FIRST.into(), Tick(2))[0].f64(), f64::NEG_INFINITY);
}

#[test]
fn players_join_when_they_say_so_or_else_with_their_first_input() {
    let trace = import(&[
        r#""inputs":{"0":1,"2":1}"#,
        r#""inputs":{"1":1},"join":[2]"#,
        r#""join":[0,3],"leave":[0,3,1]"#,
        r#""inputs":{"1":2}"#,
    ]);
    let reconnects = [(2, 0, false), (2, 0, true)];
    let others = [(2, 3, true), (2, 3, false), (2, 1, false)];
    assert_eq!(
        presence(&trace),
        [&[(0, 0, true), (1, 1, true), (1, 2, true)][..], &reconnects, &others].concat()
    );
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
    assert_eq!(of(r#""a/b""#), of(r#""a\/b""#));
}

#[test]
fn checksums_are_worked_out_from_states_only_where_the_log_has_none() {
    let hashed = import(&[r#""state":{"hp":1}"#, "", r#""state":{"hp":2}"#]);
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
    let different = [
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
fn a_log_cut_anywhere_in_its_last_line_keeps_the_lines_before() {
    let text = text_of(&[
        r#""checksum":1"#,
        r#""inputs":{"0":{"x":-1.5e3,"s":"é\u00e9","b":false}},"checksum":-2.5,"state":[null]"#,
    ]);
    let last = text.trim_end().rfind('\n').unwrap() + 1;
    for end in last + 1..text.len() - 1 {
        let cut = String::from_utf8_lossy(&text.as_bytes()[..end]);
        let trace = log::parse(&cut).unwrap_or_else(|error| panic!("{cut}: {error}"));
        assert_eq!((trace.ticks(), trace.complete), (Tick(0)..Tick(1), false));
    }
}

#[test]
fn a_log_reads_the_same_with_a_byte_order_mark_crlf_and_blank_lines() {
    let text = text_of(&[r#""inputs":{"0":{"mode":"é"}}"#, r#""checksum":"a""#]);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("\u{feff}{}", text.replace('\n', "\r\n \r\n"))).unwrap();
    assert_eq!(log::open(file.path()).unwrap(), log::parse(&text).unwrap());
}

#[test]
fn a_bad_log_is_refused_by_line_and_cause() {
    refused("\n", "it is empty");
    refused(&text_of(&[r#""state":-Infinity"#]), "in quotes");
    refused(HEADER, "no whole line for a tick");
    refused(r#"{"tick":0}"#, "the first line is the header");
    refused(r#"{"game":"a","tick_rate":0}"#, "tick rate of 0");
    refused(&text_of(&["", r#""cheksum":1"#]), "line 3: unknown field `cheksum`");
    refused(&text_of(&[r#""checksum":[1]"#]), "a checksum is a number or a string");
    refused(&text_of(&[r#""inputs":{"64":1}"#]), "`64` is not a player");
    refused(&text_of(&[r#""inputs":{"0":1,"0":2}"#]), "player 0 has two inputs");
    refused(
        &text_of(&of_inputs(&[json!({"a": [true]}), json!({"a": [1]})])),
        "line 3: the input's `a[0]` is 1 here",
    );
    refused(&text_of(&of_inputs(&[json!(0.5), json!(i64::MAX)])), "holds exactly");
    refused(&text_of(&of_inputs(&[json!(vec![0; 5000])])), "limit of 4096");
    refused(&text_of(&[format!(r#""state":{}{}"#, "[".repeat(101), "]".repeat(101))]), "nests deeper");
    refused(&format!("{HEADER}\n{{\"tick\":4}}\n{{\"tick\":6}}"), "tick 6 comes where tick 5 should");
    refused(&format!("{HEADER}\n{{\"tick\":0\n{{\"tick\":1}}"), "line 2: EOF");
}

#[test]
fn a_large_state_that_never_changes_is_not_taken_for_a_bomb() {
    let trace = import(&vec![format!(r#""state":"{}""#, "wall ".repeat(100_000)); 8]);
    let bytes = trace.to_bytes().unwrap();
    let text = zstd::decode_all(&*bytes).unwrap();
    assert!(text.len() as u64 <= bytes.len() as u64 * netinput_formats::limits::EXPANSION);
}

fn any_input() -> impl Strategy<Value = Json> {
    let leaf = prop_oneof![Just(Json::Null), any::<i64>().prop_map(Json::from), Just(json!(0))];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Json::from),
            prop::collection::vec(("[a.`?\\[\\]0]{0,2}", inner), 0..3).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn any_run_of_inputs_comes_back_as_it_was_logged(inputs in prop::collection::vec(any_input(), 1..6)) {
        prop_assert_eq!(nested(&import(&of_inputs(&inputs))), inputs);
    }
}
