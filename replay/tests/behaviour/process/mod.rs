//! Games in other languages: imported from a log, and driven as a process.

mod adapters;
mod causes;
mod changed_builds;
mod changes;
mod choosing;
mod conform;
mod faults;
mod protocol;
mod tagged;

use std::borrow::Borrow;
use std::path::Path;

use crate::project::{Project, Ran};

/// Copies one of the examples' files into a project.
pub fn copy_example(project: &Project, file: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").join(file);
    project.write(path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
}

/// A game whose checksum is the sum of player 0's `n` so far. It uses no adapter. `hook` runs before
/// each reply is printed, with `request`, `reply` and `tick` in reach.
const SUM: &str = r#"
import json, os, subprocess, sys, time
total, n, saves = 0, 0, {}
for line in sys.stdin:
    request = json.loads(line)
    op, reply = request["op"], {"netinput": request["id"]}
    tick = request["tick"] if op == "step" else None
    if op == "hello":
        reply["hello"] = {"version": 1, "game": "sum", "can": ["checksum"]}
    elif op == "start":
        total = 0
    elif op == "step":
        n = request.get("inputs", {}).get("0", {"n": n})["n"]
        total += n
    if "checksum" in (op, request.get("then")):
        reply["checksum"] = total
    HOOK
    print(json.dumps(reply), flush=True)
"#;

const VERIFY: &str = "t.ron.zst --headless --exec 'python3 sum.py'";

/// A project with `sum.py`, and `t.ron.zst` in which `n` counts 0, 1, 2, 0, 1, 2.
fn sum(ticks: u64, hook: &str) -> Project {
    let project = Project::new();
    set_hook(&project, hook);
    let mut total = 0;
    let lines = (0..ticks).map(|tick| {
        total += tick % 3;
        format!("{{\"tick\":{tick},\"inputs\":{{\"0\":{{\"n\":{}}}}},\"checksum\":{total}}}\n", tick % 3)
    });
    import(&project, "sum", &lines.collect::<String>());
    project
}

fn set_hook(project: &Project, hook: &str) {
    project.write("sum.py", SUM.replace("HOOK", &hook.replace('\n', "\n    ")));
}

fn import(project: &Project, game: &str, lines: &str) -> Ran {
    project.write("log.jsonl", format!("{{\"game\":\"{game}\",\"tick_rate\":60}}\n{lines}"));
    project.run("import log.jsonl -o t.ron.zst --force").exits(0)
}

const KEEPS_REQUESTS: &str = r#"
import json, sys
for line in sys.stdin:
    print(line, end="", file=open("requests", "a"))
    request = json.loads(line)
    hello = {"version": 1, "game": "g", HELLO}
    reply = {"hello": hello, "checksum": request.get("tick"), "input": request.get("input")}
    print(json.dumps({"netinput": request["id"], **reply}), flush=True)
"#;

/// What a game with these keys in its hello is sent, to verify a log whose checksums are its ticks.
fn requests_for(hello: &str, log: &[impl Borrow<str>]) -> Vec<serde_json::Value> {
    let project = Project::new();
    project.write("game.py", KEEPS_REQUESTS.replace("HELLO", hello));
    project.write("log.jsonl", log.join("\n"));
    project.run("log.jsonl --headless --exec 'python3 game.py'").exits(0);
    lines_in(&project, "requests").iter().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn lines_in(project: &Project, file: &str) -> Vec<String> {
    std::fs::read_to_string(project.path(file)).unwrap_or_default().lines().map(Into::into).collect()
}
