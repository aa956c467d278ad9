use std::path::Path;

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable as _;
use netinput::model::Model;
use netinput_analysis::desync::verify;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick, Value};
use netinput_runner::game::compile_declared;

use crate::rig::Simulated;

const GAME: &str = "\
local singleton Settings { bool boost; }
singleton Score { int points; }
input Pad
{
    [Clamp(-1, 1)] float push;
    Sample(Settings settings) { push = settings.boost ? 5.0 : 0.5; }
}
";

fn playing(source: &str) -> Simulated {
    Simulated::start(|launch, folder| {
        std::fs::write(folder.join("pad.purr"), source).unwrap();
        launch.file = Some(folder.join("pad.purr"));
    })
}

fn next_tick(model: &Model) -> Tick {
    model.live.session().map_or(Tick(0), |session| session.next_tick())
}

fn play_a_while(window: &mut Simulated) {
    let end = next_tick(window.model()) + 5;
    window.run_until("some ticks", |model| next_tick(model) >= end);
}

/// Reads a trace that must be whole and must verify against its own copy of the game.
#[track_caller]
pub fn verified(path: &Path) -> Trace {
    let trace = Trace::open(path).unwrap();
    let verdict = verify(&trace, &*compile_declared(trace.header.game.clone()).unwrap()).unwrap();
    assert!(verdict.is_ok() && verdict.ticks == trace.body.tick_count(), "{verdict:?}");
    trace
}

#[test]
fn the_first_screen_is_a_running_match_in_which_the_game_has_the_keys() {
    let mut window = Simulated::start(|_, _| {});
    play_a_while(&mut window);
    assert!(!window.model().live.picture().is_empty());
    assert!(window.shows("move.x: sent 0.0") && window.shows("Keys go to the game"));
}

#[test]
fn the_game_sets_the_rate_and_the_number_of_seats() {
    let mut window = playing(&format!("{GAME} settings {{ tickRate = 30; maxPlayers = 2; }}"));
    play_a_while(&mut window);
    assert_eq!(window.model().live.session().unwrap().header().tick_rate.rounded(), 30);
    window.click("Add bot");
    play_a_while(&mut window);
    window.click("Add bot");
    play_a_while(&mut window);
    assert_eq!(window.model().live.players().len(), 2);
}

#[test]
fn a_menu_takes_the_keys_and_a_click_on_the_match_gives_them_back() {
    let mut window = playing(GAME);
    play_a_while(&mut window);
    window.click("File");
    assert!(window.shows("Keys go to the interface"));
    window.press(Modifiers::NONE, Key::Escape);
    window.click("Give the game the keys");
    assert!(window.shows("Keys go to the game"));
}

#[test]
fn bots_join_until_the_match_is_full_and_leave_again() {
    let mut window = playing(GAME);
    play_a_while(&mut window);
    (0..20).for_each(|_| window.press(Modifiers::NONE, Key::B));
    assert_eq!(window.model().live.players().len(), 16);
    window.click("Remove a bot");
    assert_eq!(window.model().live.players().iter().last(), PlayerId::new(14).ok());
}

#[test]
fn a_paused_match_runs_no_tick_and_asks_for_no_frame() {
    let mut window = playing(GAME);
    play_a_while(&mut window);
    window.click("Pause");
    window.harness.remove_cursor();
    window.harness.run_steps(8);
    let paused_at = next_tick(window.model());
    std::thread::sleep(std::time::Duration::from_millis(50));
    window.harness.step();
    assert_eq!(next_tick(window.model()), paused_at);
    assert_eq!(
        window.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay,
        std::time::Duration::MAX
    );
    window.click("Play");
    play_a_while(&mut window);
}

