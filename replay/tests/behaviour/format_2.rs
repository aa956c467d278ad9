//! Traces of each kind in format 2, as a release build wrote them.

use std::path::{Path, PathBuf};

use netinput_formats::trace::Trace;
use netinput_formats::{Tick, Value};

use crate::project::{Project, Ran};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-2").join(name)
}

#[test]
fn each_trace_of_a_declared_game_reproduces_all_its_checksums() {
    for (name, ticks, complete) in
        [("declared.ron.zst", 4200, true), ("simulated.ron.zst", 300, true), ("cut-short.ron.zst", 45, false)]
    {
        let project = Project::new();
        let verdict = Ran::of(project.command("--headless --json --embedded").arg(path(name)))
            .exits(0)
            .json()
            .remove(0);
        assert_eq!((&verdict["ticks"], &verdict["complete"]), (&ticks.into(), &complete.into()), "{name}");
    }
    let simulated = Trace::open(&path("simulated.ron.zst")).unwrap().body;
    assert!(simulated.history.deepest() > 0 && !simulated.arrivals.is_empty());
}

#[test]
fn an_imported_log_with_rollbacks_and_states_verifies_against_its_game() {
    let project = Project::new();
    let mut command = project.command("--headless --json --exec 'python3 -B duel.py'");
    command.arg(path("imported.ron.zst")).current_dir(path("../../../examples/python"));
    Ran::of(&mut command).exits(0);
    let body = Trace::open(&path("imported.ron.zst")).unwrap().body;
    assert!(body.history.deepest() > 0 && body.states.len() as u64 == body.tick_count());
}

#[test]
fn each_spelling_of_a_change_means_what_it_meant() {
    let trace = Trace::open(&path("text.ron")).unwrap();
    assert_eq!(trace.header.tick_rate.to_string(), "59.94");
    assert_eq!(trace.header.player_ids.as_slice(), ["ann", "bob"]);
    let state = |tick| trace.body.states.get(Tick(tick)).unwrap().as_deref().map(Value::to_string).unwrap();
    assert_eq!(state(0), "{units: [{id: 1, x: 0.5}, {id: 2, x: 1.5}], seed: 36893488147419103232}");
    assert_eq!(state(1), "{units: [{id: 1, x: 0.5}, {id: 2, x: 2.5}], seed: 36893488147419103232}");
    assert_eq!(state(2), "{units: [{id: 2, x: 3.5}], seed: 36893488147419103232, won: true}");
}
