//! The copy of a game inside a trace, and the bundled games.

use netinput_formats::{Checksum, Tick};
use netinput_runner::game::bundled;

use crate::project::Project;

const COUNT: &str = "singleton Count { int ticks; } system Tick(mut Count count) { count.ticks += 1; }";
const BOT: &str = "(ticks: 60, players: [0], steps: [Bot(player: 0, seed: 1)])";

fn faster_arena() -> String {
    let arena = bundled::source("arena").unwrap();
    arena.replace("body.position += body.velocity * time.dt", "body.position += body.velocity * time.dt * 2")
}

fn game_source(project: &Project, arguments: &str, code: i32) -> String {
    project.run(&format!("{arguments} --headless --json")).exits(code).json()[0]["game_source"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn the_copy_gives_no_pass_unless_it_is_asked_for() {
    let project = Project::recorded(COUNT, "(ticks: 5, players: [0])");
    project.run("report t.ron.zst -o bug.zip").exits(0);
    std::fs::remove_file(project.path("game.purr")).unwrap();
    for command in [
        "t.ron.zst --headless",
        "t.ron.zst t.ron.zst --headless",
        "bug.zip --headless",
        "synctest t.ron.zst",
        "sweep t.ron.zst --seeds 1",
    ] {
        project.run(command).refuses("--embedded");
        project.run(&format!("{command} --embedded")).exits(0);
    }
    assert!(!project.run("report t.ron.zst -o again.zip").exits(0).out.contains("ok, 5 ticks"));
}

#[test]
fn the_copy_still_shows_a_desync() {
    let project = Project::recorded(COUNT, "(ticks: 5, players: [0])");
    std::fs::remove_file(project.path("game.purr")).unwrap();
    project.rewrite(|trace| trace.body.checksums = [(Tick(3), Checksum(0))].into_iter().collect());
    assert_eq!(game_source(&project, ".", 1), "the copy in the trace");
}

#[test]
fn a_trace_of_a_bundled_game_is_checked_against_todays_version_of_it() {
    let project = Project::new();
    project.write("bot.ron", BOT);
    project.run("run bot.ron --game arena -o t.ron.zst").exits(0);
    assert_eq!(game_source(&project, ".", 0), "arena, bundled with netinput");
    project.write("first-release.ron.zst", include_bytes!("../../format-1/declared.ron.zst"));
    assert_eq!(game_source(&project, "first-release.ron.zst", 0), "arena, bundled with netinput");

    // As if an earlier release had bundled another version.
    let build = project.trace().header.game.build;
    project.write("old/arena.purr", faster_arena());
    project.run("run bot.ron --game old/arena.purr -o t.ron.zst --force").exits(0);
    project.rewrite(|trace| trace.header.game.build = build);
    project.rewrite(|trace| trace.header.game.path = None);
    assert_eq!(game_source(&project, "t.ron.zst", 1), "arena, bundled with netinput");
}

#[test]
fn a_users_copy_of_a_bundled_game_is_not_taken_for_the_bundled_one() {
    let project = Project::new();
    let elsewhere = Project::new();
    project.write("bot.ron", BOT);
    elsewhere.write("arena.purr", bundled::source("arena").unwrap());
    let mut record = project.command("run bot.ron -o t.ron.zst --game");
    crate::project::Ran::of(record.arg(elsewhere.path("arena.purr"))).exits(0);
    project.run("t.ron.zst --headless").refuses("--embedded");
}

#[test]
fn a_bundled_games_name_means_the_file_of_that_name_where_there_is_one() {
    let project = Project::new();
    project.write("bot.ron", BOT);
    project.run("run bot.ron --game arena -o t.ron.zst").exits(0);
    assert_eq!(game_source(&project, "t.ron.zst --game arena", 0), "arena, bundled with netinput");
    project.write("arena.purr", faster_arena());
    assert_eq!(game_source(&project, "t.ron.zst --game arena", 1), "arena.purr");
    project.write("arena.purr", "system {");
    project.run("check arena").exits(2);
}
