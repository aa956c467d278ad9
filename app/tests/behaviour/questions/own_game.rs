//! "How do I start with my own game?"

use netinput_formats::trace::Trace;

use super::{ROOMY, dark, launch, managed};
use crate::rig::{Simulated, wait_for};

#[test]
fn the_first_screen_leads_to_a_new_controls_file_that_is_played_at_once_with_no_bots() {
    let desktop = &managed(ROOMY).desktop;
    let mut window = launch(desktop, &[], "arena");
    let undimmed = wait_for("the first frame", || Some(window.pixel(2, 2)).filter(|&pixel| pixel != [0; 3]));
    window.click(1170, 18);
    wait_for("the guide", || (window.pixel(2, 2) != undimmed).then_some(()));
    let button = "160x40+370+150";
    window.wait_for_color(button, dark().accent, true);
    window.click(450, 166);
    window.wait_for_color("40x20+200+600", dark().panel, false);
    desktop.xdotool("sleep 1 key Return");
    window.wait_for_title("my-controls");
    // The Devices panel has the whole height that it shared with the match, and the keys.
    window.wait_for_color("4x4+15+600", dark().accent, true);

    desktop.xdotool("key Escape sleep 0.3 key ctrl+r");
    window.wait_for_title("recording");
    window.wait_for_color("4x4+15+600", dark().accent, true);
    desktop.xdotool("key space sleep 0.2");
    assert!(window.end_with("TERM").success(), "{}", window.errors());
    let trace = Trace::open(&desktop.path("data/netinput/recordings/my-controls-1.ron.zst")).unwrap();
    let jump = trace.header.input.lane("jump").unwrap().field;
    assert_eq!(trace.players().len(), 1);
    assert_eq!(trace.body.inputs.column(netinput_formats::PlayerId::FIRST.into(), jump).len(), 2);
}

#[test]
fn each_engines_page_is_shown() {
    let mut window = Simulated::start(|_, _| {});
    window.click("Start with your own game…");
    let pages = [
        ("Rust", "rust-games.md"),
        ("Rust with GGRS", "ggrs.md"),
        ("Bevy", "bevy.md"),
        ("Godot", "godot.md"),
        ("C and C++", "c.md"),
        ("C#", "csharp.md"),
        ("TypeScript", "typescript.md"),
        ("Python", "python.md"),
        ("Another engine", "other-engines.md"),
        ("A game that I cannot change", "playtests.md"),
    ];
    for (engine, page) in pages {
        use egui_kittest::kittest::Queryable as _;
        window.harness.get_by_role_and_label(egui::accesskit::Role::Button, engine).click();
        window.harness.run_steps(3);
        assert!(window.shows(&format!("docs/{page}")) && !window.shows("The manual is not"), "{page}");
    }
}

#[test]
fn a_controls_file_has_no_match_panel_and_no_bots_until_a_game_is_opened() {
    let mut window = Simulated::start(|launch, _| launch.bots = 2);
    window.wait_to_show("Add bot");
    window.model().play_game("controls".into());
    window
        .run_until("the controls", |model| model.live.is_controls_only() && model.live.players().len() == 1);
    assert!(window.model().live.bots().is_empty() && !window.shows("Add bot") && !window.shows("Match"));
    window.model().play_game("arena".into());
    window.wait_to_show("Add bot");
    assert!(window.shows("Match"));
}
