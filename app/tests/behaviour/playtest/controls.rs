//! Every control arrives once, under its own name, by either route.

use netinput_formats::devices::{Control, Device};

use super::stage::{Stage, TRACE, edges, events, taps};
use crate::rig::{Desktop, Window};

/// Runs of keys from Linux's input-event-codes.h, each after the code of its first.
const ROWS: [(u32, &str); 7] = [
    (
        1,
        "escape digit1 digit2 digit3 digit4 digit5 digit6 digit7 digit8 digit9 digit0 minus equals backspace \
         tab q w e r t y u i o p leftBracket rightBracket enter leftCtrl a s d f g h j k l semicolon quote \
         backquote leftShift backslash z x c v b n m comma period slash rightShift numpadMultiply leftAlt \
         space capsLock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10",
    ),
    (
        71,
        "numpad7 numpad8 numpad9 numpadMinus numpad4 numpad5 numpad6 numpadPlus numpad1 numpad2 numpad3 \
          numpad0 numpadPeriod",
    ),
    (87, "f11 f12"),
    (96, "numpadEnter rightCtrl numpadDivide"),
    (100, "rightAlt"),
    (102, "home upArrow pageUp leftArrow rightArrow"),
    (108, "downArrow pageDown insert delete"),
];

/// Taps each key but End by its position, under a French layout. Gives their names, and End's.
fn tap_every_key(desktop: &Desktop) -> Vec<&'static str> {
    desktop.tool("setxkbmap", &["fr"]);
    let row = |(first, names): (u32, &'static str)| (first + 8..).zip(names.split_whitespace());
    let (codes, mut names): (Vec<u32>, Vec<_>) = ROWS.into_iter().flat_map(row).unzip();
    // xdotool takes a single digit for the digit's key.
    let codes: Vec<_> = codes.iter().map(|code| format!("{code:02}")).collect();
    desktop.xdotool(&format!("key --delay 2 {}", codes.join(" ")));
    names.push("end");
    assert_eq!(names.len(), Control::all().filter(|control| control.device() == Device::Keyboard).count());
    names
}

/// The window, recording a game that reads every key and the whole mouse.
fn window_that_reads_everything(stage: &Stage) -> Window<'_> {
    let keys = Control::all().filter(|control| control.device() == Device::Keyboard).map(Control::name);
    let buttons = keys.chain(["mouse.left", "mouse.right", "mouse.middle", "mouse.back", "mouse.forward"]);
    let reads: String = buttons.map(|name| format!("if (Devices.{name}.pressed) held += 1;\n")).collect();
    let mouse = "moved = Devices.mouse.delta + Devices.mouse.scroll;";
    let source = format!("input All {{ int held; float2 moved; Sample() {{ {reads} {mouse} }} }}");
    std::fs::write(stage.desktop.path("all.purr"), source).unwrap();
    let window = stage.desktop.launch(&["--game", "all.purr", "--record", TRACE]);
    stage.wait_for_trace("the first ticks", |trace| trace.body.tick_count() > 0);
    window
}

/// Works the mouse from a point that is inside the game by both routes, and gives what that means.
fn work_the_mouse(desktop: &Desktop) -> Vec<(&'static str, f32)> {
    desktop.xdotool("mousemove 200 250 mousemove_relative 7 0 mousemove_relative -- 0 -3");
    (1..=9).for_each(|button| drop(desktop.xdotool(&format!("click --delay 1 {button}"))));
    let click = |button| [(button, 1.0), (button, 0.0)];
    let moves = [("mouse.delta.x", 7.0), ("mouse.delta.y", 3.0)];
    let x = "mouse.scroll.x";
    let y = "mouse.scroll.y";
    let wheel = [(y, 1.0), (y, -1.0), (x, -1.0), (x, 1.0)];
    let front = ["mouse.left", "mouse.middle", "mouse.right"].map(click).concat();
    [&moves[..], &front, &wheel, &click("mouse.back"), &click("mouse.forward"), &click("keyboard.end")]
        .concat()
}

#[test]
fn ten_thousand_taps_are_neither_lost_nor_doubled() {
    let stage = Stage::new();
    let recorder = stage.record("--window Duel");
    stage.desktop.xdotool("key --delay 0 --repeat 2500 --repeat-delay 0 w a s d");
    let expected = ["w", "a", "s", "d"].into_iter().cycle().take(10_000).chain(["end"]);
    let stored = edges(&stage.finish(recorder));
    assert!(stored == taps(expected), "{} presses were stored", stored.matches('+').count());
}

#[test]
fn a_held_key_is_one_press() {
    let stage = Stage::new();
    let recorder = stage.record("--window Duel");
    // The server starts repeating after 660 ms.
    stage.desktop.xdotool("keydown w sleep 0.9 keyup w");
    assert_eq!(edges(&stage.finish(recorder)), taps(["w", "end"]));
}

#[test]
fn an_event_on_a_quiet_desktop_does_not_wait_for_the_next() {
    let stage = Stage::new();
    let _recorder = stage.record("--any-window --all-controls");
    // Shift does not repeat, and xdotool stays connected: either would wake the server.
    let _typist =
        stage.desktop.spawn(stage.desktop.command("xdotool").args(["keydown", "Shift_L", "sleep", "600"]));
    stage.wait_for_trace("the press", |trace| edges(trace) == "+leftShift");
}

#[test]
fn every_key_has_its_own_name_through_rdev() {
    let stage = Stage::new();
    let recorder = stage.record("--window Duel --all-controls");
    let names = tap_every_key(&stage.desktop);
    assert_eq!(edges(&stage.finish(recorder)), taps(names));
}

#[test]
fn every_key_has_its_own_name_through_the_window() {
    let stage = Stage::new();
    let window = window_that_reads_everything(&stage);
    let names = tap_every_key(&stage.desktop);
    assert_eq!(edges(&stage.finish(window)), taps(names));
}

#[test]
fn the_mouse_through_rdev_has_y_up_and_is_measured_in_the_games_window() {
    let stage = Stage::new();
    let recorder = stage.record("--window Duel --all-controls");
    let expected = work_the_mouse(&stage.desktop);
    let (places, rest): (Vec<_>, Vec<_>) =
        events(&stage.finish(recorder), 0).into_iter().partition(|event| event.0.contains("position"));
    assert_eq!(rest, expected);
    let last = |axis| places.iter().rfind(|event| event.0.ends_with(axis)).unwrap().1;
    assert_eq!([last('x'), last('y')], [207.0 - 100.0, 50.0 + 300.0 - 247.0]);
}

#[test]
fn the_mouse_through_the_window_has_the_same_names_and_directions() {
    let stage = Stage::new();
    let window = window_that_reads_everything(&stage);
    let expected = work_the_mouse(&stage.desktop);
    assert_eq!(events(&stage.finish(window), 0), expected);
}
