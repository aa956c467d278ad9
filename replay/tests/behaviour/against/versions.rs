//! Two versions of a process game, which have two build ids.

use serde_json::json;

use super::{assert_notes, compare, finding};

#[test]
fn new_fields_pass_with_a_note_whichever_flag_has_the_version_that_recorded_the_trace() {
    for found in [compare("id=2 gains", ""), compare("", "id=2 gains")] {
        assert_eq!(found["verdict"], "ok", "{found}");
        assert_notes(&found, "gained `buoys[].colour`, `wind`");
    }
}

#[test]
fn another_value_fails_beside_a_new_field_and_the_older_version_is_the_expected_one() {
    let found = compare("id=2 gains far", "");
    assert_eq!(finding(&found), json!([124, "game-changed", "boat.x"]));
    assert_eq!(found["fields"].as_array().unwrap().len(), 1);
    assert!(found["fields"][0]["expected"].as_f64() < found["fields"][0]["actual"].as_f64());
    assert_eq!(found["system"], "drift");
}

#[test]
fn a_field_that_is_gone_fails() {
    let found = compare("id=3", "id=2 gains");
    assert_eq!(finding(&found), json!([0, "game-changed", "wind"]));
    assert_eq!(found["fields"][0]["kind"], "removed");
}

#[test]
fn an_entry_that_a_table_gains_in_play_is_no_new_field() {
    assert_eq!(finding(&compare("id=2 gains loads", "")), json!([124, "game-changed", "cargo.salt"]));
}

#[test]
fn one_version_has_no_new_fields() {
    assert_eq!(finding(&compare("", "gains")), json!([0, "platform", "wind"]));
}

#[test]
fn a_new_way_to_work_out_the_checksum_fails_but_does_not_hide_where_the_matches_part() {
    assert_eq!(finding(&compare("id=2 pads", "")), json!([0, "game-changed", null]));
    assert_eq!(finding(&compare("id=2 pads far", "")), json!([124, "game-changed", "boat.x"]));
}
