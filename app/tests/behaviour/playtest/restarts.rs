//! The Playtest tab, in the real window, while the game that it records restarts.

use netinput_formats::trace::Trace;
use x11rb::protocol::xproto::{self, AtomEnum, ConnectionExt as _, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use super::stage::{Stage, children, edges, taps, verified};
use crate::rig::wait_for;

/// Places in the tab.
const FIRST_WINDOW: &str = "60 151";
const START: &str = "80 58";

fn give_to_program(stage: &Stage, window: xproto::Window, class: &str) {
    stage
        .server
        .change_property8(PropMode::REPLACE, window, AtomEnum::WM_CLASS, AtomEnum::STRING, class.as_bytes())
        .unwrap();
    stage.server.sync().unwrap();
}

#[test]
fn the_tab_follows_a_game_that_restarts_and_marks_the_gap() {
    let stage = Stage::new();
    give_to_program(&stage, stage.game, "duel");
    let mut window = stage.desktop.launch(&["--tab", "playtest", "--bots", "0"]);
    let path = stage.desktop.path("data/netinput/recordings/controls-1.ron.zst");
    wait_for("the recording", || {
        stage.desktop.xdotool(&format!(
            "mousemove {FIRST_WINDOW} click 1 sleep 0.3 mousemove {START} click 1 sleep 0.3"
        ));
        // The button stops the recording too, so it must not be clicked again while that starts.
        let began = std::time::Instant::now();
        while path.with_extension("lock").exists() && !path.exists() && began.elapsed().as_secs() < 60 {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        path.exists().then_some(())
    });
    let wait_for_trace =
        |what, has: &dyn Fn(&Trace) -> bool| wait_for(what, || Trace::open(&path).ok().filter(has));
    stage.focus(stage.game);
    stage.desktop.xdotool("key w");
    wait_for_trace("the first key", &|trace| edges(trace) == taps(["w"]));

    stage.server.destroy_window(stage.game).unwrap();
    let editor = stage.open("Space Duel 1.0", 0);
    give_to_program(&stage, editor, "editor");
    stage.focus(editor);
    wait_for_trace("the gap", &|trace| trace.body.markers.len() == 1);
    stage.write("password");

    let restarted = stage.open("Space Duel 1.1", 0);
    give_to_program(&stage, restarted, "duel");
    stage.focus(restarted);
    wait_for_trace("the end of the gap", &|trace| trace.body.markers.len() == 2);
    stage.desktop.xdotool("key a");
    wait_for_trace("the second key", &|trace| edges(trace).ends_with("-a"));

    // A listener that is started again knows which window is now the game's.
    stage.desktop.tool("sh", &["-c", &format!("kill -KILL {}", children(window.pid())[0])]);
    wait_for_trace("the new listener", &|trace| trace.body.markers.len() == 4);
    stage.desktop.xdotool("key d");
    wait_for_trace("the third key", &|trace| edges(trace).ends_with("-d"));

    assert!(window.end_with("TERM").success());
    let trace = verified(&path);
    assert_eq!(edges(&trace), taps(["w", "a", "d"]));
    assert!(
        trace.body.markers[0].note.contains("has gone") && trace.body.markers[1].note.contains("is back")
    );
}
