//! What must never reach a trace.

use netinput_formats::trace::Capture;
use x11rb::connection::Connection as _;
use x11rb::protocol::xproto::{ConnectionExt as _, GrabMode, ModMask};
use x11rb::wrapper::ConnectionExt as _;

use super::stage::{GAME, Stage, TRACE, children, edges, events, taps};
use crate::rig::wait_for;

#[test]
fn a_sentence_in_the_game_leaves_only_the_keys_that_it_reads() {
    let stage = Stage::new();
    let recorder = stage.record("--window Duel");
    stage.write("my password is hunter2");
    stage.desktop.xdotool("mousemove 200 200 click 1");
    let trace = stage.finish(recorder);
    assert_eq!(edges(&trace), taps(["a", "s", "s", "w", "d", "s", "end"]));
    assert_eq!(events(&trace, 0).len(), 14);
    assert_eq!(trace.header.capture, Capture::default());
    assert_eq!(trace.header.controls.iter().count(), 5);
}

#[test]
fn another_window_leaves_no_sign_at_all() {
    let stage = Stage::new();
    stage.focus(stage.other);
    let recorder = stage.record("--window Duel --all-controls");
    stage.write("my password is hunter2");
    stage.desktop.xdotool("key Pause Scroll_Lock mousemove 800 100 mousemove_relative 5 5 click 1 click 4");
    stage.focus(stage.game);
    let trace = stage.finish(recorder);
    assert_eq!(events(&trace, 0), [("keyboard.end", 1.0), ("keyboard.end", 0.0)]);
    assert_eq!(trace.body.markers, []);
}

#[test]
fn keys_go_to_the_right_window_however_late_they_are_read() {
    let stage = Stage::new();
    let recorder = stage.record("--window Duel");
    let listener = children(recorder.pid())[0].to_string();
    let game = stage.game;
    let other = stage.other;
    let switching = format!("key --delay 0 w a windowfocus {other} key --delay 0 w s d windowfocus {game} ");
    stage.desktop.xdotool(&switching.repeat(50));
    stage.desktop.tool("sh", &["-c", &format!("kill -STOP {listener}")]);
    stage.desktop.xdotool(&switching.repeat(50));
    stage.desktop.tool("sh", &["-c", &format!("kill -CONT {listener}")]);
    assert_eq!(edges(&stage.finish(recorder)), taps(["w", "a"].repeat(100).into_iter().chain(["end"])));
}

#[test]
fn a_prompt_that_grabs_the_keyboard_is_not_the_game() {
    let stage = Stage::new();
    let recorder = stage.record("--window Duel");
    let now = x11rb::CURRENT_TIME;
    let free = GrabMode::ASYNC;
    stage.server.grab_keyboard(false, stage.other, now, free, free).unwrap().reply().unwrap();
    stage.desktop.xdotool("mousemove 200 200");
    stage.write("password");
    stage.server.ungrab_keyboard(now).unwrap();
    stage.server.sync().unwrap();
    assert_eq!(edges(&stage.finish(recorder)), taps(["end"]));
}

#[test]
fn a_shortcut_that_another_program_has_registered_is_not_the_games() {
    const KEY_CODE_OF_D: u8 = 40;
    let stage = Stage::new();
    let root = stage.server.setup().roots[0].root;
    let grab =
        stage.server.grab_key(false, root, ModMask::M4, KEY_CODE_OF_D, GrabMode::ASYNC, GrabMode::ASYNC);
    grab.unwrap().check().unwrap();
    let recorder = stage.record("--window Duel");
    let listener = children(recorder.pid())[0].to_string();
    let keys = "key --delay 0 w super+d d ".repeat(20);
    stage.desktop.xdotool(&keys);
    stage.desktop.tool("sh", &["-c", &format!("kill -STOP {listener}")]);
    stage.desktop.xdotool(&keys);
    stage.desktop.tool("sh", &["-c", &format!("kill -CONT {listener}")]);
    assert_eq!(edges(&stage.finish(recorder)), taps(["w", "d"].repeat(40).into_iter().chain(["end"])));
}

#[test]
fn alt_tab_under_a_window_manager_stores_no_tab() {
    let stage = Stage::new();
    let _manager = stage.desktop.start_window_manager();
    let activate_game = format!("windowactivate --sync {}", stage.game);
    stage.desktop.xdotool(&activate_game);
    let recorder = stage.record("--window Duel --all-controls");
    stage.desktop.xdotool("key Tab keydown alt key Tab sleep 0.2 keyup alt");
    wait_for("the switch", || {
        (stage.desktop.xdotool("getactivewindow") == stage.other.to_string()).then_some(())
    });
    stage.desktop.xdotool(&activate_game);
    assert_eq!(edges(&stage.finish(recorder)), taps(["tab", "leftAlt", "end"]));
}

#[test]
fn with_no_window_manager_keys_follow_the_pointer() {
    const POINTER_ROOT: u32 = 1;
    let stage = Stage::new();
    stage.focus(POINTER_ROOT);
    stage.desktop.xdotool("mousemove 200 200");
    let recorder = stage.record("--window Duel");
    stage.desktop.xdotool("key w mousemove 800 200 key a mousemove 200 200 key s");
    assert_eq!(edges(&stage.finish(recorder)), taps(["w", "s", "end"]));
}

#[test]
fn a_window_counts_while_its_title_matches_and_may_open_later() {
    let stage = Stage::new();
    let recorder = stage.record("--window Racer");
    stage.focus(stage.open("netinput record -o t.ron.zst --window Racer", 0));
    stage.write("dad");
    let browser = stage.open("Racer - Browser", 0);
    stage.focus(browser);
    wait_for("the new window", || recorder.errors().contains("Racer - Browser").then_some(()));
    stage.desktop.xdotool("keydown w");
    stage.wait_for_trace("the press", |trace| edges(trace) == "+w");
    stage.rename(browser, "Bank - Browser");
    stage.wait_for_trace("the release", |trace| edges(trace) == "+w -w");
    stage.desktop.xdotool("keyup w key s");
    stage.focus(stage.game);
    stage.rename(stage.game, "Racer again");
    wait_for("the third window", || recorder.errors().contains("Racer again").then_some(()));
    assert_eq!(edges(&stage.finish(recorder)), taps(["w", "end"]));
}

#[test]
fn hotkeys_pause_and_mark_and_are_never_stored() {
    let stage = Stage::new();
    let recorder = stage.record("--window Duel --all-controls --marker-key f9");
    stage.desktop.xdotool("keydown w key F9 Pause a Pause keyup w key s");
    let trace = stage.finish(recorder);
    assert_eq!(edges(&trace), taps(["w", "s", "end"]));
    let notes: Vec<_> = trace.body.markers.iter().map(|marker| &marker.note).collect();
    assert_eq!(notes, ["Marker 1", "Paused", "Carried on"]);
}

#[test]
fn storing_more_is_a_choice_that_the_trace_shows() {
    let stage = Stage::new();
    stage.focus(stage.other);
    let recorder = stage.record("--any-window --all-controls");
    stage.write("hi");
    let trace = stage.finish(recorder);
    assert_eq!(edges(&trace), taps(["h", "i", "end"]));
    assert_eq!(trace.header.capture, Capture { all_controls: true, any_window: true, pictures: None });
}

#[test]
fn with_no_window_named_nothing_listens_to_the_keyboard() {
    let stage = Stage::new();
    let recorder = stage.start(&mut stage.recorder(&format!("-o {TRACE} --game {GAME}")));
    assert_eq!(children(recorder.pid()), [0; 0]);
    wait_for("the advice", || recorder.errors().contains("--window TITLE").then_some(()));
}
