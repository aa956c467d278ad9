//! A playtest in the Timeline.

use egui_kittest::kittest::Queryable as _;
use netinput_capture::pictures::{Encoder, Frame};
use netinput_formats::output::Existing;
use netinput_formats::trace::pictures::{Picture, PictureWriter};
use netinput_formats::trace::{Focus, FocusChange};
use netinput_formats::{Micros, Tick};

use super::stage::{TRACE, made_trace};
use crate::rig::Simulated;

/// A click at half a second, W held from one second until the focus goes at two, and two pictures.
fn open_playtest(has_pictures: bool) -> Simulated {
    let mut trace = made_trace(&[
        (0, "mouse.position.x", 12.0),
        (0, "mouse.position.y", 34.0),
        (500, "mouse.left", 1.0),
        (600, "mouse.left", 0.0),
        (1000, "keyboard.w", 1.0),
        (2000, "keyboard.w", 0.0),
        (3000, "keyboard.escape", 1.0),
    ]);
    let change = |seconds: u64, focus| FocusChange {
        tick: Tick(60 * seconds),
        time: Micros(seconds * 1_000_000),
        focus,
    };
    trace.body.focus = vec![change(0, Focus::Held), change(2, Focus::Lost), change(3, Focus::Held)];
    trace.header.capture.pictures = Some(7);
    let mut window = Simulated::start(|launch, folder| {
        let path = launch.file.insert(folder.join(TRACE));
        trace.save(path, Existing::Refuse).unwrap();
        // Another recording's pictures are never taken for this one's.
        let mut writer =
            PictureWriter::create(path, if has_pictures { 7 } else { 8 }, Existing::Refuse).unwrap();
        let mut encoder = Encoder::default();
        for (time, shade) in [(0, 0), (1_200_000, 255)] {
            let picture = encoder.encode(&mut Frame { size: [64, 48], pixels: vec![shade; 64 * 48 * 4] });
            writer.append(&Picture { time: Micros(time), ..picture.unwrap() }).unwrap();
        }
    });
    window.wait_to_show("mouse.left down at 12, 34");
    window
}

#[test]
fn the_cursor_shows_the_picture_and_what_was_held_or_says_why_there_is_none() {
    let mut window = open_playtest(true);
    window.wait_to_show("Film strip");
    for (tick, shown) in [
        (32, "Picture 1 of the game's window. Held: mouse.left."),
        (90, "Picture 2 of the game's window. Held: w."),
        (150, "The game did not have the focus"),
    ] {
        window.model().seek(Tick(tick));
        window.wait_to_show(shown);
    }
    open_playtest(false).wait_to_show("its pictures are not beside it");
}

#[test]
fn lanes_that_never_change_are_folded_and_the_raw_events_are_not() {
    let mut window = open_playtest(false);
    window.wait_to_show("keys.wasd.y of player 0");
    assert!(window.shows("keyboard.w of player 0") && window.shows("unchanging lanes"));
    assert!(!window.shows("keys.wasd.x of player 0"));
}

#[test]
fn the_events_can_be_searched_and_a_press_is_delivered() {
    let mut window = open_playtest(false);
    assert!(window.shows("The game has no focus") && !window.shows(": mouse.position.x"));
    window.harness.get_by_label("Search the events").focus();
    window.harness.step();
    window.harness.event(egui::Event::Text("w".into()));
    window.harness.run_steps(3);
    assert!(window.shows("keyboard.w forced up: focus lost") && !window.shows("mouse.left down"));
    window.harness.get_by_label_contains("keyboard.w down").click();
    window.run_until("the cursor", |model| model.document.as_ref().unwrap().cursor() == Tick(60));
    window.model().show_panel(netinput::model::Tab::Timeline, "Press");
    window.wait_to_show("Delivered");
    assert!(window.shows("The recorder released it 1000.0 ms later") && !window.shows("Lost at"));
}

#[test]
fn an_inserted_tick_hides_the_pictures_until_it_is_undone() {
    let mut window = open_playtest(true);
    window.model().seek(Tick(90));
    window.wait_to_show("Picture 2 of");
    window.press(egui::Modifiers::COMMAND, egui::Key::I);
    window.wait_to_show("The pictures no longer fit");
    window.press(egui::Modifiers::COMMAND, egui::Key::Z);
    window.wait_to_show("Picture 2 of");
}

#[test]
fn the_play_back_button_first_says_what_it_will_press() {
    let mut window = open_playtest(false);
    window.model().seek(Tick(170));
    window.harness.run_steps(2);
    window.click("Play back…");
    assert!(window.shows("Keys: w ×1, escape ×1.") && window.shows("may drift"));
    window.harness.get_by_label_contains("From the cursor").click();
    window.wait_to_show("Keys: escape ×1.");
    window.click("Start playing back");
    assert!(window.shows("Play back into a window"), "no window has been picked, so nothing starts");
}
