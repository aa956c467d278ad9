//! "How much input delay should I ship with?"

use netinput_formats::trace::Trace;

use super::{ROOMY, dark, launch, managed, record};
use crate::rig::wait_for;

#[test]
fn the_recommended_delay_is_shown_and_can_be_simulated_and_saved() {
    let desktop = &managed(ROOMY).desktop;
    let script = "(ticks: 300, players: [0, 1], steps: [Bot(player: 0, seed: 1), Bot(player: 1, seed: 2)])";
    record("arena".as_ref(), script, &desktop.path("bots.ron.zst"));
    let window = launch(desktop, &["bots.ron.zst", "--tab", "network"], "bots.ron.zst");

    // The overseas preset takes 82 to 98 ms, which is nearly always six ticks. Three of them can be rolled back.
    desktop.xdotool("key m d");
    window.wait_for_color("900x80+300+360", dark().wash(dark().good), true);
    let selected = dark().panel.lerp_to_gamma(dark().accent, 0.3);
    window.click(180, 281);
    window.wait_for_color("20x10+220+458", selected, true);
    window.click(180, 432);
    window.wait_for_color("20x10+220+458", selected, false);
    desktop.xdotool("key shift+d");
    window.answer_prompt("s", "tuned.ron.zst");
    let tuned = wait_for("the saved trace", || Trace::open(&desktop.path("tuned.ron.zst")).ok());
    assert_eq!(tuned.body.tick_count(), 300 + 3);
}
