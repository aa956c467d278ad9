//! `debug`, with nobody there to attach a debugger.

use super::python::{EXEC, play, project};
use crate::project::Project;

#[test]
fn it_names_the_process_and_the_probe_and_then_runs_the_tick() {
    let project = project();
    play(&project, &["b.jsonl", "sparks"]);
    let said = project.run(&format!("debug b.jsonl {EXEC}")).exits(1).out;
    for part in ["desync at tick 40", "`roll` at loot.py:", "waits before tick 40 (a plain run), in process "]
    {
        assert!(said.contains(part), "{said}");
    }
    assert!(said.ends_with("Tick 40 has run.\n"), "{said}");
}

#[test]
fn a_trace_that_passes_needs_a_tick_that_it_has() {
    let project = project();
    play(&project, &["a.jsonl"]);
    project.run(&format!("debug a.jsonl {EXEC}")).refuses("--tick N");
    project.run(&format!("debug a.jsonl --tick 60 {EXEC}")).refuses("has ticks 0 to 59");
    assert!(project.run(&format!("debug a.jsonl --tick 0 {EXEC}")).exits(0).out.contains("before tick 0"));
}

#[test]
fn a_declared_game_is_told_what_to_use() {
    let project = Project::recorded("input Pad { bool jump; }", "(ticks: 5, players: [0], steps: [])");
    project.run("debug t.ron.zst").refuses("--by-system");
}
