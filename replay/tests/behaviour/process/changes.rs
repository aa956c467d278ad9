//! What a game that takes `changes` is sent.

use serde_json::{Value, json};

use super::requests_for;

/// The `inputs` and the `changes` of each step after the first, for a log with these keys on its ticks.
fn sent(can: &str, ticks: &[&str]) -> Vec<Value> {
    let lines =
        ticks.iter().zip(0..).map(|(keys, tick)| format!(r#"{{"tick":{tick},"checksum":{tick},{keys}}}"#));
    let log: Vec<_> = [r#"{"game":"g","tick_rate":60}"#.into()].into_iter().chain(lines).collect();
    let requests = requests_for(&format!(r#""can": ["checksum", {can}]"#), &log);
    let steps = requests.iter().filter(|request| request["op"] == "step");
    steps.take(ticks.len()).skip(1).map(|step| json!([step["inputs"], step["changes"]])).collect()
}

const TURNING: [&str; 2] = [
    r#""inputs":{"0":{"aim":[1,2],"fire":true},"server":{"aim":[0,0],"fire":true}}"#,
    r#""inputs":{"0":{"aim":[1,3],"fire":true},"server":{"aim":[0,0],"fire":false}}"#,
];

#[test]
fn a_players_changed_members_are_sent_whole_and_the_rest_left_out() {
    let expected = json!([{"server": {"aim": [0, 0], "fire": false}}, {"0": {"aim": [1, 3]}}]);
    assert_eq!(sent(r#""changes""#, &TURNING), [expected]);
}

#[test]
fn a_game_that_did_not_ask_or_that_sanitizes_gets_whole_inputs() {
    let inputs = json!({"0": {"aim": [1, 3], "fire": true}, "server": {"aim": [0, 0], "fire": false}});
    for can in ["", r#""changes", "sanitize""#] {
        assert_eq!(sent(can, &TURNING), [json!([inputs, null])]);
    }
}

#[test]
fn inputs_are_whole_on_a_tick_that_names_the_players() {
    let ticks = [r#""inputs":{"0":{"a":1,"b":1}}"#, r#""inputs":{"0":{"a":2,"b":1},"1":{"a":3,"b":1}}"#];
    let inputs = json!({"0": {"a": 2, "b": 1}, "1": {"a": 3, "b": 1}});
    assert_eq!(sent(r#""changes""#, &ticks), [json!([inputs, null])]);
}

#[test]
fn an_input_with_an_adapters_mark_is_whole() {
    for mark in ["$type", "#7"] {
        let ticks = [1, 2].map(|a| format!(r#""inputs":{{"0":{{"a":{a},"{mark}":"x"}}}}"#));
        let expected = json!([{"0": {"a": 2, mark: "x"}}, null]);
        assert_eq!(sent(r#""changes""#, &[&ticks[0], &ticks[1]]), [expected]);
    }
}
