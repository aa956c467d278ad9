//! The Desync tab.

use std::path::Path;

use egui::{Key, Modifiers};
use netinput::model::Tab;
use netinput_formats::output::Existing;
use netinput_formats::trace::Trace;
use netinput_runner::game;
use netinput_runner::live::play_script;

use crate::rig::Simulated;

/// A jump lifts a body by `LIFT`, and adds that to its score.
fn hop(lift: u32) -> String {
    format!(
        "input Pad {{ bool jump; }}
        component Body {{ int height; int score; }}
        component Coat {{ int shade; }}
        event(PlayerJoined joined) Enter() {{ Spawn(Body, Coat, Owner {{ player = joined.player }}); }}
        system Jump(Pad input, mut Body body) {{ if (input.jump.down) {{ body.height += {lift}; body.score += {lift}; }} }}"
    )
}

/// Records a match of 300 ticks with one jump, and leaves the game as `today.purr` with a lift of 6.
fn record(folder: &Path, name: &str, jump: u64) {
    let source = netinput_formats::game::SourceFile { path: "hop.purr".into(), text: hop(5) };
    let game = game::compile_declared(game::identify("hop", None, vec![source])).unwrap();
    let script = format!(
        r#"(ticks: 300, players: [0], steps: [Input(tick: {jump}, player: 0, set: {{"jump": true}})])"#
    );
    let trace = play_script(&script.parse().unwrap(), &*game).unwrap().trace;
    trace.save(&folder.join(name), Existing::Refuse).unwrap();
    std::fs::write(folder.join("today.purr"), hop(6)).unwrap();
}

fn against_a_changed_game() -> Simulated {
    let mut window = Simulated::start(|launch, folder| {
        record(folder, "a.ron.zst", 140);
        launch.file = Some(folder.join("a.ron.zst"));
        launch.flags.game = Some(folder.join("today.purr"));
    });
    window.wait_to_show("#1.Body.height: 5 | 6");
    window
}

fn cursor(window: &mut Simulated) -> u64 {
    window.model().document.as_ref().unwrap().cursor().0
}

#[test]
fn a_failing_trace_lands_on_its_first_bad_tick_with_only_the_differences_open() {
    let mut window = against_a_changed_game();
    assert_eq!((window.model().tab, cursor(&mut window)), (Tab::Desync, 140));
    assert!(window.shows("Desync at tick 140 (game-changed)") && window.shows("First written by Jump"));
    assert!(window.shows("#1.Coat:") && !window.shows("#1.Coat.shade"));
    window.click("#1.Coat:  | ");
    assert!(window.shows("#1.Coat.shade: 0 | 0"));
}

#[test]
fn next_and_previous_go_through_a_ticks_differences_and_then_to_the_next_tick() {
    let mut window = against_a_changed_game();
    let mut after = |modifiers| {
        window.press(modifiers, Key::N);
        cursor(&mut window)
    };
    // Each tick has two: `height`, which it starts on, and `score`.
    let keys = [Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT, Modifiers::SHIFT, Modifiers::SHIFT];
    assert_eq!(keys.map(&mut after), [140, 141, 140, 140, 140]);
    window.press(Modifiers::NONE, Key::ArrowLeft);
    assert!(window.shows("After tick 139 the states are equal."));
}

#[test]
fn the_copy_in_a_trace_gives_no_verdict_of_ok() {
    let mut window = Simulated::start(|launch, folder| {
        record(folder, "a.ron.zst", 140);
        launch.file = Some(folder.join("a.ron.zst"));
    });
    window.run_until("the trace", |model| model.document.is_some());
    window.click("Desync");
    window.wait_to_show("the copy in the trace would always pass");
}

