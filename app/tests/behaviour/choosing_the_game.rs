//! Starting a trace's game from the window.

use std::path::Path;

use netinput_formats::output::Existing;

use crate::rig::Simulated;

/// The Python example, which leaves a file behind when it is started.
fn command() -> String {
    format!("echo > started && python3 -B \"{}/../examples/python/duel.py\"", env!("CARGO_MANIFEST_DIR"))
}

fn write_trace(path: &Path, game: &str) {
    let header = format!(r#"{{"game":"{game}","tick_rate":60,"setup":{{"hp":100}}}}"#);
    let tick = r#"{"tick":0,"inputs":{"0":{"move":{"x":1.0,"y":0.0},"fire":false}}}"#;
    netinput_runner::import::from_bytes(format!("{header}\n{tick}").as_bytes())
        .unwrap()
        .trace
        .save(path, Existing::Refuse)
        .unwrap();
}

fn open_duel(exec: Option<String>, project: Option<String>) -> Simulated {
    let mut window = Simulated::start(|launch, folder| {
        write_trace(&folder.join("duel.ron.zst"), "duel");
        project.iter().for_each(|text| std::fs::write(folder.join("netinput.ron"), text).unwrap());
        launch.file = Some(folder.join("duel.ron.zst"));
        launch.project = folder.into();
        launch.flags.exec = exec;
    });
    window.run_until("the trace", |model| model.document.is_some());
    window
}

fn listing_duel() -> Option<String> {
    Some(format!("(games: {{\"duel\": Exec(command: {:?})}})", command()))
}

fn has_game(window: &mut Simulated) -> bool {
    window.model().document.as_ref().unwrap().game().is_ok()
}

fn reopen(window: &mut Simulated, name: &str) {
    let path = window.path(name);
    let before = window.model().document.as_ref().unwrap().id();
    window.model().open(path, None);
    window.run_until("the next trace", |model| model.document.as_ref().unwrap().id() != before);
}

#[test]
fn a_projects_command_is_shown_and_runs_only_once_it_is_agreed_to() {
    let mut window = open_duel(None, listing_duel());
    window.wait_to_show(&command());
    window.click("Cancel");
    assert!(!window.path("started").exists() && !has_game(&mut window));

    reopen(&mut window, "duel.ron.zst");
    window.click("Run");
    window.run_until("the game", |model| model.document.as_ref().unwrap().game().is_ok());
    assert!(window.path("started").exists());

    reopen(&mut window, "duel.ron.zst");
    assert!(has_game(&mut window) && !window.shows("Start the game?"));
}

#[test]
fn exec_starts_at_once_and_only_for_traces_of_the_same_game() {
    let mut window = open_duel(Some(command()), None);
    assert!(has_game(&mut window));
    write_trace(&window.path("peer.ron.zst"), "duel");
    reopen(&mut window, "peer.ron.zst");
    assert!(has_game(&mut window));
    write_trace(&window.path("other.ron.zst"), "other");
    reopen(&mut window, "other.ron.zst");
    assert!(!has_game(&mut window));
}

#[test]
fn a_game_that_does_not_start_is_a_message_and_the_trace_is_still_shown() {
    let mut window = open_duel(Some("echo no such level 1>&2".into()), None);
    window.wait_to_show("| no such level");
    assert!(!has_game(&mut window));
}
