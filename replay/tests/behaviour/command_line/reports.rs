//! The `.zip` for a bug report.

use netinput_formats::trace::{Header, Trace};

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
    let mut packed = Trace::open(&project.path("bug.zip")).unwrap();
    assert_eq!(packed.header.verdict.take().unwrap().cause, "game-changed");
    assert_eq!(packed, project.trace());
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

#[test]
fn every_part_is_listed_and_can_be_left_out() {
    let script = r#"(ticks: 9, players: [0], setup: {"session": "TOKEN"}, steps: [
        Command(tick: 3, player: 0, name: "Wave", set: {})])"#;
    let project = Project::recorded(&format!("{HOP} command Wave {{}}"), script);
    project.run("simulate t.ron.zst --mode rollback --delay 50 -o secret.ron.zst").exits(0);
    let summary = project.run("report secret.ron.zst -o all.zip").exits(0).out;
    for flag in ["--no-source", "--no-setup", "--no-commands", "--no-origin"] {
        assert!(summary.contains(flag), "{summary}");
    }
    let flags =
        "--no-source --no-events --no-states --no-notes --no-setup --no-commands --no-network --no-origin";
    let summary = project.run(&format!("report secret.ron.zst -o bug.zip {flags}")).exits(0).out;
    assert!(!summary.contains("secret") && !summary.contains("--no-"), "{summary}");

    // What is left is a trace of nothing but what the list says is always there.
    let whole = Trace::open(&project.path("all.zip")).unwrap();
    let mut bare = Trace::new(Header::new("game", whole.header.tick_rate, whole.header.input));
    bare.header.os.clear();
    bare.header.arch.clear();
    bare.header.game.language = whole.header.game.language;
    bare.header.game.state_rules = whole.header.game.state_rules;
    bare.header.commands = whole.header.commands;
    bare.header.local_player = whole.header.local_player;
    bare.header.start.checksum = whole.header.start.checksum;
    bare.body.ticks = whole.body.ticks;
    bare.body.inputs = whole.body.inputs;
    bare.body.presence = whole.body.presence;
    bare.body.checksums = whole.body.checksums;
    assert_eq!(Trace::open(&project.path("bug.zip")).unwrap(), bare);
}

#[test]
fn a_part_that_names_a_folder_of_this_machine_stays_out_unless_it_is_asked_for() {
    let project = Project::recorded(HOP, TAP);
    let map = project.path("maps/dust").to_string_lossy().into_owned();
    project.rewrite(|trace| trace.header.start.setup = map.as_str().into());
    let setup = || Trace::open(&project.path("bug.zip")).unwrap().header.start.setup;
    let summary = project.run("report t.ron.zst -o bug.zip").exits(0).out;
    assert!(setup().is_null() && summary.contains("names a folder of this machine"), "{summary}");
    project.run("report t.ron.zst -o bug.zip --force --keep-paths").exits(0);
    assert_eq!(setup(), map.as_str().into());
}

/// On Windows every home is spelt differently from its canonical path. Elsewhere that takes a link.
#[cfg(unix)]
#[test]
fn a_trace_holds_no_path_through_a_home_however_that_is_spelt() {
    let project = Project::new();
    project.write("users/someone/game.purr", HOP);
    project.write("script.ron", TAP);
    std::os::unix::fs::symlink("users/someone", project.path("home")).unwrap();
    let mut run = project.command("run script.ron --game users/someone/game.purr -o t.ron.zst");
    crate::project::Ran::of(run.env("HOME", project.path("home"))).exits(0);
    let game = project.trace().header.game;
    assert_eq!((game.path, game.source[0].path.as_str()), (None, "game.purr"));
}
