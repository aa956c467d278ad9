//! The Network workspace.

use std::path::Path;

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable as _;
use netinput::model::Tab;
use netinput::workspaces::NetworkView;
use netinput_analysis::findings::{FindingKind, findings};
use netinput_analysis::netcode::Outcome;
use netinput_formats::output::Existing;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick};
use netinput_runner::game::load_declared;
use netinput_runner::live::play_script;

use crate::rig::{Simulated, wait_for};

/// Five seconds of the arena, in which player 1 fires on ticks 11 and 12.
fn write_trace(path: &Path) -> Trace {
    let script = r#"(ticks: 300, players: [0, 1], steps: [
        Input(tick: 11, player: 1, set: {"fire": true}),
        Input(tick: 13, player: 1, set: {"fire": false}),
    ])"#;
    let game = load_declared("arena".as_ref()).unwrap();
    let trace = play_script(&script.parse().unwrap(), &*game).unwrap().trace;
    trace.save(path, Existing::Refuse).unwrap();
    trace
}

/// The trace at tick 10, over a perfect link.
fn with_trace() -> Simulated {
    let mut window = Simulated::start(|launch, folder| {
        write_trace(&folder.join("tap.ron.zst"));
        launch.file = Some(folder.join("tap.ron.zst"));
        launch.tick = Some(Tick(10));
        launch.tab = Some(Tab::Network);
    });
    window.run_until("the trace", |model| model.document.is_some());
    window.harness.get_by_role_and_label(Role::ComboBox, "Preset").click();
    window.click("Perfect");
    window.wait_to_show("Every input came in time");
    window
}

#[track_caller]
fn wait_for_outcome(window: &mut Simulated, what: &str, holds: impl Fn(&Outcome) -> bool) {
    wait_for(what, || {
        window.harness.step();
        window.app().workspace::<NetworkView>()?.outcome().filter(|outcome| holds(outcome)).map(drop)
    });
}

#[test]
fn a_tap_made_late_by_hand_is_lost_on_a_server_and_survives_rollback() {
    let mut window = with_trace();
    window.model().player = PlayerId::new(1).unwrap();
    window.harness.step();
    window.click("Late");
    window.wait_to_show("12 late inputs, 1 lost press");
    window.click("player 1's press of `fire` was lost: it lasted 2 ticks, and none came in time");
    assert_eq!(window.model().document.as_ref().unwrap().cursor(), Tick(11));

    window.click("Rollback");
    window.wait_to_show("12 late inputs, 0 lost presses, 1 rollback");
    window.click("Remove");
    window.wait_to_show("Every input came in time");
}

#[test]
fn the_result_follows_a_slider() {
    let mut window = with_trace();
    window.press(Modifiers::NONE, Key::M);
    // The middle of the slider is 150 ms, which is nine ticks.
    window.harness.get_by_role_and_label(Role::Slider, "One way").click();
    wait_for_outcome(&mut window, "late inputs", |outcome| {
        outcome.late_inputs() == 600 && outcome.confirmed.body.arrivals.iter().all(|it| it.late_by == Some(9))
    });
}

#[test]
fn a_hostile_value_is_shown_being_mended_and_the_trace_is_left_alone() {
    let mut window = with_trace();
    window.click("Hostile values");
    window.click("NaN");
    window.wait_to_show("not finite");
    wait_for_outcome(&mut window, "the repair", |outcome| {
        findings(&outcome.confirmed)
            .iter()
            .any(|it| it.kind == FindingKind::Repaired && it.ticks() == (Tick(10)..Tick(70)))
    });
    window.click("Too high");
    window.wait_to_show("max 1.0");
    assert!(!window.model().document.as_ref().unwrap().unsaved);
}

#[test]
fn the_live_match_crosses_the_link_as_it_is_played() {
    let mut window = Simulated::start(|launch, _| (launch.tab, launch.bots) = (Some(Tab::Network), 1));
    let rolls_back = |peers: usize, served: bool| {
        move |it: &Outcome| {
            let checked = !it.confirmed.body.checksums.is_empty() && it.disagreement.is_none();
            checked && it.rollbacks() > 0 && it.peers.len() == peers && it.server.is_some() == served
        }
    };
    wait_for_outcome(&mut window, "a correction", rolls_back(2, true));
    window.click("Add a bot");
    window.click("Rollback");
    wait_for_outcome(&mut window, "three peers", rolls_back(3, false));
}

#[cfg(target_os = "linux")]
#[test]
fn in_the_real_window_dragging_loss_to_the_end_loses_the_tap_and_the_result_can_be_saved() {
    let desktop = crate::rig::Desktop::start();
    let original = write_trace(&desktop.path("tap.ron.zst"));
    let window = desktop.launch(&["tap.ron.zst", "--tab", "network"]);
    window.wait_for_title("tap.ron.zst");
    let saved = |name: &str| {
        window.answer_prompt("s", name);
        let trace = wait_for("the saved trace", || Trace::open(&desktop.path(name)).ok());
        let verdict =
            netinput_analysis::desync::verify(&trace, &*load_declared("arena".as_ref()).unwrap()).unwrap();
        assert!(verdict.is_ok(), "{verdict}");
        trace
    };
    desktop.xdotool("key m");
    let rolled_back = saved("rollback.ron.zst");
    assert!(rolled_back.body.history.deepest() > 0);
    assert_eq!(rolled_back.body.checksums, original.body.checksums);

    desktop.xdotool(
        "key m mousemove 120 367 sleep 0.3 mousedown 1 sleep 0.3 mousemove 270 367 sleep 0.3 mouseup 1",
    );
    let lost = findings(&saved("served.ron.zst")).into_iter().filter(|it| it.kind == FindingKind::LostPress);
    assert_eq!(lost.map(|it| it.tick).collect::<Vec<_>>(), [Tick(11)]);
}