#[test]
fn stored_states_are_compared_without_what_the_project_ignores() {
    let mut window = Simulated::start(|launch, folder| {
        for (name, camera, hp) in [("a.ron.zst", 1, 9), ("b.ron.zst", 2, 8)] {
            let line = |tick, hp| {
                format!(r#"{{"tick":{tick},"checksum":{tick},"state":{{"camera":{camera},"hp":{hp}}}}}"#)
            };
            let log = [r#"{"game":"duel","tick_rate":60}"#.into(), line(0, 10), line(1, hp)].join("\n");
            netinput_runner::import::from_bytes(log.as_bytes())
                .unwrap()
                .trace
                .save(&folder.join(name), Existing::Refuse)
                .unwrap();
        }
        std::fs::write(folder.join("netinput.ron"), r#"(ignore: ["camera"])"#).unwrap();
        launch.project = folder.into();
        launch.file = Some(folder.join("a.ron.zst"));
        launch.other = Some(folder.join("b.ron.zst"));
    });
    window.wait_to_show("hp: 9 | 8");
    assert!(window.shows("Desync at tick 1") && window.shows("ignoring `camera`"));
    assert!(!window.shows("camera: 1 | 2"));
}

#[test]
fn both_peers_probes_are_listed_with_the_source_that_is_in_the_project() {
    let mut window = Simulated::start(|launch, folder| {
        let project = folder.join("project");
        std::fs::create_dir(&project).unwrap();
        std::fs::write(project.join("loot.py"), "def dig():\n    ring(roll())\n\n\n\n    gold += roll()\n")
            .unwrap();
        std::fs::write(folder.join("outside.py"), "a secret\n").unwrap();
        let probe =
            |file, line, value| format!(r#"{{"name":"roll","file":"{file}","line":{line},"value":{value}}}"#);
        let ours = probe("loot.py", 6, 7);
        let theirs = [probe("loot.py", 2, 7), probe("loot.py", 6, 8), probe("../outside.py", 1, 9)].join(",");
        for (name, checksum, probes) in [("a.jsonl", 1, ours), ("b.jsonl", 2, theirs)] {
            let tick = format!(r#"{{"tick":0,"checksum":{checksum},"probes":[{probes}]}}"#);
            std::fs::write(project.join(name), [r#"{"game":"loot","tick_rate":60}"#, &tick].join("\n"))
                .unwrap();
        }
        launch.file = Some(project.join("a.jsonl"));
        launch.other = Some(project.join("b.jsonl"));
        launch.project = project;
    });
    window.wait_to_show("roll = 7, loot.py:2");
    assert!(window.shows("differs is `roll` at loot.py:2") && window.shows("2 > ring(roll())"));
    assert!(window.shows("roll = 7, loot.py:6") && !window.shows("gold += roll()"));
    window.click("≠ roll = 8, loot.py:6");
    assert!(window.shows("6 > gold += roll()"));
    window.click("≠ roll = 9, outside.py:1");
    assert!(window.shows("is not in this project") && !window.shows("a secret"));
}

#[test]
fn two_peers_traces_are_compared() {
    let mut window = Simulated::start(|launch, folder| {
        record(folder, "a.ron.zst", 140);
        record(folder, "b.ron.zst", 90);
        launch.file = Some(folder.join("a.ron.zst"));
        launch.flags.embedded = true;
    });
    window.run_until("the trace", |model| model.document.is_some());
    window.click("Desync");
    window.wait_to_show("Ok, 300 ticks verified");
    window.click("Compare with…");
    window.answer_prompt("b.ron.zst");
    window.wait_to_show("#1.Body.height: 0 | 5");
    assert!(window.shows("Desync at tick 90 (inputs)"));
}

#[test]
fn a_report_leaves_out_what_is_unticked_and_opens_with_both_its_traces() {
    let mut window = Simulated::start(|launch, folder| {
        record(folder, "a.ron.zst", 140);
        record(folder, "b.ron.zst", 90);
        launch.file = Some(folder.join("a.ron.zst"));
        launch.other = Some(folder.join("b.ron.zst"));
    });
    window.wait_to_show("Desync at tick 90");
    for label in ["Report…", "Game source", "Save the report…"] {
        window.click(label);
    }
    window.answer_prompt("bug.zip");
    window.wait_to_show("on the clipboard");
    let path = window.path("bug.zip");
    assert!(Trace::open(&path).unwrap().header.game.source.is_empty());
    window.model().open(path.clone(), None);
    window.run_until("the report", |model| {
        model.document.as_ref().is_some_and(|open| open.path == path) && model.compared.is_some()
    });
    window.wait_to_show("Desync at tick 90 (inputs)");
}

#[cfg(target_os = "linux")]
#[test]
fn the_real_window_shrinks_a_failing_trace_and_reports_it() {
    use netinput_analysis::desync::{self, Size};
    use netinput_formats::{Tick, report};
    use netinput_runner::game::load_declared;

    let desktop = crate::rig::Desktop::start();
    record(&desktop.path(""), "a.ron.zst", 140);
    let window = desktop.launch(&["a.ron.zst", "--game", "today.purr"]);
    window.wait_for_title("Desync");
    window.answer_prompt("s", "small.ron.zst");
    window.wait_for_title("small.ron.zst");
    let small = Trace::open(&desktop.path("small.ron.zst")).unwrap();
    assert_eq!((Size::of(&small).presses, small.ticks().end < Tick(5)), (1, true));
    assert!(!desync::verify(&small, &*load_declared(&desktop.path("today.purr")).unwrap()).unwrap().is_ok());

    window.answer_prompt("r", "bug.zip");
    let path = desktop.path("bug.zip");
    assert_eq!(
        crate::rig::wait_for("the report", || report::traces_in(&path).ok().filter(|_| path.exists())),
        [path.join("small.ron.zst")]
    );
}

#[test]
fn a_trace_that_could_not_be_checked_is_never_said_to_have_no_desync() {
    let mut window = Simulated::start(|launch, folder| {
        record(folder, "a.ron.zst", 140);
        std::fs::write(folder.join("today.purr"), "input {").unwrap();
        launch.file = Some(folder.join("a.ron.zst"));
        launch.flags.game = Some(folder.join("today.purr"));
        launch.tab = Some(Tab::Desync);
    });
    window.click("Cancel");
    assert!(window.shows("No verdict yet") && !window.shows("No desync"));
}
