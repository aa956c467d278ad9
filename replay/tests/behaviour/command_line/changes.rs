//! What a user is told, and what is kept, when a game has changed.

use super::{HOP, TAP, higher_hop};
use crate::project::Project;

#[test]
fn a_trace_made_or_updated_through_the_project_file_has_the_listed_name() {
    let project = Project::new();
    project.write("rules/main.purr", HOP);
    project.write("netinput.ron", r#"(games: {"hop": Game("rules/main.purr")})"#);
    project.write("script.ron", TAP);
    project.run("run script.ron -o t.ron.zst").exits(0);
    project.run("t.ron.zst --headless").exits(0);
    project.write("rules/main.purr", higher_hop());
    assert_eq!(project.run("t.ron.zst --headless --update --json").exits(0).json()[0]["updated"], true);
    project.run("t.ron.zst --headless").exits(0);
    assert_eq!(project.run("info t.ron.zst --json").json()[0]["game"], "hop");
}

#[cfg(unix)]
#[test]
fn an_updated_trace_stays_as_private_as_it_was() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::recorded(HOP, TAP);
    let trace = project.path("t.ron.zst");
    std::fs::set_permissions(&trace, PermissionsExt::from_mode(0o600)).unwrap();
    project.write("game.purr", higher_hop());
    assert_eq!(project.run("t.ron.zst --headless --update --json").json()[0]["updated"], true);
    assert_eq!(trace.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_command_that_the_game_has_lost_is_named() {
    let script = r#"(ticks: 9, players: [0], steps: [Command(tick: 3, player: 0, name: "Wave", set: {})])"#;
    let project = Project::recorded(&format!("{HOP} command Wave {{}}"), script);
    project.write("game.purr", HOP);
    let told = project.run("t.ron.zst --headless").exits(0).out;
    assert!(told.contains("no command `Wave`"), "{told}");
}

#[test]
fn the_suggested_command_runs_as_it_is_printed() {
    let project = Project::recorded(HOP, TAP);
    std::fs::remove_file(project.path("game.purr")).unwrap();
    project.write("new rules/game.purr", higher_hop());
    let verdict =
        project.run("t.ron.zst --headless --json --game 'new rules/game.purr'").exits(1).json().remove(0);
    let quote = if cfg!(windows) { '"' } else { '\'' };
    let arguments = &format!("t.ron.zst --headless --update --game={quote}new rules/game.purr{quote}");
    assert_eq!(verdict["next"], format!("netinput-replay {arguments}"));
    project.run(arguments).exits(0);
}
