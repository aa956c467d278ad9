//! A Python game that draws one random number too many.

use std::process::Command;

use serde_json::Value;

use super::named;
use crate::project::{Project, Ran};

const GAME: &str = include_str!("loot.py");
pub const EXEC: &str = "--reuse-process --exec 'python3 loot.py'";

pub fn project() -> Project {
    let project = Project::new();
    project.write("loot.py", GAME);
    project.write("netinput.py", include_str!("../../../../examples/python/netinput.py"));
    project
}

pub fn play(project: &Project, arguments: &[&str]) {
    Ran::of(Command::new("python3").arg("loot.py").args(arguments).current_dir(project.path(""))).exits(0);
}

fn line_of(comment: &str) -> u64 {
    GAME.lines().position(|line| line.ends_with(comment)).unwrap() as u64 + 1
}

fn verdict(project: &Project, command: &str) -> Value {
    project.run(&format!("{command} --json")).exits(1).json().remove(0)
}

#[test]
fn a_replay_names_the_draw_that_a_rollback_does_not_repeat() {
    let project = project();
    play(&project, &["a.jsonl", "cheers"]);
    let found = verdict(&project, "synctest a.jsonl --reuse-process --exec 'python3 loot.py cheers'");
    assert_eq!(found["cause"], "rollback");
    assert_eq!(named(&found), ("roll", "loot.py", line_of("# Only the first time.")));
}

#[test]
fn two_peers_files_alone_name_the_draw_that_one_machine_makes() {
    let project = project();
    play(&project, &["a.jsonl"]);
    play(&project, &["b.jsonl", "sparks"]);
    project.run("import a.jsonl -o a.ron.zst").exits(0);
    project.run("import b.jsonl -o b.ron.zst").exits(0);
    std::fs::remove_file(project.path("loot.py")).unwrap();
    let found = verdict(&project, "diff a.ron.zst b.ron.zst");
    assert_eq!(found["tick"], 40);
    assert_eq!(named(&found), ("roll", "loot.py", line_of("# Only on some machines.")));
}

#[test]
fn a_replay_of_that_machines_file_names_it_in_junit_and_in_an_annotation() {
    let project = project();
    play(&project, &["b.jsonl", "sparks"]);
    let line = line_of("# Only on some machines.");
    let mut command = project.command(&format!("b.jsonl --headless --junit results.xml {EXEC}"));
    let ran = Ran::of(command.env("GITHUB_ACTIONS", "true")).exits(1);
    assert!(ran.err.contains(&format!("::error file=loot.py,line={line},title=")), "{}", ran.err);
    let xml = String::from_utf8(project.read("results.xml")).unwrap();
    assert!(xml.contains(&format!("`roll` at loot.py:{line}: only the expected side")), "{xml}");
}
