use netinput_analysis::desync::{Invocation, verify};
use serde_json::json;

use super::*;

fn changed(name: &str) -> Verdict {
    let old = coins::<SOUND>();
    let trace = with_state(&*old, recorded(&*old, 50, &[(1, "a", 18..19)]), 18);
    Verdict { trace: name.into(), ..verify(&trace, &*coins::<CHANGED>()).unwrap() }
}

#[test]
fn the_json_has_the_documented_keys() {
    let found = serde_json::to_value(changed("a.ron.zst")).unwrap();
    let expected = json!({
        "trace": "a.ron.zst", "verdict": "desync", "complete": true, "ticks": 18, "tick": 18, "cause": "game-changed",
        "fields": [{"path": "coins", "kind": "value", "expected": 1, "actual": 2}],
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&found[key], value, "{key}"));
    assert!(found.get("last_good").is_none(), "every tick has a checksum");
}

#[test]
fn the_text_ends_with_a_command_that_repeats_the_game_and_quotes_the_name() {
    let invocation = Invocation { program: "mygame".into(), game_arguments: vec!["--embedded".into()] };
    let text = Verdict { invocation, ..changed("my trace; rm.ron.zst") }.to_string();
    assert!(text.starts_with("my trace; rm.ron.zst: desync at tick 18 (game-changed)\n"), "{text}");
    assert!(text.ends_with("\n    mygame 'my trace; rm.ron.zst' --headless --update --embedded"), "{text}");
}

#[test]
fn text_from_a_trace_cannot_drive_the_terminal() {
    let mut trace = with_state(&*coins::<SOUND>(), recorded(&*coins::<SOUND>(), 50, &[(1, "a", 18..19)]), 18);
    trace.header.game.build = "\x1b[2J".into();
    trace.header.os = "\x1b[2J".into();
    let tick = std::mem::take(&mut trace.body.states).ticks().next().unwrap();
    trace
        .body
        .states
        .push(tick, netinput_formats::Value::Map(vec![("\x1b[2J".into(), "\x1b[2J".into())]))
        .unwrap();
    let text =
        Verdict { trace: "\x1b[2J".into(), ..verify(&trace, &*coins::<CHANGED>()).unwrap() }.to_string();
    assert!(!text.contains('\x1b') && text.matches("[2J").count() == 6, "{text:?}");
}
