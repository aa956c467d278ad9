//! "Where did my press go?"

use netinput_formats::trace::Trace;

use super::{ROOMY, dark, launch, managed};
use crate::rig::wait_for;

const TOP_OF_THE_MATCH: &str = "600x60+30+110";

#[test]
fn a_press_that_sanitize_took_stays_on_screen_and_is_a_finding_in_its_recording() {
    let desktop = &managed(ROOMY).desktop;
    let game = "input I {
        bool jump;
        Sample() { jump = Devices.keyboard.space.pressed; }
        Sanitize() { jump = false; }
    }
    singleton S { int jumps; }
    system Jump(I input, mut S s) { if (input.jump.down) s.jumps += 1; }";
    std::fs::write(desktop.path("never.purr"), game).unwrap();
    let mut window = launch(desktop, &["--game", "never.purr", "--record", "t.ron.zst"], "recording");
    let band = dark().wash(dark().warning);
    window.wait_for_color("4x4+15+250", dark().accent, true);
    window.wait_for_color(TOP_OF_THE_MATCH, band, false);
    desktop.xdotool("sleep 0.2 key space sleep 1");
    window.wait_for_color(TOP_OF_THE_MATCH, band, true);
    assert!(window.end_with("TERM").success(), "{}", window.errors());
    drop(window);

    // F goes to the next finding, where a note is then written.
    let window = launch(desktop, &["t.ron.zst"], "t.ron.zst");
    window.wait_for_color("1000x70+210+400", dark().warning, true);
    desktop.xdotool("key f sleep 0.3");
    window.answer_prompt("n", "here");
    window.answer_prompt("ctrl+s", "noted.ron.zst");
    let noted = wait_for("the saved trace", || Trace::open(&desktop.path("noted.ron.zst")).ok());
    let pressed = noted.body.events[0].iter().find(|it| it.event.control.name() == "keyboard.space").unwrap();
    assert_eq!(noted.body.markers[0].tick, pressed.tick);
}
