//! What a recording keeps when nothing is chosen, and what it says of the rest.

use netinput_analysis::device_events::write_events;
use netinput_analysis::listing::Format;
use netinput_formats::trace::Focus;

use super::stage::{Stage, TRACE, edges, events, made_trace, taps};

#[test]
fn clicks_keep_their_place_and_menu_keys_are_stored_but_text_is_not() {
    let stage = Stage::new();
    stage.desktop.xdotool("mousemove 900 600");
    let recorder = stage.start(&mut stage.recorder(&format!("-o {TRACE} --window Duel")));
    stage.desktop.xdotool("key Escape p 67 mousemove 130 70 click 1 click 8");
    stage.write("my-login");
    let trace = stage.finish(recorder);
    assert_eq!(edges(&trace), taps(["escape", "p", "f1", "end"]));
    let mouse: Vec<_> = events(&trace, 0).into_iter().filter(|event| event.0.starts_with("mouse")).collect();
    let place = [("mouse.position.x", 30.0), ("mouse.position.y", 280.0)];
    assert_eq!(mouse, [place, [("mouse.left", 1.0), ("mouse.left", 0.0)]].concat());
    let said = std::fs::read_to_string(stage.desktop.path("stderr.txt")).unwrap();
    assert!(said.contains("not kept: mouse.back, keys that type text."), "{said}");
}

#[test]
fn a_forced_release_is_told_from_the_testers_own() {
    let stage = Stage::new();
    let recorder = stage.record("--window Duel");
    let wait_for_marks = |count| stage.wait_for_trace("a mark", |trace| trace.body.focus.len() == count);
    stage.desktop.xdotool("key w keydown a");
    stage.wait_for_trace("the held key", |trace| edges(trace).ends_with("+a"));
    stage.focus(stage.other);
    wait_for_marks(2);
    stage.desktop.xdotool("keyup a key x");
    stage.focus(stage.game);
    wait_for_marks(3);
    stage.desktop.xdotool("keydown s key Pause keyup s key x key Pause");
    let trace = stage.finish(recorder);

    let marks: Vec<_> = trace.body.focus.iter().map(|change| change.focus).collect();
    assert_eq!(marks, [Focus::Held, Focus::Lost, Focus::Held, Focus::Paused, Focus::Held]);
    let mut csv = Vec::new();
    write_events(&trace, Format::Csv, &mut csv).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    let rows: Vec<_> = csv.lines().map(|row| row.splitn(3, ',').last().unwrap()).take(7).collect();
    let expected = "player,control,value,forced 0,keyboard.w,1, 0,keyboard.w,0, 0,keyboard.a,1, \
                    0,keyboard.a,0,focus-lost 0,keyboard.s,1, 0,keyboard.s,0,paused";
    assert_eq!(rows.join(" "), expected);
    let said = std::fs::read_to_string(stage.desktop.path("stderr.txt")).unwrap();
    assert!(
        !said.contains("not kept"),
        "keys in another window and in a pause are nobody's business: {said}"
    );
}

#[test]
fn a_click_in_the_middle_of_a_fast_movement_keeps_its_own_place() {
    let x = "mouse.position.x";
    let trace = made_trace(&[(0, x, 1.0), (1, x, 2.0), (1, "mouse.left", 1.0), (2, x, 3.0), (3, x, 4.0)]);
    assert_eq!(events(&trace, 0), [(x, 2.0), ("mouse.left", 1.0), (x, 4.0)]);
}
