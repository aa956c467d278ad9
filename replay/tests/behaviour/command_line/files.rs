//! Verifying one file: sound, changed, edited, cut, damaged or foreign.

use std::io::Read;
use std::process::Stdio;

use netinput_formats::output::Existing;
use serde_json::json;

use super::{HOP, TAP, higher_hop};
use crate::project::Project;

#[test]
fn a_changed_constant_fails_at_the_first_tick_that_it_touches() {
    let project = Project::recorded(HOP, TAP);
    assert_eq!(project.run("t.ron.zst --headless --json").exits(0).json()[0]["ticks"], 200);
    project.write("changed.purr", higher_hop());
    let verdict = project.run("t.ron.zst --headless --json --game changed.purr").exits(1).json().remove(0);
    let found = ["verdict", "tick", "cause", "system", "fields"].map(|key| verdict[key].clone());
    let field = json!({"path": "#1.Body.height", "kind": "value", "expected": 5, "actual": 6});
    assert_eq!(json!(found), json!(["desync", 30, "game-changed", "Jump", [field]]));
}

#[test]
fn the_decompressed_text_parses_with_stock_ron_and_still_verifies() {
    let project = Project::recorded(HOP, TAP);
    let text = String::from_utf8(zstd::decode_all(&*project.read("t.ron.zst")).unwrap()).unwrap();
    assert!(matches!(ron::from_str(&text), Ok(ron::Value::Map(_))));
    project.write("t.ron", &text);
    project.run("t.ron --headless").exits(0);

    assert!(text.contains("gaps:[30,1]"));
    project.write("t.ron", text.replace("gaps:[30,1]", "gaps:[31,1]"));
    assert_eq!(project.run("t.ron --headless --json").exits(1).json()[0]["tick"], 30);
}

#[test]
fn a_renamed_trace_opens() {
    let project = Project::recorded(HOP, TAP);
    for name in ["trace (1).ron.zst", "TRACE.RON.ZST", "trace.ron (2).zst"] {
        project.write(&format!("saved/{name}"), project.read("t.ron.zst"));
    }
    assert_eq!(project.run("saved --headless --json").exits(0).json().len(), 3);
}

#[test]
fn other_line_endings_are_not_a_changed_game() {
    let project = Project::recorded(HOP, TAP);
    project.write("game.purr", format!("\u{feff}{}", HOP.replace('\n', "\r\n")));
    project.record("again.ron.zst", &format!("\u{feff}// é\r\n\r\n{}", TAP.replace('\n', "\r\n")));
    assert_eq!(project.read("again.ron.zst"), project.read("t.ron.zst"));
}