#[test]
fn a_setting_is_edited_as_the_match_runs_and_the_trace_records_it() {
    let mut window = playing(GAME);
    window.wait_to_show("push: sent 0.5");
    window.click("Record");
    play_a_while(&mut window);
    window.click("Settings");
    window.harness.get_by_role(Role::CheckBox).click();
    window.click("Pipeline");
    window.wait_to_show("push: sent 5.0, bounded to 1.0 (max 1.0)");
    window.click("Stop");

    let trace = verified(window.model().live.last_recording().unwrap());
    let [change] = trace.body.settings.as_slice() else { panic!("{:?}", trace.body.settings) };
    assert_eq!((change.path.as_str(), &change.value), ("Settings.boost", &Value::Bool(true)));
    let pushed = |tick| trace.sent(PlayerId::FIRST.into(), tick)[0].f32();
    assert_eq!([pushed(change.tick - 1), pushed(change.tick)], [0.5, 5.0]);
}

#[test]
fn a_recording_verifies_from_the_moment_that_its_file_exists() {
    let mut window = playing(GAME);
    play_a_while(&mut window);
    window.model().live.add_bot();
    window.model().record();
    let trace = verified(window.model().live.recording().unwrap());
    assert_eq!((trace.body.tick_count(), trace.players().len(), trace.complete), (1, 2, false));
}

#[test]
fn a_recording_with_no_name_is_offered_at_the_next_start_until_it_is_saved() {
    let mut first = playing(GAME);
    play_a_while(&mut first);
    first.click("Record");
    play_a_while(&mut first);
    first.model().recordings.refresh();
    assert!(first.model().recordings.unnamed().is_empty(), "one that is being written is not offered");

    let mut second = Simulated::start_in(first.finish(), None, |_, _| {});
    second.click("Review…");
    second.click("Save as…");
    second.answer_prompt("kept.ron.zst");
    second.run_until("the move", |model| model.recordings.unnamed().is_empty());
    assert!(verified(&second.path("kept.ron.zst")).complete);
}

#[test]
fn a_game_with_errors_shows_its_source_while_the_last_good_version_runs() {
    let mut window = playing(GAME);
    play_a_while(&mut window);
    window.click("Record");
    std::fs::write(window.path("pad.purr"), GAME.replace("0.5", "half")).unwrap();
    window.wait_to_show("push = settings.boost ? 5.0 : half;");
    assert!(window.shows("still running"));
    play_a_while(&mut window);
    assert!(window.model().live.recording().is_some());

    // As an editor saves: a new file is renamed over the old.
    std::fs::write(window.path("draft"), GAME.replace("0.5", "0.25")).unwrap();
    std::fs::rename(window.path("draft"), window.path("pad.purr")).unwrap();
    window.wait_to_show("push: sent 0.25");
    assert!(window.model().live.load_error().is_none() && window.model().live.recording().is_none());
    let trace = verified(window.model().live.last_recording().unwrap());
    assert!(trace.complete && trace.header.game.source[0].text == GAME);
}

#[test]
fn undoing_a_slip_keeps_the_match_even_with_other_line_endings() {
    let mut window = playing(GAME);
    play_a_while(&mut window);
    let id = window.model().live.id();
    std::fs::write(window.path("pad.purr"), "input {").unwrap();
    window.run_until("the error", |model| model.live.load_error().is_some());
    std::fs::write(window.path("pad.purr"), format!("\u{feff}{}", GAME.replace('\n', "\r\n"))).unwrap();
    window.run_until("the error to go", |model| model.live.load_error().is_none());
    assert_eq!(window.model().live.id(), id);
}

#[test]
fn a_game_that_never_compiled_starts_once_it_is_mended() {
    let mut window = playing("input Pad { flaot push; }");
    window.wait_to_show("flaot");
    std::fs::write(window.path("pad.purr"), GAME).unwrap();
    window.wait_to_show("push: sent 0.5");
}

#[test]
fn a_game_that_fails_as_it_runs_is_a_message() {
    let endless = "singleton S { int n; } system Spin(mut S s) { while (true) { s.n += 1; } }";
    let mut window = playing(&format!("{GAME}{endless}"));
    window.wait_to_show("The game has stopped.");
    assert!(!window.model().live.is_running());
}
