use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Slot};

use crate::live::verified;
use crate::rig::{Desktop, Window, wait_for};

const TRACE: &str = "play.ron.zst";
/// A place in the picture of the match, and one on its border, which is lit while the game has the keys.
const IN_MATCH: &str = "300 250";
const BORDER: (u32, u32) = (17, 250);

fn recording(desktop: &Desktop) -> Window<'_> {
    let window = desktop.launch(&["--record", TRACE, "--theme", "dark"]);
    window.wait_for_title("recording");
    wait_for_keys(&window, true);
    window
}

#[track_caller]
fn wait_for_keys(window: &Window<'_>, with_game: bool) {
    wait_for("the keys to change hands", || {
        ((window.pixel(BORDER.0, BORDER.1)[2] > 200) == with_game).then_some(())
    });
}

/// Taps that last about 2 ms and are four ticks apart.
fn tap(desktop: &Desktop, key: &str, times: usize) {
    desktop.xdotool(
        &format!("keydown --delay 0 {key} sleep 0.002 keyup --delay 0 {key} sleep 0.066 ").repeat(times),
    );
}

/// How often the match saw one of player 0's buttons go down.
fn down_edges(trace: &Trace, button: &str) -> usize {
    let field = trace.header.input.lane(button).unwrap().field;
    trace
        .body
        .inputs
        .column(Slot::from(PlayerId::FIRST), field)
        .iter()
        .filter(|change| change.word.bool())
        .count()
}

/// When each of a control's events happened, in microseconds.
fn times_of(trace: &Trace, control: &str) -> Vec<u64> {
    let events = trace.body.events[0].iter().map(|latched| latched.event);
    events.filter(|event| event.control.name() == control).map(|event| event.time.0).collect()
}

/// `up` is the letter on the key that is W on a US keyboard.
fn records_every_tap(layout: &str, up: &str) {
    let desktop = Desktop::start();
    desktop.tool("setxkbmap", &[layout]);
    let mut window = recording(&desktop);
    tap(&desktop, "space", 200);
    tap(&desktop, up, 3);
    for step in 0..5 {
        desktop.xdotool(&format!("mousemove {} 250 click 1 sleep 0.3", 200 + 60 * step));
    }
    assert!(window.end_with("TERM").success(), "{}", window.errors());

    let trace = verified(&desktop.path(TRACE));
    assert!(trace.complete);
    assert_eq!(down_edges(&trace, "dash"), 200);
    let shorter_than_a_tick =
        times_of(&trace, "keyboard.space").chunks(2).filter(|tap| tap[1] - tap[0] < 16_666).count();
    assert!(
        shorter_than_a_tick > 100,
        "a busy machine stretches some taps, but only {shorter_than_a_tick} were short"
    );
    assert_eq!(times_of(&trace, "keyboard.w").len(), 2 * 3);
    assert_eq!(times_of(&trace, "mouse.left").len(), 2 * 5);
    assert!(down_edges(&trace, "fire") > 0 && !times_of(&trace, "mouse.position.x").is_empty());
}

#[test]
fn two_hundred_taps_shorter_than_a_tick_are_two_hundred_edges_in_a_trace_that_verifies() {
    records_every_tap("us", "w");
}

#[test]
fn two_hundred_taps_are_recorded_by_position_under_a_french_layout() {
    records_every_tap("fr", "z");
}

#[test]
fn taps_made_while_the_window_is_frozen_keep_their_own_ticks() {
    let desktop = Desktop::start();
    let mut window = recording(&desktop);
    window.signal("STOP");
    tap(&desktop, "space", 10);
    window.signal("CONT");
    assert!(window.end_with("INT").success(), "{}", window.errors());
    let trace = verified(&desktop.path(TRACE));
    assert_eq!(down_edges(&trace, "dash"), 10);
    let times = times_of(&trace, "keyboard.space");
    assert!(times.chunks(2).all(|tap| tap[1] - tap[0] >= 1000), "each tap keeps its length: {times:?}");
}

