//! A game with no fault raises no alarm.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::played::Played;

fn assert_no_alarm(frame_rate: &str) {
    let played = Played::new(frame_rate, "");
    assert!(played.prints(&["traces", "--headless"], 0).contains("3 traces: 3 ok"));
    let [first, second] = [0, 1].map(|player| played.of_player(player));
    // 400 ticks are played, and no more than the 24 of a prediction window go unconfirmed.
    assert!(played.verdict(&["diff", &first, &second], 0)["ticks"].as_u64().unwrap() >= 376);
    assert!(played.prints(&["info", &first], 0).contains("rollbacks, the deepest of"));
}

#[test]
fn two_peers_and_a_spectator_agree_at_30_frames_a_second() {
    assert_no_alarm("30");
}

#[test]
fn two_peers_and_a_spectator_agree_at_60_frames_a_second() {
    assert_no_alarm("60");
}

#[test]
fn two_peers_and_a_spectator_agree_at_144_frames_a_second() {
    assert_no_alarm("144");
}

#[test]
fn a_sync_test_session_verifies_and_stands_up_to_other_rollbacks() {
    let played = Played::new("sync-test", "");
    let trace = played.traces()[0].to_str().unwrap().to_owned();
    played.prints(&[&trace, "--headless"], 0);
    played.prints(&["synctest", &trace], 0);
}

#[test]
fn it_can_be_explored_though_its_loads_only_go_back() {
    let played = Played::new("60", "");
    let line = played.verdict(&["explore", &played.of_player(0), "--stretches", "8", "--seconds", "3600"], 0);
    assert_eq!(line["explored"]["stretches"], 8, "{line}");
    assert_eq!(line["explored"]["unconfirmed"], 0, "{line}");
}

#[test]
fn entities_are_shown_by_name_and_numbered_as_they_were_spawned() {
    let played = Played::new("60", "");
    let state = played.prints(&["state", &played.of_player(1), "--tick", "100"], 0);
    assert!(
        state.contains("Ship#0.Ship.player = 0\n") && state.contains("Ship#1.Ship.player = 1\n"),
        "{state}"
    );
    assert!(state.contains("Wind.ticks = 101\n") && state.contains("\nComet#"), "{state}");
}

#[test]
fn a_recording_that_cannot_start_is_logged_once_and_the_game_goes_on() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_comets"))
        .arg("sync-test")
        .env("TRACES", file.path())
        .output()
        .unwrap();
    assert!(output.status.success());
    assert_eq!(String::from_utf8(output.stderr).unwrap().matches("its recording failed").count(), 1);
}

#[test]
fn it_draws_its_transforms_and_refuses_a_load_that_goes_forward() {
    let step = r#""op":"step""#;
    let requests = [
        r#""op":"hello","version":1"#,
        r#""op":"start","tick":0,"tick_rate":60,"setup":"Map([(\"game\",Map([(\"reach\",F32(200.0))]))])""#,
        r#""op":"draw","devices":{"pressed":[],"down":[],"up":[],"axes":{}}"#,
        r#""op":"save","save":0"#,
        step,
        r#""op":"save","save":1"#,
        r#""op":"load","save":0"#,
        r#""op":"load","save":1"#,
    ];
    let mut server = Command::new(env!("CARGO_BIN_EXE_comets-replay"));
    let mut server = server.arg("serve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    for (id, request) in requests.iter().enumerate() {
        writeln!(server.stdin.as_ref().unwrap(), r#"{{"id":{id},{request}}}"#).unwrap();
    }
    server.stdin = None;
    let replies = String::from_utf8(server.wait_with_output().unwrap().stdout).unwrap();
    let replies: Vec<_> = replies.lines().collect();
    for ship in [r#""center":[-100.0,0.0]"#, r#""center":[100.0,0.0]"#, r#""text":"Ship#1""#] {
        assert!(replies[2].contains(ship), "{replies:?}");
    }
    assert_eq!(replies[6..], [r#"{"netinput":6}"#, r#"{"netinput":7,"unsupported":true}"#]);
}
