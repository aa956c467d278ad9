//! The Playtest tab.

use std::time::{Duration, Instant};

use egui_kittest::kittest::Queryable as _;
use netinput_capture::{Captured, EventSource, PadId};
use netinput_formats::PlayerId;
use netinput_formats::devices::Control;

use super::stage::verified;
use crate::rig::Simulated;

const PAD: EventSource = EventSource::Pad(PadId(0));

fn playtest_tab() -> Simulated {
    let mut window = Simulated::start(|_, _| {});
    window.run_until("the game", |model| model.live.game().is_some());
    window.click("Playtest");
    window
}

/// Each event is its time in milliseconds, its control and its value.
fn send(window: &mut Simulated, source: EventSource, events: &[(u64, &str, f32)]) {
    let start = Instant::now();
    for &(ms, name, value) in events {
        let at = start + Duration::from_millis(ms);
        window.model().devices.push(Captured { at, source, control: Control::named(name), value });
    }
    window.harness.run_steps(3);
}

#[test]
fn a_device_is_paired_by_pressing_it_or_from_its_list() {
    let mut window = playtest_tab();
    let second = PlayerId::new(1).unwrap();
    let third = PlayerId::new(2).unwrap();
    window.click("Pair a device with player 1");
    window.wait_to_show("Press a button on the device for player 1");
    send(&mut window, PAD, &[(0, "gamepad.buttonSouth", 1.0), (0, "gamepad.buttonSouth", 0.0)]);
    assert_eq!(window.model().devices.pairing.player_of(PAD), Some(second));
    window.run_until("player 1 to join", |model| model.live.players().contains(second));

    window.click("Gamepad 1's player");
    window.click("Player 2");
    window.run_until("the pad to move", |model| {
        model.live.players().contains(third) && !model.live.players().contains(second)
    });
}

#[test]
fn the_checks_name_bounces_merged_taps_drift_and_unread_controls() {
    let mut window = playtest_tab();
    assert!(window.shows("Use a device to check it"));
    let w = "keyboard.w";
    let f7 = "keyboard.f7";
    // A gap of 16 ms never holds a whole tick at 60 Hz, and holds two at 125.
    send(&mut window, EventSource::Keyboard, &[(0, w, 1.0), (50, w, 0.0), (66, w, 1.0), (99, w, 0.0)]);
    send(&mut window, EventSource::Keyboard, &[(0, f7, 1.0), (1, f7, 0.0), (3, f7, 1.0), (80, f7, 0.0)]);
    send(&mut window, PAD, &[(0, "gamepad.leftStick.x", 0.125)]);
    window.wait_to_show("Taps merged at 60 Hz. 125 Hz would keep them all.");
    window.wait_to_show("Bouncing, as a worn switch does: f7.");
    window.wait_to_show("Never read by the game");
    window.wait_to_show("0.125");
    window.wait_to_show("0.18");
}

#[test]
fn recording_another_program_shows_on_every_tab_and_is_kept_until_it_is_named() {
    let mut window = playtest_tab();
    window.click("None: gamepads only");
    window.click("Start recording");
    window.click("Drop a marker");
    window.wait_to_show("Marker 1");
    window.click("Live");
    window.click("Recording gamepads");
    window.click("Stop recording");
    window.wait_to_show("not saved yet");
    let trace = verified(&window.model().recordings.unnamed()[0].path.clone());
    assert_eq!((trace.complete, trace.body.markers.len()), (true, 1));
}

#[test]
fn the_tab_has_one_record_button_and_ends_by_offering_the_report() {
    let mut window = playtest_tab();
    assert!(window.harness.query_by_label("Record").is_none());
    window.click("None: gamepads only");
    window.click("Start recording");
    window.click("Drop a marker");
    window.click("Stop recording");
    window.click("Save a report…");
    window.answer_prompt("playtest.zip");
    let report = window.path("playtest.zip");
    window.run_until("the report", |_| report.exists());
    assert_eq!(verified(&report).body.markers.len(), 1);
}
