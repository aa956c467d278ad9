//! What a game that asks for tagged numbers is sent.

use serde_json::json;

use super::requests_for;

#[test]
fn the_games_own_numbers_are_strings_and_the_protocols_are_not() {
    let log = [
        r##"{"game":"g","tick_rate":60,"players":[70,80],"local_player":80,"setup":{"#k":[18446744073709551616,-0.0,"#x","x#"]}}"##,
        r##"{"tick":3,"inputs":{"70":{"n":-2,"x":1.0,"s":"#1"}},"commands":[{"player":70,"value":1e99999}],"checksum":3}"##,
        r##"{"tick":4,"inputs":{"70":{"n":-2,"x":"-inf","s":"a"}},"checksum":4}"##,
        r##"{"tick":5,"inputs":{"70":{"n":"#2","x":3,"s":"a"}},"checksum":5}"##,
    ];
    let requests = requests_for(r#""can": ["checksum"], "numbers": "tagged""#, &log);
    let expected = [
        json!({"id": 0, "op": "hello", "version": 1}),
        json!({"id": 1, "op": "start", "tick": 3, "tick_rate": 60, "local_player": "#i80",
            "setup": {"#k": ["#i18446744073709551616", "#f8000000000000000", "#s#x", "x#"]}}),
        json!({"id": 2, "op": "step", "tick": 3, "then": "checksum",
            "inputs": {"70": {"n": "#i-2", "x": "#f3ff0000000000000", "s": "#s#1"}},
            "players": ["#i70"], "presence": [{"player": "#i70", "joined": true}],
            "commands": [{"player": "#i70", "value": "#f7ff0000000000000"}]}),
        json!({"id": 3, "op": "step", "tick": 4, "then": "checksum",
            "inputs": {"70": {"n": "#i-2", "x": "#ffff0000000000000", "s": "a"}}}),
        json!({"id": 4, "op": "step", "tick": 5, "then": "checksum",
            "inputs": {"70": {"n": "#s#2", "x": "#i3", "s": "a"}}}),
    ];
    assert_eq!(requests[..5], expected);
}
