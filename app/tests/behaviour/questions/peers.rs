//! "What did each peer see?"

use std::path::Path;

use egui::{Key, Modifiers};
use netinput::model::Tab;
use netinput_analysis::netcode::{Mode, Settings, Stretch, simulate};
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, PlayerSet, Tick};
use netinput_runner::game::load_declared;

use super::{ROOMY, counting_game, dark, launch, managed, record_hop};
use crate::rig::{Simulated, wait_for};

/// Writes `peer0.ron.zst` and `peer1.ron.zst`. Player 1's ticks 10 to 14 are late, so peer 0 misses
/// the press on tick 11 and runs ticks 11 to 14 again.
fn record_peers(folder: &Path) {
    let trace = record_hop(folder);
    let late = vec![Stretch { player: PlayerId::new(1).unwrap(), first: Tick(10), last: Tick(14) }];
    let settings = Settings { late, keep: PlayerSet::ALL, ..Settings::new(Mode::Rollback) };
    let outcome =
        simulate(&trace, Some(&*load_declared(&folder.join("hop.purr")).unwrap()), &settings).unwrap();
    for peer in trace.players().iter() {
        outcome
            .trace_of(peer)
            .unwrap()
            .save(&folder.join(format!("peer{peer}.ron.zst")), Default::default())
            .unwrap();
    }
}

#[test]
fn a_click_on_either_peers_rollback_shows_its_guess_and_what_it_changed() {
    let mut window = Simulated::start(|launch, folder| {
        record_peers(folder);
        launch.file = Some(folder.join("peer1.ron.zst"));
        launch.other = Some(folder.join("peer0.ron.zst"));
    });
    window.run_until("both traces", |model| model.compared.is_some());
    window.model().tab = Tab::Timeline;
    window.wait_to_show("jump of player 1 in B");
    window.click("Rollbacks in B");
    window.wait_to_show("#2.Body.height  ∆ 0 → 5");
    assert!(
        window.shows("B: 4 ticks ran again, 11 to 14") && window.shows("11–14  P1 jump  ≈ false  → true")
    );
    window.press(Modifiers::NONE, Key::R);
    window.wait_to_show("There is no rollback after the cursor.");
}

/// The counting game's log, on a machine that runs these ticks. Player 1 presses on tick 11.
fn log(local: usize, ticks: impl Iterator<Item = u64>) -> String {
    let mut log = format!("{{\"game\":\"count\",\"tick_rate\":60,\"local_player\":{local}}}\n");
    for (count, tick) in (1..).zip(ticks) {
        let is_guess = local == 0 && count == tick + 1 && (11..15).contains(&tick);
        let (guessed, held) = if is_guess { ("[1]", false) } else { ("[]", tick >= 11) };
        let inputs = format!(r#"{{"0":{{"a":false}},"1":{{"a":{held}}}}}"#);
        log +=
            &format!("{{\"tick\":{tick},\"inputs\":{inputs},\"guessed\":{guessed},\"checksum\":{count}}}\n");
    }
    log + "{\"confirm\":39}\n"
}

#[test]
fn two_traces_open_on_the_peer_at_fault_whose_rollback_is_shown_and_whose_trace_is_shrunk() {
    let desktop = &managed(ROOMY).desktop;
    std::fs::write(desktop.path("count.py"), counting_game(1)).unwrap();
    std::fs::write(desktop.path("sound.jsonl"), log(1, 0..40)).unwrap();
    std::fs::write(desktop.path("faulty.jsonl"), log(0, (0..15).chain(11..40))).unwrap();
    let arguments = ["sound.jsonl", "faulty.jsonl", "--exec", "python3 count.py"];
    let window = launch(desktop, &arguments, "faulty.jsonl - Desync");

    desktop.xdotool("key ctrl+2");
    window.wait_for_title("Timeline");
    desktop.xdotool("sleep 0.5 key r");
    // Player 1's guess is listed in their colour, in the panel beside the match.
    window.wait_for_color("380x100+480+130", dark().player(PlayerId::new(1).unwrap()), true);

    desktop.xdotool("key ctrl+4");
    window.wait_for_color("400x30+880+42", dark().accent, true);
    window.answer_prompt("s", "small.ron.zst");
    let small = wait_for("the smaller trace", || Trace::open(&desktop.path("small.ron.zst")).ok());
    assert!(small.body.tick_count() < 15 && small.body.history.deepest() > 0);
}
