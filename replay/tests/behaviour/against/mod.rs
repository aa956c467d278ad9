//! `--against`: two builds of one game, run in step.

mod batches;
mod causes;
mod refusals;
mod shrinking;
mod sine;
mod versions;

use std::process::Command;

use serde_json::{Value, json};

use crate::project::{Project, Ran};

const GAME: &str = include_str!("drift.py");

/// A project with the game, and `t.jsonl` as the build with these words recorded it.
fn recorded(words: &str) -> Project {
    let project = Project::new();
    project.write("drift.py", GAME);
    project.write("netinput.py", include_str!("../../../../examples/python/netinput.py"));
    let mut python = Command::new("python3");
    python.args(["drift.py", "play", "t.jsonl"]).args(words.split_whitespace());
    Ran::of(python.current_dir(project.path(""))).exits(0);
    project
}

/// The flags for two builds, each of which is given by its words.
fn builds(first: &str, second: &str) -> String {
    format!("--exec 'python3 -S drift.py {first}' --against 'python3 -S drift.py {second}'")
}

fn verdict(project: &Project, arguments: &str) -> Value {
    let ran = project.run(&format!("{arguments} --headless --json"));
    let verdict = ran.json().remove(0);
    assert_eq!(verdict["verdict"], ["ok", "desync", "error"][ran.code as usize], "{ran:?}");
    verdict
}

fn compare(first: &str, second: &str) -> Value {
    verdict(&recorded(""), &format!("t.jsonl {}", builds(first, second)))
}

/// A desync's tick, its cause and its first field.
fn finding(verdict: &Value) -> Value {
    json!([verdict["tick"], verdict["cause"], verdict["fields"][0]["path"]])
}

#[track_caller]
fn assert_notes(verdict: &Value, words: &str) {
    assert!(verdict["notes"].to_string().contains(words), "{words:?} is not in {verdict}");
}
