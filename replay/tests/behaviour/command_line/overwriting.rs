//! No output replaces an input, and none leaves a draft behind.

use super::{HOP, TAP};
use crate::project::Project;

const WRITERS: [&str; 6] = [
    "shrink t.ron.zst -o",
    "synctest t.ron.zst -o",
    "sweep t.ron.zst -o",
    "simulate t.ron.zst --mode server -o",
    "report t.ron.zst -o",
    "t.ron.zst --headless --junit",
];

#[track_caller]
fn is_spared(project: &Project, command: &str, file: &str) {
    let before = project.read(file);
    let ran = project.run(&format!("{command} {file} --force")).exits(2);
    assert!(ran.err.contains("never replaces") || ran.err.contains("is a recording"), "{}", ran.err);
    assert_eq!(project.read(file), before, "{command} {file}");
}

#[test]
fn no_command_replaces_its_trace_its_game_or_the_project_file() {
    let project = Project::recorded(HOP, TAP);
    project.write("rules.txt", HOP);
    project.write("other game.py", "print()");
    let games = r#"{"game": Game("rules.txt"), "other": Exec(command: "python3 'other game.py'")}"#;
    project.write("netinput.ron", format!("(games: {games})"));
    for command in WRITERS {
        for file in ["t.ron.zst", "./t.ron.zst", "game.purr", "rules.txt", "netinput.ron"] {
            is_spared(&project, command, file);
        }
    }
    project.run("report t.ron.zst -o 'other game.py' --force").refuses("never replaces");
    is_spared(&project, "run script.ron --game game.purr -o", "script.ron");
    project.write("log.txt", "{\"game\":\"g\",\"tick_rate\":60}\n{\"tick\":0,\"inputs\":{}}\n");
    is_spared(&project, "import log.txt -o", "log.txt");
    is_spared(&project, "run script.ron --exec 'python3 log.txt' -o", "log.txt");
    project.run("report t.ron.zst -o bug.zip").exits(0);
    is_spared(&project, "synctest bug.zip/t.ron.zst -o", "bug.zip");
}

#[cfg(unix)]
#[test]
fn a_link_is_no_way_round() {
    let project = Project::recorded(HOP, TAP);
    std::os::unix::fs::symlink("t.ron.zst", project.path("soft")).unwrap();
    std::os::unix::fs::symlink("game.purr", project.path("source")).unwrap();
    std::fs::hard_link(project.path("t.ron.zst"), project.path("hard")).unwrap();
    for command in WRITERS {
        ["soft", "hard", "source"].into_iter().for_each(|link| is_spared(&project, command, link));
    }
    is_spared(&project, "report soft -o", "t.ron.zst");
}

#[test]
fn junit_with_its_value_forgotten_takes_no_trace_for_it() {
    let project = Project::recorded(HOP, TAP);
    for first in ["a.ron.zst", "a.bin"] {
        project.write(first, project.read("t.ron.zst"));
        project.run(&format!("--headless --force --junit {first} t.ron.zst")).refuses("results.xml");
        assert_eq!(project.read(first), project.read("t.ron.zst"));
    }
}
