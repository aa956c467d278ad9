//! Which game a replay runs.

use std::sync::Arc;

use netinput_runner::choice::{Chooser, GameFlags};

use super::sum;
use crate::project::{Project, Ran};

const COUNT: &str = "singleton Count { int ticks; } system Tick(mut Count count) { count.ticks += 1; }";
const LIST_SUM: &str = r#"(games: {"sum": Exec(command: "python3 sum.py")})"#;

/// A trace of `game.purr`, and `other.purr`, which it fails in.
fn declared() -> Project {
    let project = Project::recorded(COUNT, "(ticks: 5, players: [0])");
    project.write("other.purr", COUNT.replace("+= 1", "+= 2"));
    project
}

fn run_from(project: &Project, folder: &str, arguments: &str) -> Ran {
    std::fs::create_dir_all(project.path(folder)).unwrap();
    Ran::of(project.command(arguments).current_dir(project.path(folder)))
}

fn source(ran: Ran, code: i32) -> String {
    ran.exits(code).json()[0]["game_source"].as_str().unwrap().into()
}

#[test]
fn a_flag_comes_before_the_project_then_the_traces_path_then_the_copy() {
    let project = declared();
    let ran = |flags: &str, code| source(project.run(&format!("t.ron.zst --headless --json {flags}")), code);
    assert_eq!(ran("", 0), "game.purr");
    project.write("netinput.ron", r#"(games: {"game": Game("other.purr")})"#);
    assert_eq!(ran("", 1), "other.purr (from netinput.ron)");
    assert_eq!([ran("--game game.purr", 0), ran("--embedded", 0)], ["game.purr", "the copy in the trace"]);
    ["netinput.ron", "game.purr"].iter().for_each(|file| std::fs::remove_file(project.path(file)).unwrap());
    project.run("t.ron.zst --headless").refuses("the copy in the trace would always pass");
}

#[test]
fn a_projects_command_is_printed_and_runs_in_its_folder() {
    let project = sum(5, "");
    project.write("netinput.ron", format!("\u{feff}// Épée\r\n{LIST_SUM}\r\n"));
    let ran = run_from(&project, "a/b", "../../t.ron.zst --headless").exits(0);
    assert!(
        ran.err.starts_with("running `python3 sum.py` (from ..") && ran.out.contains("netinput.ron"),
        "{ran:?}"
    );
}

#[test]
fn the_project_file_is_not_taken_from_above_the_repository_or_from_beside_the_trace() {
    let project = sum(5, "");
    project.write("netinput.ron", LIST_SUM);
    project.write("inner/.git", "");
    run_from(&project, "inner", "../t.ron.zst --headless").refuses("is not at hand");
    std::fs::remove_dir_all(project.path(".git")).unwrap();
    run_from(&project, "no repository", "../t.ron.zst --headless").refuses("is not at hand");
    project.run("t.ron.zst --headless").exits(0);
}

#[test]
fn a_project_file_that_is_wrong_or_lacks_the_game_is_an_error() {
    let project = declared();
    for (text, words) in [
        (r#"(games: {"gaem": Game("game.purr")})"#, "does not list the game `game` (did you mean `gaem`?)"),
        (r#"(gmaes: {})"#, "`gmaes`"),
        (r#"(games: {"game": Exec(command: "x", timout: 5)})"#, "`timout`"),
        (r#"(games: {"game": Exec(command: "x", timeout: 0)})"#, "a time-out is a number of seconds"),
        (r#"(games: {"game": Embedded, "game": Game("a")})"#, "listed twice"),
        (r#"(games: {"game": Game("gone.purr")})"#, "cannot read the game"),
        (r#"(ignore: "camera")"#, "cannot read netinput.ron"),
        ("", "cannot read netinput.ron"),
    ] {
        project.write("netinput.ron", text);
        project.run("t.ron.zst --headless").refuses(words);
    }
}

#[test]
fn the_project_sets_time_outs_and_a_flag_overrides_them() {
    let project = sum(5, "if tick == 3: time.sleep(1.5)");
    project.write("netinput.ron", LIST_SUM.replace("py\"", "py\", timeout: 0.5, start_timeout: 60"));
    project.run("t.ron.zst --headless").refuses("no answer for 0.5 s");
    project.run("t.ron.zst --headless --timeout 60").exits(0);
}

#[test]
fn a_traces_path_leads_only_to_a_game_under_the_working_directory() {
    let project = declared();
    project.write("work/secret.txt", "hunter2");
    let mut paths =
        vec!["../other.purr".into(), "a/../../other.purr".into(), "secret.txt".into(), "..".into()];
    paths.push(project.path("other.purr").to_str().unwrap().to_owned());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(project.path("other.purr"), project.path("work/link.purr")).unwrap();
        paths.push("link.purr".into());
    }
    for path in paths {
        project.rewrite(|trace| trace.header.game.path = Some(path));
        run_from(&project, "work", "../t.ron.zst --headless")
            .refuses("the copy in the trace would always pass");
    }
}

#[test]
fn a_game_is_compiled_once_for_all_traces() {
    let project = declared();
    let header = project.trace().header;
    for embedded in [false, true] {
        let chooser =
            Chooser::new(GameFlags { embedded, ..GameFlags::default() }, None).in_folder(&project.path(""));
        let [first, second] = [(); 2].map(|()| chooser.for_trace(&header).unwrap().game);
        assert!(Arc::ptr_eq(&first, &second));
    }
}

#[test]
fn a_trace_with_no_copy_cannot_run_embedded() {
    sum(1, "").run("t.ron.zst --headless --embedded").refuses("holds no copy of the game `sum`");
}
