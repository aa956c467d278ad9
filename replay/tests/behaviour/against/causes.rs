//! What two builds of one version are found to differ in, and why.

use serde_json::json;

use super::{GAME, assert_notes, builds, compare, finding, recorded, verdict};

#[test]
fn builds_that_agree_pass_on_every_tick_of_a_trace_with_no_checksums() {
    let found = verdict(&recorded("bare"), &format!("t.jsonl {}", builds("", "twin")));
    assert_eq!(json!([found["verdict"], found["ticks"], found["notes"]]), json!(["ok", 200, null]));
    assert_eq!(found["against"], "python3 -S drift.py twin");
}

#[test]
fn a_last_bit_is_named_with_its_tick_its_field_and_its_probe() {
    let found = compare("", "rounds");
    assert_eq!(finding(&found), json!([124, "platform", "boat.x"]));
    assert_eq!(json!([found["fields"][0]["kind"], found["fields"][0]["ulps"]]), json!(["float", 1]));
    let line = GAME.lines().position(|line| line.ends_with("# The drift.")).unwrap() + 1;
    assert_eq!(
        json!([found["system"], found["place"]["line"], found["probes"]["ulps"]]),
        json!(["drift", line, 1])
    );
    assert_notes(&found, "the first build gives the recorded checksum");
}

#[test]
fn floats_that_are_far_apart_have_their_distance_too() {
    let field = &compare("", "far")["fields"][0];
    assert_eq!(json!([field["kind"], field["ulps"]]), json!(["value", 1000]));
}

#[test]
fn a_field_outside_the_checksum_fails() {
    let found = compare("weak", "weak rounds");
    assert_eq!(finding(&found), json!([124, "platform", "boat.x"]));
    assert_notes(&found, "the checksums agree on this tick");
}

#[test]
fn a_checksum_that_parts_before_the_state_gives_the_tick_and_the_state_gives_the_field() {
    let found = compare("", "hides");
    assert_eq!(finding(&found), json!([124, "platform", "boat.x"]));
    assert_eq!(found["fields_tick"], 127);
}

#[test]
fn checksums_that_differ_over_equal_states_are_the_cause() {
    assert_eq!(finding(&compare("", "pads")), json!([0, "checksum", null]));
}

#[test]
fn builds_that_start_apart_fail_with_no_tick_verified() {
    let found = compare("", "starts-ahead");
    assert_eq!(finding(&found), json!([0, "platform", "boat.x"]));
    assert_eq!(found["ticks"], 0);
}

#[test]
fn a_build_that_differs_from_itself_is_named_and_the_platform_is_not_blamed() {
    for (first, second, named) in [("far", "rounds far random", "second"), ("rounds random", "", "first")] {
        let found = compare(first, second);
        assert_eq!(finding(&found), json!([124, "unrepeatable", "boat.x"]));
        assert!(found["explanation"].as_str().unwrap().contains(&format!("two runs of the {named} build")));
    }
}

#[test]
fn a_build_that_stops_in_its_repeats_has_no_cause() {
    let once = "--against 'test -e ran && exit 9; touch ran; exec python3 drift.py rounds'";
    let found = verdict(&recorded(""), &format!("t.jsonl --exec 'python3 drift.py' {once}"));
    assert_eq!(finding(&found), json!([124, "unknown", "boat.x"]));
}

#[test]
fn a_difference_is_found_though_the_crash_after_it_loses_its_answers() {
    let project = recorded("");
    let found = verdict(&project, &format!("t.jsonl {}", builds("", "crashes hides")));
    assert_eq!(finding(&found), json!([124, "platform", "boat.x"]));
    // The batch of ticks 127 to 199 has both the crash and the first state that differs.
    assert_eq!(found["fields_tick"], 127);
}

#[test]
fn ignored_parts_are_left_out_with_a_checksum_or_without() {
    for log in ["", "hashed"] {
        let project = recorded(log);
        let both = format!("t.jsonl {}", builds("camera", "camera"));
        assert_eq!(finding(&verdict(&project, &both)), json!([0, "unrepeatable", "camera"]));
        assert_eq!(verdict(&project, &format!("{both} --ignore camera"))["verdict"], "ok");
    }
}

#[test]
fn builds_are_compared_by_what_both_can_show() {
    let by_checksums = compare("", "rounds no-state");
    assert_eq!(finding(&by_checksums), json!([124, "platform", null]));
    assert_notes(&by_checksums, "only the checksums were compared");
    let by_states = compare("no-checksum", "rounds");
    assert_eq!(finding(&by_states), json!([124, "platform", "boat.x"]));
    assert_notes(&by_states, "only the states were compared");
}

#[test]
fn builds_that_agree_with_each_other_and_not_with_the_recording_say_so() {
    let found = compare("rounds", "rounds");
    assert_eq!(found["verdict"], "ok");
    assert_notes(&found, "parts from the recording at tick 124");
}
