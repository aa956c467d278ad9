//! Reaching the window by keyboard, with no file dialog, and on a small screen.

use egui::{Event, Key, Modifiers};

use super::{ROOMY, dark, launch, managed, record};
use crate::rig::{Simulated, wait_for};

const IDLE: &str = r#"(ticks: 100, players: [0], steps: [Input(tick: 40, player: 0, set: {"move.x": NaN})])"#;

#[test]
fn at_twice_the_scale_the_whole_window_is_on_the_screen() {
    for (screen, [width, height]) in [("2560x1440", [2560, 1440]), ("1920x1080", [1920, 1080])] {
        let desktop = &managed(screen).desktop;
        let mut netinput = desktop.command(env!("CARGO_BIN_EXE_netinput"));
        let window =
            desktop.launch_command(netinput.args(["--tab", "timeline"]).env("WINIT_X11_SCALE_FACTOR", "2"));
        wait_for("the window to fit", || {
            let [left, top, across, down] = window.geometry();
            (left >= 0 && top > 0 && left + across <= width && top + down <= height).then_some(())
        });
    }
}

#[test]
fn tab_completes_a_path_and_a_game_that_is_opened_has_the_keys() {
    let desktop = &managed(ROOMY).desktop;
    std::fs::create_dir(desktop.path("my games")).unwrap();
    std::fs::write(desktop.path("my games/ゲーム.purr"), "input I { bool a; } singleton S { int n; }")
        .unwrap();
    let window = launch(desktop, &["--tab", "timeline"], "netinput");
    desktop.xdotool(
        "sleep 1 key ctrl+o sleep 1 key M Y sleep 0.5 key Tab sleep 0.5 key Tab sleep 0.5 key Return",
    );
    window.wait_for_title("ゲーム");
    window.wait_for_color("4x4+15+250", dark().accent, true);
}

fn with_trace() -> Simulated {
    let mut window = Simulated::start(|launch, folder| {
        record("arena".as_ref(), IDLE, &folder.join("peer0.ron.zst"));
        launch.file = Some(folder.join("peer0.ron.zst"));
    });
    window.wait_to_show("As recorded");
    window.run_until("the findings", |model| model.jobs.running().is_empty());
    window
}

#[test]
fn alt_f_opens_the_file_menu_and_goes_to_no_finding() {
    let mut window = with_trace();
    window.press(Modifiers::ALT, Key::F);
    assert!(window.shows("Play a bundled game"));
    assert_eq!(window.model().document.as_ref().unwrap().cursor().0, 0);
}

#[test]
fn every_stop_of_the_tab_key_is_ringed() {
    let mut window = with_trace();
    let mut stops = Vec::new();
    loop {
        window.press(Modifiers::NONE, Key::Tab);
        let Some(id) = window.harness.ctx.memory(|memory| memory.focused()).filter(|id| !stops.contains(id))
        else {
            break;
        };
        stops.push(id);
        let widget = window.harness.ctx.read_response(id).unwrap().rect;
        let is_ring = |shape: &egui::Shape| matches!(shape, egui::Shape::Rect(it) if it.stroke.width == 2.0 && widget.contains_rect(it.rect));
        assert!(
            window.harness.output().shapes.iter().any(|it| is_ring(&it.shape)),
            "stop {} at {widget}",
            stops.len()
        );
    }
    assert!(stops.len() > 30, "{}", stops.len());
}

#[test]
fn a_folder_is_listed_to_click_through() {
    let mut window = with_trace();
    let before = window.model().document.as_ref().unwrap().id();
    std::fs::create_dir(window.path("more")).unwrap();
    std::fs::copy(window.path("peer0.ron.zst"), window.path("more/peer1.ron.zst")).unwrap();
    std::fs::write(window.path("more/notes.txt"), "").unwrap();
    window.press(Modifiers::COMMAND, Key::O);
    window.harness.event(Event::Text(window.path("").display().to_string()));
    window.click("more/");
    assert!(!window.shows("notes.txt"));
    window.click("peer1.ron.zst");
    window.run_until("the other trace", |model| model.document.as_ref().unwrap().id() != before);
}

#[test]
fn a_message_keeps_the_spelling_of_a_file_that_it_begins_with() {
    let mut window = with_trace();
    let messages = &mut window.model().messages;
    messages.warn("peer0.ron.zst desyncs");
    messages.error(anyhow::anyhow!("peer0.ron.zst is damaged"));
    messages.error(anyhow::anyhow!("cannot open it"));
    let shown: Vec<_> = messages.shown().map(|message| message.text.as_str()).collect();
    assert!(
        shown.ends_with(&["peer0.ron.zst desyncs", "peer0.ron.zst is damaged", "Cannot open it"]),
        "{shown:?}"
    );
}
