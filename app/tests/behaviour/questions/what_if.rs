//! "What if?"

use netinput_analysis::desync::verify;
use netinput_analysis::edit::Track;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick};
use netinput_runner::game::load_declared;

use super::{ROOMY, launch, managed, record_hop};
use crate::rig::{Simulated, wait_for};

fn jumps(trace: &Trace) -> Vec<u64> {
    let jump = Track::named(trace, PlayerId::new(1).unwrap(), "jump").unwrap();
    Tick::each(trace.ticks()).filter(|&tick| jump.word(trace, tick).bool()).map(|tick| tick.0).collect()
}

#[test]
fn a_press_is_copied_ticks_are_inserted_and_deleted_and_the_result_is_kept_as_a_branch() {
    let desktop = &managed(ROOMY).desktop;
    let mut trace = record_hop(&desktop.path(""));
    trace.header.local_player = PlayerId::new(1).ok();
    trace.save(&desktop.path("t.ron.zst"), Default::default()).unwrap();
    let window = launch(desktop, &["t.ron.zst"], "t.ron.zst");
    let keys =
        |keys: &str| keys.split(' ').for_each(|key| drop(desktop.xdotool(&format!("key {key} sleep 0.4"))));

    // The press on ticks 11 to 19 is pasted on ticks 71 to 79, and nine blank ticks go before it.
    keys("p ctrl+c shift+Right ctrl+v");
    window.wait_for_title("t.ron.zst *");
    keys("ctrl+i Escape Home ctrl+Delete ctrl+b");
    desktop.xdotool("sleep 0.5 type twice");
    keys("Return");
    window.wait_for_title("twice.ron.zst -");

    let kept = wait_for("the branch", || Trace::open(&desktop.path("t.ron.zst.branches/twice.ron.zst")).ok());
    assert_eq!((kept.body.tick_count(), jumps(&kept)), (108, (10..=18).chain(79..=87).collect()));
    assert!(verify(&kept, &*load_declared(&desktop.path("hop.purr")).unwrap()).unwrap().is_ok());
}

#[test]
fn branches_are_switched_between_replaced_only_when_asked_and_deleted() {
    let mut window = Simulated::start(|launch, folder| {
        record_hop(folder);
        launch.file = Some(folder.join("hop.ron.zst"));
    });
    window.wait_to_show("As recorded");
    let length = |model: &netinput::model::Model| model.document.as_ref().unwrap().trace().body.tick_count();
    window.press(egui::Modifiers::COMMAND, egui::Key::I);
    window.model().keep_branch("longer");
    window.click("Branches");
    window.wait_to_show("longer");

    window.click("The original");
    window.run_until("the original", |model| length(model) == 100 && !model.has_unsaved_work());
    window.model().keep_branch("longer");
    window.click("Cancel");
    window.click("longer");
    window.run_until("the branch", |model| length(model) == 101);

    window.model().keep_branch("../elsewhere");
    window.wait_to_show("cannot be a branch's name");
    window.click("The original");
    window.click("Delete the branch longer");
    window.click("Delete");
    assert!(
        !window.path("hop.ron.zst.branches/longer.ron.zst").exists() && !window.shows("Delete the branch")
    );
}