#[test]
fn keys_that_the_interface_takes_are_never_stored_and_the_games_never_reach_it() {
    let desktop = Desktop::start();
    let mut window = recording(&desktop);
    // In the interface, these would add a bot and quit.
    desktop.xdotool("key b ctrl+q keydown d sleep 0.1 key Escape");
    wait_for_keys(&window, false);
    desktop.xdotool("keyup d key w a s");
    desktop.xdotool(&format!("mousemove {IN_MATCH} click 1"));
    wait_for_keys(&window, true);
    tap(&desktop, "space", 1);
    desktop.xdotool("key Escape ctrl+q");
    assert!(window.wait_for_exit().success(), "{}", window.errors());

    let trace = verified(&desktop.path(TRACE));
    let events =
        trace.body.events[0].iter().map(|latched| (latched.event.control.name(), latched.event.value));
    let buttons: Vec<_> =
        events.filter(|event| event.0.starts_with("keyboard") || event.0 == "mouse.left").collect();
    assert_eq!(
        buttons,
        [("keyboard.d", 1.0), ("keyboard.d", 0.0), ("keyboard.space", 1.0), ("keyboard.space", 0.0)]
    );
    assert!(trace.complete && trace.players().len() == 1);
}

#[test]
fn keys_pressed_before_escape_are_the_games_even_if_the_focus_is_read_late() {
    let desktop = Desktop::start();
    let mut window = recording(&desktop);
    window.signal("STOP");
    window.refocus();
    desktop.xdotool("key d keydown Escape");
    window.signal("CONT");
    wait_for_keys(&window, false);
    assert!(window.end_with("TERM").success(), "{}", window.errors());
    assert_eq!(times_of(&verified(&desktop.path(TRACE)), "keyboard.d").len(), 2);
}

#[test]
fn a_recording_that_was_killed_waits_in_the_data_folder() {
    let desktop = Desktop::start();
    let mut window = desktop.launch(&[]);
    window.wait_for_title("arena");
    desktop.xdotool("key Escape ctrl+r");
    window.wait_for_title("recording arena-1.ron.zst");
    let kept = desktop.path("data/netinput/recordings/arena-1.ron.zst");
    wait_for("a second of play", || Trace::open(&kept).ok().filter(|trace| trace.body.tick_count() >= 60));
    window.end_with("KILL");
    assert!(!verified(&kept).complete);

    let data = desktop.path("data/netinput");
    let mut next = crate::rig::Simulated::start(|launch, _| launch.data = data);
    next.wait_to_show("A recording from before was never saved.");
}

#[test]
fn a_disk_that_fills_is_reported_at_once_and_what_was_written_verifies() {
    let desktop = Desktop::start();
    let mut command = desktop.command("sh");
    // Without the signal, a write past the limit on a file's size fails as one to a full disk does.
    command.args(["-c", "trap '' XFSZ; exec \"$0\" --record play.ron.zst", env!("CARGO_BIN_EXE_netinput")]);
    let mut window = desktop.launch_command(&mut command);
    let path = desktop.path(TRACE);
    wait_for("some ticks", || Trace::open(&path).ok().filter(|trace| trace.body.tick_count() > 0));
    let limit = format!("--fsize={}", path.metadata().unwrap().len() + 20);
    desktop.tool("prlimit", &["--pid", &window.pid().to_string(), &limit]);

    wait_for("the message", || window.errors().contains("recording has stopped").then_some(()));
    window.wait_for_title("arena");
    assert_eq!(window.end_with("TERM").code(), Some(2));
    assert!(!verified(&path).complete);
}

#[test]
fn a_missing_trace_is_a_message_and_the_window_stays() {
    let desktop = Desktop::start();
    let mut window = desktop.launch(&["gone.ron.zst"]);
    wait_for("the message", || window.errors().contains("cannot open gone.ron.zst").then_some(()));
    window.answer_prompt("ctrl+o", "nor-this.ron.zst");
    wait_for("the second message", || window.errors().contains("nor-this.ron.zst").then_some(()));
    desktop.xdotool("key ctrl+q");
    assert!(window.wait_for_exit().success());
}

#[test]
fn a_renderer_that_cannot_start_is_an_error() {
    let desktop = Desktop::start();
    let mut netinput = desktop.command(env!("CARGO_BIN_EXE_netinput"));
    // Mesa then offers an OpenGL from before shaders.
    netinput.env("MESA_GL_VERSION_OVERRIDE", "1.1").env("MESA_GLES_VERSION_OVERRIDE", "1.1");
    let output = netinput.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{errors}");
    assert!(errors.contains("the window cannot be drawn"), "{errors}");
}
