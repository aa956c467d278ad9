//! Each of Bevy's own faults gives its cause, its type and its system.

use serde_json::Value;

use crate::played::Played;

/// The verdict on two peers' traces, and the fields that it names.
fn verdict_on(fault: &'static str) -> (Value, String) {
    let played = Played::new("60", fault);
    let verdict = played.verdict(&["diff", &played.of_player(0), &played.of_player(1)], 1);
    let fields = verdict["fields"].to_string();
    (verdict, fields)
}

#[test]
fn a_component_that_is_not_registered_is_named_with_the_call_to_add() {
    let played = Played::new("60", "unregistered");
    let trace = played.of_player(0);
    let text = played.prints(&[&trace, "--headless"], 1);
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("(unregistered)") && words.contains("throw"), "{text}");
    assert!(words.contains("`app.rollback_component_with_clone::<Reload>()`"), "{text}");
    assert!(played.prints(&["info", &trace], 0).contains("desync"), "GGRS's report is a marker");
}

#[test]
fn a_resource_that_is_not_registered_is_named_with_the_system_that_reads_it() {
    let (verdict, _) = verdict_on("unregistered-resource");
    assert_eq!([&verdict["cause"], &verdict["type"], &verdict["system"]], ["unregistered", "Wind", "gust"]);
}

#[test]
fn state_in_a_local_is_laid_to_its_system() {
    let (verdict, fields) = verdict_on("local");
    assert_eq!([&verdict["cause"], &verdict["system"]], ["system-state", "gust"]);
    assert!(fields.contains(".Velocity.y"), "{fields}");
}

#[test]
fn a_query_whose_order_a_rollback_changes_is_laid_to_its_system() {
    let (verdict, fields) = verdict_on("query-order");
    assert_eq!([&verdict["cause"], &verdict["system"]], ["query-order", "burn"]);
    assert!(fields.contains("\"Heat\""), "{fields}");
}

#[test]
fn two_systems_with_no_order_are_named_with_the_type_that_they_share() {
    let (verdict, _) = verdict_on("system-order");
    assert_eq!([&verdict["cause"], &verdict["type"]], ["system-order", "Velocity"]);
    assert!(["steer", "drag"].contains(&verdict["system"].as_str().unwrap()), "{verdict}");
}

#[test]
fn a_sync_test_session_that_fails_leaves_a_trace_of_its_fault() {
    let played = Played::new("sync-test", "local");
    let trace = played.traces()[0].to_str().unwrap().to_owned();
    assert!(played.prints(&["info", &trace], 0).contains("desync"));
    assert_eq!(played.verdict(&[&trace, "--headless"], 1)["cause"], "system-state");
}
