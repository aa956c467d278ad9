//! Cutting down a trace on which two builds part.

use netinput_formats::trace::Trace;
use serde_json::json;

use super::{builds, finding, recorded, verdict};

/// The fault takes 15 strokes, and nothing else.
fn shrinks_to_fifteen_strokes(first: &str, second: &str, cause: &str) -> crate::project::Project {
    let project = recorded("");
    let both = format!("{} --reuse-process", builds(first, second));
    let next = verdict(&project, &format!("t.jsonl {both}"))["next"].as_str().unwrap().to_owned();
    project.run(next.strip_prefix("netinput-replay ").unwrap()).exits(0);
    let small = Trace::open(&project.path("t-small.ron.zst")).unwrap();
    assert_eq!((small.body.tick_count(), small.players().len()), (15, 1));
    assert_eq!(finding(&verdict(&project, &format!("t-small.ron.zst {both}"))), json!([14, cause, "boat.x"]));
    project
}

#[test]
fn the_suggested_command_leaves_the_inputs_that_matter_and_the_result_needs_only_one_build() {
    let project = shrinks_to_fifteen_strokes("", "rounds", "platform");
    let alone = verdict(&project, "t-small.ron.zst --reuse-process --exec 'python3 drift.py'");
    assert_eq!(json!([alone["tick"], alone["fields"][0]["path"]]), json!([14, "boat.x"]));
    assert_eq!(verdict(&project, "t-small.ron.zst --exec 'python3 drift.py rounds'")["verdict"], "ok");
}

#[test]
fn two_versions_shrink_in_either_order_with_the_older_still_the_expected_one() {
    shrinks_to_fifteen_strokes("id=2 gains far", "", "game-changed");
    shrinks_to_fifteen_strokes("", "id=2 gains far", "game-changed");
}

#[test]
fn the_result_holds_no_command() {
    let project = recorded("");
    project.run(&format!("shrink t.jsonl -o small.ron --reuse-process {}", builds("", "rounds"))).exits(0);
    let text = String::from_utf8(project.read("small.ron")).unwrap();
    assert!(text.contains("strokes") && !text.contains("python") && !text.contains("rounds"), "{text}");
}

#[test]
fn builds_that_agree_leave_nothing_to_shrink() {
    recorded("")
        .run(&format!("shrink t.jsonl -o small.ron {}", builds("", "")))
        .refuses("no failure to shrink");
}
