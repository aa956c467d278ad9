//! What a pass means: today's game ran, and all that the trace holds agreed.

mod copies;
mod evidence;
mod folders;
mod generated;
mod ignoring;

use serde_json::{Value, json};

use crate::project::Project;

/// A game in another process. `x` is the sum of the inputs, and `hp` falls by one on each tick.
/// `CHANGE` runs after each step, and `CHECKSUM` is its checksum.
const WALK: &str = r#"
import os, netinput
class Walk:
    def __init__(self, setup): self.s = {"x": 0, "hp": 100, "camera": {"zoom": 1}, "bag": [1, 2]}
    def step(self, turn):
        s, tick = self.s, turn.tick
        s["x"] += turn.inputs[0]["dx"]
        s["hp"] -= 1
        CHANGE
    def checksum(self): s = self.s; return CHECKSUM
    def state(self): return self.s
    def save(self): return repr(self.s)
    def load(self, saved): self.s = eval(saved)
netinput.serve(Walk, "walk")
"#;

const EXEC: &str = "--exec 'python3 -S walk.py'";
const TICKS: u64 = 40;

fn write_game(project: &Project, checksum: &str, change: &str) {
    project.write("netinput.py", include_str!("../../../../examples/python/netinput.py"));
    project.write("walk.py", WALK.replace("CHECKSUM", checksum).replace("CHANGE", change));
}

fn edit_game(project: &Project, from: &str, to: &str) {
    let source = String::from_utf8(project.read("walk.py")).unwrap();
    assert!(source.contains(from));
    project.write("walk.py", source.replace(from, to));
}

fn x_after(tick: u64) -> u64 {
    (0..=tick).map(|tick| tick % 3).sum()
}

/// The unchanged game's state after a tick.
fn state_after(tick: u64) -> Value {
    json!({"x": x_after(tick), "hp": 99 - tick, "camera": {"zoom": 1}, "bag": [1, 2]})
}

/// Imports a match of the game, with whichever checksums and states are given.
fn import(
    project: &Project,
    trace: &str,
    checksum: impl Fn(u64) -> Option<u64>,
    state: impl Fn(u64) -> Option<Value>,
) {
    let mut log = String::from("{\"game\":\"walk\",\"tick_rate\":60}\n");
    for tick in 0..TICKS {
        let line = json!({"tick": tick, "inputs": {"0": {"dx": tick % 3}}, "checksum": checksum(tick), "state": state(tick)});
        log += &format!("{line}\n");
    }
    let imported = netinput_runner::import::from_bytes(log.as_bytes()).unwrap().trace;
    project.write(trace, imported.to_bytes().unwrap());
}

/// A project whose `t.ron.zst` has every state, and a checksum of `x` alone on some ticks.
fn walk(has_checksum: impl Fn(u64) -> bool, change: &str) -> Project {
    let project = Project::new();
    write_game(&project, "s['x']", change);
    import(
        &project,
        "t.ron.zst",
        |tick| has_checksum(tick).then(|| x_after(tick)),
        |tick| Some(state_after(tick)),
    );
    project
}

/// The verdict on `t.ron.zst`, which must have this exit code.
#[track_caller]
fn verdict(project: &Project, flags: &str, code: i32) -> Value {
    project.run(&format!("t.ron.zst --headless --json {EXEC} {flags}")).exits(code).json().remove(0)
}

/// A desync's tick and first field.
fn parting(verdict: &Value) -> (u64, &str) {
    (verdict["tick"].as_u64().unwrap(), verdict["fields"][0]["path"].as_str().unwrap())
}
