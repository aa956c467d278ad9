//! The Desync tab, with a second build of the game.

use std::path::Path;

use egui::{Key, Modifiers};
use netinput::model::Tab;

use crate::rig::Simulated;

/// Adds up player 0's `n`. With an argument, it counts a 2 twice.
const GAME: &str = r#"
import sys, netinput
class Sum:
    def __init__(self, setup): self.total = 0
    def step(self, turn):
        n = sum(held["n"] for held in turn.inputs.values())
        self.total += n * (2 if n == 2 and sys.argv[1:] else 1)
    def checksum(self): return self.total
    def state(self): return {"total": self.total}
netinput.serve(Sum, "sum", reusable=True)
"#;
const OTHER: &str = "python3 sum.py doubles";

/// A log of 60 ticks, in which `n` is 2 on tick 40 and otherwise 0.
fn write_log(path: &Path, game: &str) {
    let tick = |tick: u64| {
        let n = if tick == 40 { 2 } else { 0 };
        let total = if tick >= 40 { 2 } else { 0 };
        format!("{{\"tick\":{tick},\"inputs\":{{\"0\":{{\"n\":{n}}}}},\"checksum\":{total}}}\n")
    };
    let ticks: String = (0..60).map(tick).collect();
    std::fs::write(path, format!("{{\"game\":\"{game}\",\"tick_rate\":60}}\n{ticks}")).unwrap();
}

fn open(against: Option<&str>) -> Simulated {
    Simulated::start(|launch, folder| {
        write_log(&folder.join("t.jsonl"), "sum");
        std::fs::write(folder.join("sum.py"), GAME).unwrap();
        std::fs::write(folder.join("netinput.py"), include_str!("../../../examples/python/netinput.py"))
            .unwrap();
        launch.file = Some(folder.join("t.jsonl"));
        launch.project = folder.into();
        launch.flags.exec = Some("python3 sum.py".into());
        launch.against = against.map(Into::into);
    })
}

#[test]
fn the_flag_lands_on_the_tick_where_the_builds_part_and_shrinking_runs_both() {
    let mut window = open(Some(OTHER));
    window.wait_to_show("total: 2 | 4");
    assert_eq!(window.model().tab, Tab::Desync);
    assert!(window.shows("Desync at tick 40 (platform)") && window.shows(OTHER));
    window.click("Shrink…");
    window.answer_prompt("small.ron.zst");
    window.wait_to_show("Desync at tick 0 (platform)");
}

#[test]
fn a_second_build_is_named_in_the_tab_and_dropped_again() {
    let mut window = open(None);
    window.run_until("the trace", |model| model.document.is_some());
    window.click("Desync");
    window.wait_to_show("Ok, 60 ticks verified");
    window.click("Second build…");
    window.wait_to_show("Browse…");
    window.press(Modifiers::COMMAND, Key::A);
    window.harness.event(egui::Event::Text(OTHER.into()));
    window.harness.step();
    window.press(Modifiers::NONE, Key::Enter);
    window.wait_to_show("Desync at tick 40 (platform)");
    window.click("Stop comparing");
    window.wait_to_show("Ok, 60 ticks verified");
    assert!(!window.shows("no longer desyncs"));
}

#[test]
fn the_command_is_not_run_for_a_trace_of_another_game() {
    let mut window = open(Some(OTHER));
    window.wait_to_show("Desync at tick 40 (platform)");
    let path = window.path("other.jsonl");
    write_log(&path, "other");
    window.model().open(path, None);
    window.run_until("the next trace", |model| model.document.as_ref().unwrap().name() == "other.jsonl");
    assert_eq!(window.model().against(), None);
}
