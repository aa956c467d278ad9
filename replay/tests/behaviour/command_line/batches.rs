//! Many traces at once, as CI runs them.

use serde_json::{Value, json};

use super::{HOP, IDLE, TAP, higher_hop};
use crate::project::{Project, Ran};

/// Two traces that tap and one that does not, under `traces/`.
fn suite() -> Project {
    let project = Project::new();
    project.write("game.purr", HOP);
    for (name, script) in [("a", TAP), ("b", IDLE), ("deep/c", TAP)] {
        project.record(&format!("traces/{name}.ron.zst"), script);
    }
    project
}

fn each(ran: &Ran, key: &str) -> Value {
    ran.json().iter().map(|line| line[key].as_str().unwrap().replace('\\', "/")).collect()
}

#[test]
fn every_trace_runs_and_an_error_outranks_a_desync() {
    let project = suite();
    project.write("game.purr", higher_hop());
    assert_eq!(
        each(&project.run("traces --headless --json --jobs 3").exits(1), "verdict"),
        json!(["desync", "ok", "desync"])
    );
    project.write("traces/aa.ron.zst", "");
    assert_eq!(
        each(&project.run("traces --headless --json").exits(2), "verdict"),
        json!(["desync", "error", "ok", "desync"])
    );
}

#[test]
fn failures_are_grouped_by_system_and_field() {
    let project = suite();
    project.write("game.purr", higher_hop());
    let printed = project.run("traces --headless").exits(1).out;
    assert!(printed.contains("\n2 traces: game-changed in Jump, #.Body.height\n"), "{printed}");
    assert!(printed.ends_with("3 traces: 1 ok, 2 desyncs, 0 errors\n"), "{printed}");
}

#[test]
fn shards_share_the_traces_out() {
    let project = suite();
    let shard =
        |which| each(&project.run(&format!("traces --headless --json --shard {which}")).exits(0), "trace");
    assert_eq!(shard("1/2"), json!(["traces/a.ron.zst", "traces/deep/c.ron.zst"]));
    assert_eq!(shard("2/2"), json!(["traces/b.ron.zst"]));
    project.run("traces --headless --shard 0/2").refuses("from 1 to N");
    project.run("traces --headless --shard 4/4").refuses("nothing was verified");
}

#[test]
fn a_folder_with_no_trace_fails() {
    let project = Project::new();
    project.write("traces/script.ron", TAP);
    project.run("traces --headless").refuses("no trace under");
}

#[test]
fn a_suite_does_not_fall_back_to_the_copy_unless_asked() {
    let project = suite();
    std::fs::remove_file(project.path("game.purr")).unwrap();
    for suite in [
        "traces",
        "traces/a.ron.zst --junit r.xml",
        "traces/a.ron.zst --shard 1/1",
        "traces/a.ron.zst --update",
    ] {
        project.run(&format!("{suite} --headless")).refuses("--embedded");
    }
    project.run("traces --headless --embedded").exits(0);
}

#[test]
fn junit_has_a_case_for_each_trace() {
    let project = suite();
    project.write("game.purr", higher_hop());
    project.write("traces/R&D.ron.zst", "");
    project.run("traces --headless --junit r.xml").exits(2);
    let xml = String::from_utf8(project.read("r.xml")).unwrap();
    assert!(
        xml.contains(r#"tests="4""#) && xml.contains(r#"failures="2""#) && xml.contains(r#"errors="1""#),
        "{xml}"
    );
    assert!(xml.contains("R&amp;D") && !xml.contains("R&D"));
    project.run("traces --headless --junit r.xml").refuses("--force");
}

#[test]
fn on_github_actions_a_failure_marks_its_system() {
    let project = suite();
    project.write("game.purr", higher_hop());
    let ran = Ran::of(project.command("traces --headless --json").env("GITHUB_ACTIONS", "true")).exits(1);
    assert_eq!(ran.err.lines().filter(|line| line.starts_with("::error file=game.purr,line=6,")).count(), 2);
    assert_eq!(ran.json().len(), 3);
}

#[test]
fn update_rewrites_only_the_traces_of_a_changed_game() {
    let project = suite();
    project.write("game.purr", higher_hop());
    let mut wrong = netinput_formats::trace::Trace::open(&project.path("traces/b.ron.zst")).unwrap();
    wrong.body.checksums = [(netinput_formats::Tick(5), netinput_formats::Checksum(0))].into_iter().collect();
    project.write("traces/wrong.ron.zst", wrong.to_bytes().unwrap());
    let untouched = || ["traces/b.ron.zst", "traces/wrong.ron.zst"].map(|name| project.read(name));
    let before = untouched();

    let lines = project.run("traces --headless --update --json").json();
    assert_eq!(
        lines.iter().map(|line| line["updated"] == true).collect::<Vec<_>>(),
        [true, false, true, false]
    );
    assert_ne!(lines[3]["verdict"], "ok");
    assert_eq!(untouched(), before);
    project.run("traces/a.ron.zst traces/deep --headless").exits(0);
}
