//! The `.zip` for a bug report.

use netinput_formats::trace::Trace;

use super::{HOP, IDLE, TAP, higher_hop};
use crate::project::Project;

#[test]
fn a_report_has_the_verdict_and_opens_like_a_trace() {
    let project = Project::recorded(HOP, TAP);
    project.write("game.purr", higher_hop());
    let summary = project.run("report t.ron.zst -o bug.zip").exits(0).out;
    for part in [
        "desync at tick 30",
        "Game source: 1 file",
        "Device events: 2 events",
        "States: none",
        "Notes: 1 note",
    ] {
        assert!(summary.contains(part), "{summary}");
    }
    assert_eq!(Trace::open(&project.path("bug.zip")).unwrap(), project.trace());
    project.run("bug.zip --headless").exits(1);
    project.run("bug.zip --headless --embedded").exits(0);
    project.run("bug.zip --headless --update").refuses("inside a report");
}

#[test]
fn traces_of_one_name_both_go_in_without_their_folders() {
    let project = Project::recorded(HOP, TAP);
    project.record("private/t.ron.zst", IDLE);
    let summary = project.run("report t.ron.zst private/t.ron.zst -o bug.zip").exits(0).out;
    assert!(!summary.contains("private"), "{summary}");
    let ticks: Vec<_> = project
        .run("bug.zip --headless --json")
        .exits(0)
        .json()
        .iter()
        .map(|line| line["ticks"].clone())
        .collect();
    assert_eq!(ticks, [200, 100]);
    assert_eq!(project.run("info bug.zip/t-2.ron.zst --json").exits(0).json()[0]["ticks"], 100);
}

#[test]
fn what_is_left_out_is_gone_and_the_rest_still_verifies() {
    let project = Project::recorded(HOP, TAP);
    let summary = project.run("report t.ron.zst -o bug.zip --no-source --no-events --no-notes").exits(0).out;
    assert!(summary.matches("left out").count() == 3 && !summary.contains("the tap"), "{summary}");
    let Trace { header, body, .. } = Trace::open(&project.path("bug.zip")).unwrap();
    assert!(header.game.source.is_empty() && body.events[0].is_empty() && body.markers.is_empty());
    project.run("bug.zip --headless --game game.purr").exits(0);
}

#[test]
fn a_note_cannot_break_out_of_its_code_block() {
    let project = Project::recorded(HOP, &TAP.replace("the tap", "``` @everyone <img>"));
    let summary = project.run("report t.ron.zst -o bug.zip").exits(0).out;
    let (before, after) = summary.split_once("``` @everyone").unwrap();
    assert!(before.contains("\n````text\n") && after.contains("\n````\n"), "{summary}");
}

#[test]
fn a_damaged_report_is_an_error() {
    let project = Project::recorded(HOP, TAP);
    project.run("report t.ron.zst -o bug.zip").exits(0);
    let bytes = project.read("bug.zip");
    project.write("bug.zip", &bytes[..bytes.len() / 2]);
    project.run("bug.zip --headless").refuses("damaged");
}