#[test]
fn a_bad_file_is_named_for_what_it_is() {
    let project = Project::recorded(HOP, TAP);
    let mut damaged = project.read("t.ron.zst");
    let middle = damaged.len() * 3 / 4;
    damaged[middle] ^= 4;
    let files: [(&[u8], _); 4] = [
        (b"", "empty"),
        (TAP.as_bytes(), "not a netinput trace"),
        (&damaged, "damaged"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ];
    for (bytes, named) in files {
        project.write("bad.ron.zst", bytes);
        for command in
            ["bad.ron.zst --headless", "info bad.ron.zst", "inputs bad.ron.zst", "state bad.ron.zst --tick 0"]
        {
            project.run(command).refuses(named);
        }
    }
    project.run("bad.ron.zst").refuses("Git LFS");
    project.run("missing.ron.zst --headless").refuses("missing.ron.zst");
    assert_eq!(project.run("missing.ron.zst --headless --json").exits(2).json()[0]["verdict"], "error");
}

#[test]
fn a_game_with_errors_is_shown_with_its_place() {
    let project = Project::recorded(HOP, TAP);
    project.write("game.purr", HOP.replace("body.height", "body.heigth"));
    project.run("check game.purr").refuses("game.purr:6:");
    project.run("t.ron.zst --headless").refuses("heigth");
}

#[test]
fn a_cut_recording_passes_as_far_as_it_goes_and_says_so() {
    let project = Project::recorded(HOP, "(ticks: 5000, players: [0])");
    let finished = project.read("t.ron.zst");
    project.write("cut.ron.zst", &finished[..finished.len() - 200]);
    project.run("cut.ron.zst --headless").refuses("it was a finished trace");
    project.rewrite(|trace| trace.complete = false);
    let bytes = project.read("t.ron.zst");
    project.write("cut.ron.zst", &bytes[..bytes.len() - 200]);
    let verdict = project.run("cut.ron.zst --headless --json").exits(0).json().remove(0);
    assert_eq!((&verdict["complete"], &verdict["ticks"]), (&json!(false), &json!(4096)));
    assert!(project.run("cut.ron.zst --headless").out.contains("cut short"));
}

#[test]
fn a_run_that_verified_no_tick_is_an_error() {
    let project = Project::recorded(HOP, TAP);
    project.rewrite(|trace| trace.body.checksums = Default::default());
    project.run("t.ron.zst --headless").refuses("nothing to verify");
}

#[test]
fn names_and_notes_stay_text() {
    let project = Project::recorded(HOP, TAP);
    project.rewrite(|trace| {
        use netinput_formats::input::{Field, Kind, Schema};
        trace.header.game =
            netinput_formats::trace::GameIdentity { name: "\u{1b}[2J".into(), ..Default::default() };
        trace.header.input = Schema::new(vec![Field::new("=cmd(),\u{7}", Kind::Bool)]).unwrap();
        trace.body.markers[0].note = "\u{1b}]0;title\u{7}\n::error::x".into();
    });
    for command in
        ["info t.ron.zst", "t.ron.zst --headless", "inputs t.ron.zst", "report t.ron.zst -o bug.zip"]
    {
        let ran = project.run(command);
        let printed = ran.out + &ran.err;
        assert!(!printed.contains(['\u{1b}', '\u{7}']) && !printed.contains("\n::"), "{command}: {printed}");
    }
    assert!(project.run("inputs t.ron.zst").out.starts_with("tick,player,\"'=cmd(),"));
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let project = Project::recorded(HOP, "(ticks: 100000, players: [0])");
    let mut child =
        project.command("inputs t.ron.zst").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn a_recording_cut_before_its_first_tick_says_so() {
    let project = Project::recorded(HOP, TAP);
    project.rewrite(|trace| trace.complete = false);
    let bytes = project.read("t.ron.zst");
    project.write("t.ron.zst", &bytes[..bytes.len() - 50]);
    project.run("t.ron.zst --headless").refuses("cut short before its first checksum");
}

#[cfg(unix)]
#[test]
fn a_trace_can_come_through_a_pipe() {
    let project = Project::recorded(HOP, TAP);
    let (reader, mut writer) = std::io::pipe().unwrap();
    std::io::Write::write_all(&mut writer, &project.read("t.ron.zst")).unwrap();
    drop(writer);
    let ran = crate::project::Ran::of(project.command("/dev/stdin --headless --json").stdin(reader));
    assert_eq!(ran.exits(0).json()[0]["ticks"], 200);
}

#[test]
fn a_log_with_checksums_and_one_with_only_states_are_compared_by_their_states() {
    let project = Project::new();
    for (name, checksum, last) in [("own", r#","checksum":7"#, 1), ("same", "", 1), ("other", "", 2)] {
        let tick = |tick, hp| format!(r#"{{"tick":{tick},"state":{{"hp":{hp}}}{checksum}}}"#);
        project.write(
            "log.jsonl",
            [r#"{"game":"duel","tick_rate":60}"#.into(), tick(0, 1), tick(1, last)].join("\n"),
        );
        project.run(&format!("import log.jsonl -o {name}.ron.zst")).exits(0);
    }
    assert_eq!(project.run("diff own.ron.zst same.ron.zst --json").exits(0).json()[0]["ticks"], 2);
    let verdict = project.run("diff own.ron.zst other.ron.zst --json").exits(1).json().remove(0);
    assert!(verdict["tick"] == 1 && verdict["fields"][0]["path"] == "hp", "{verdict}");
}

#[test]
fn a_history_cannot_fill_the_memory_with_saved_states() {
    use netinput_formats::trace::Request;
    let heavy = "
        struct Block { float4 a; float4 b; float4 c; float4 d; }
        component Ballast { Block a; Block b; Block c; Block d; }
        event(Spawned) Fill(with Main) { for (var i = 0; i < 4096; i++) Spawn(Ballast); }";
    let project = Project::recorded(heavy, "(ticks: 1)");
    let mut trace = project.trace();
    let step = Request::Step(Default::default());
    // Each state is 1 MiB, and the load needs all 1,100 kept.
    let ahead = std::iter::repeat_n([Request::Save, step.clone()], 1100).flatten();
    trace.body.history = ahead.chain([Request::Load(1100), step]).collect();
    trace.save(&project.path("t.ron.zst"), Existing::Replace).unwrap();
    project.run("t.ron.zst --headless").refuses("saved states are over the limit");
}
