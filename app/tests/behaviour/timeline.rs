//! The Timeline, driven as a user drives it, on a game whose state can be worked out in the head.

use std::path::Path;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2};
use egui_kittest::kittest::{NodeT as _, Queryable as _};
use netinput::model::Document;
use netinput::workspaces::Timeline;
use netinput_analysis::desync::{Outcome, verify};
use netinput_analysis::edit::Track;
use netinput_capture::{Captured, EventSource};
use netinput_formats::devices::Control;
use netinput_formats::output::Existing;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick, Value};
use netinput_runner::game::{compile_declared, load_declared};
use netinput_runner::live::play_script;

use crate::rig::{Simulated, wait_for};

const GAME: &str = "
input Keys
{
    [Clamp(-1, 1)] float walk;
    bool jump;
    Sample() { jump = Devices.keyboard.space.pressed; }
}
component Hopper { float x; int jumps; }
event(PlayerJoined joined) Seat() { Spawn(Hopper, Owner { player = joined.player }); }
system Hop(mut Hopper hopper, Keys keys)
{
    hopper.x += keys.walk;
    if (keys.jump.down) hopper.jumps += 1;
}
";

/// A tick is 10 ms. Player 0 holds `jump` on ticks 20 to 24, and taps it twice within tick 60.
const SCRIPT: &str = r#"(tick_rate: 100, ticks: 100, players: [0], steps: [
    Device(ms: 202, player: 0, control: "keyboard.space", value: 1),
    Device(ms: 245, player: 0, control: "keyboard.space", value: 0),
    Device(ms: 601, player: 0, control: "keyboard.space", value: 1),
    Device(ms: 603, player: 0, control: "keyboard.space", value: 0),
    Device(ms: 606, player: 0, control: "keyboard.space", value: 1),
    Device(ms: 608, player: 0, control: "keyboard.space", value: 0),
    Marker(tick: 80, note: "look here"),
])"#;

const NONE: Modifiers = Modifiers::NONE;
const JUMP: &str = "jump of player 0";
const WALK: &str = "walk of player 0";

/// Writes the trace as `hop.ron.zst` in a folder.
fn write_trace(folder: &Path, change: impl FnOnce(&mut Trace)) {
    let source = folder.join("hop.purr");
    std::fs::write(&source, GAME).unwrap();
    let mut trace = play_script(&SCRIPT.parse().unwrap(), &*load_declared(&source).unwrap()).unwrap().trace;
    change(&mut trace);
    trace.save(&folder.join("hop.ron.zst"), Existing::default()).unwrap();
}

/// The ticks on which player 0 sends `jump`.
fn jumps(trace: &Trace) -> Vec<u64> {
    let jump = Track::named(trace, PlayerId::FIRST, "jump").unwrap();
    Tick::each(trace.ticks()).filter(|&tick| jump.word(trace, tick).bool()).map(|tick| tick.0).collect()
}

fn verifies(trace: &Trace) -> bool {
    let verdict = verify(trace, &*compile_declared(trace.header.game.clone()).unwrap()).unwrap();
    matches!(verdict.outcome, Outcome::Ok) && verdict.ticks == trace.body.tick_count()
}

struct Window(Simulated);

impl Window {
    fn open() -> Self {
        Self::open_changed(|_| {})
    }

    fn open_changed(change: impl FnOnce(&mut Trace)) -> Self {
        let mut window = Self(Simulated::start(|launch, folder| {
            write_trace(folder, change);
            launch.file = Some(folder.join("hop.ron.zst"));
        }));
        window.0.wait_to_show(JUMP);
        window.settle();
        window
    }

    fn settle(&mut self) {
        self.0.harness.run_steps(2);
        wait_for("the Timeline to settle", || {
            self.0.harness.step();
            self.0.app().workspace::<Timeline>().unwrap().is_settled().then_some(())
        });
        self.0.harness.run_steps(2);
    }

    fn document(&mut self) -> &Document {
        self.0.model().document.as_ref().unwrap()
    }

    fn cursor(&mut self) -> u64 {
        self.document().cursor().0
    }

    fn jumps(&mut self) -> Vec<u64> {
        jumps(self.document().trace())
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.press(modifiers, key);
        self.settle();
    }

    fn click(&mut self, label: &str) {
        self.0.click(label);
        self.settle();
    }

    /// Presses a key that asks for some text, and answers.
    fn answer(&mut self, key: Key, text: &str) {
        self.press(NONE, key);
        self.0.harness.event(Event::Text(text.into()));
        self.press(NONE, Key::Enter);
    }

    /// A place in a row, when the roll shows all 100 ticks.
    fn place(&self, row: &str, tick: f32) -> Pos2 {
        let [ruler, row] = ["Ruler", row].map(|label| self.0.harness.get_by_label(label).rect());
        pos2(ruler.left() + ruler.width() * tick / 100.0, row.center().y)
    }

    /// Presses at the first place, moves through the rest, and lets go.
    fn pointer(&mut self, places: &[Pos2]) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: NONE,
        };
        let moves = places[1..].iter().map(|&place| Event::PointerMoved(place));
        let events = [Event::PointerMoved(places[0]), button(places[0], true)].into_iter().chain(moves);
        events.chain([button(places[places.len() - 1], false)]).for_each(|event| self.0.harness.event(event));
        self.settle();
    }

    fn drag(&mut self, row: &str, ticks: &[f32]) {
        self.pointer(&ticks.iter().map(|&tick| self.place(row, tick)).collect::<Vec<_>>());
    }

    #[track_caller]
    fn expect(&self, text: &str) {
        assert!(self.0.shows(text), "nothing shows {text:?} in {:?}", self.labels());
    }

    fn labels(&self) -> Vec<String> {
        self.0
            .harness
            .query_all_by_label_contains("")
            .filter_map(|node| node.accesskit_node().label())
            .collect()
    }

    fn save_as(&mut self, name: &str) -> Trace {
        self.0.press(Modifiers::COMMAND, Key::S);
        self.0.answer_prompt(name);
        self.0
            .run_until("the save", |model| model.document.as_ref().is_some_and(|document| !document.unsaved));
        Trace::open(&self.0.path(name)).unwrap()
    }
}

#[test]
fn the_keys_step_and_jump_to_presses_findings_markers_and_times() {
    let mut window = Window::open();
    for (modifiers, key, tick) in [
        (NONE, Key::ArrowRight, 1),
        (NONE, Key::P, 20),
        (NONE, Key::ArrowLeft, 19),
        (NONE, Key::F, 60),
        (NONE, Key::M, 80),
        (NONE, Key::M, 80),
        (Modifiers::SHIFT, Key::P, 60),
        (NONE, Key::End, 99),
        (NONE, Key::Home, 0),
    ] {
        window.press(modifiers, key);
        assert_eq!(window.cursor(), tick, "after {key:?}");
    }
    for (typed, tick) in [("42", 42), ("0:00.5", 50), ("0.07s", 7), ("soon", 7), ("1:00:00", 99)] {
        window.answer(Key::G, typed);
        assert_eq!(window.cursor(), tick, "after {typed}");
    }
    window.expect("`soon` is not a tick");
}

#[test]
fn one_cursor_drives_the_state_and_the_systems() {
    let mut window = Window::open();
    window.drag("Ruler", &[5.5, 12.0, 20.5]);
    for shown in ["#1.Hopper.jumps = ∆ 1", "#1.Hopper.x = 0.0", "As recorded"] {
        window.expect(shown);
    }
    window.click("A tick forward");
    window.expect("#1.Hopper.jumps = 1");
    window.click("A tick back");
    window.click("Changed");
    assert!(!window.0.shows("#1.Hopper.x"));
    window.click("Systems");
    window.expect("System Hop");
    window.expect("#1.Hopper.jumps: 0 → 1");
}

#[test]
fn a_paused_timeline_asks_for_no_frames() {
    let mut window = Window::open();
    window.press(NONE, Key::P);
    window.0.run_until("the jobs to end", |model| model.jobs.running().is_empty());
    window.0.harness.run_steps(8);
    assert!(!window.0.harness.ctx.has_requested_repaint(), "{:?}", window.0.harness.ctx.repaint_causes());
}

#[test]
fn a_search_narrows_the_state_and_any_number_can_be_plotted() {
    let mut window = Window::open();
    window.click("Search the state");
    window.0.harness.event(Event::Text("JUMPS".into()));
    window.settle();
    assert!(window.0.shows("#1.Hopper.jumps") && !window.0.shows("#1.Hopper.x"));
    window.click("Plot #1.Hopper.jumps");
    window.expect("Plot of #1.Hopper.jumps");
    window.click("Remove the plot of #1.Hopper.jumps");
    assert!(!window.0.shows("Plot of"));
}

#[test]
fn playing_stops_at_the_end_and_a_loop_stays_in_the_selection() {
    let mut window = Window::open();
    window.0.press(NONE, Key::Space);
    window.0.run_until("the end", |model| model.document.as_ref().is_some_and(|document| !document.playing));
    assert_eq!(window.cursor(), 99);

    window.drag(WALK, &[30.5, 40.0, 70.5]);
    window.press(NONE, Key::L);
    window.0.press(NONE, Key::Space);
    let mut seen = Vec::new();
    for _ in 0..8 {
        window.0.harness.step();
        seen.push(window.cursor());
    }
    assert!(seen.iter().all(|tick| (30..=70).contains(tick)) && !seen.is_sorted(), "{seen:?}");
}

#[test]
fn a_clicked_press_tells_its_story_and_a_merged_tap_says_where_it_was_lost() {
    let mut window = Window::open();
    window.drag(JUMP, &[23.5]);
    assert_eq!(window.cursor(), 20);
    window.expect("keyboard.space went down at 0:00.202 and came up 43.0 ms later.");
    window.expect("The match saw jump.down on tick 20 and jump.up on tick 25.");
    window.expect("#1.Hopper.jumps: 0 → 1");

    // Zoomed into tick 60, the roll shows 3.2 ticks from 58.9 on, and the second tap is at 60.7.
    window.click("Raw events of player 0");
    window.drag(JUMP, &[60.5]);
    window.press(NONE, Key::Z);
    window.0.harness.run_steps(30);
    window.drag("keyboard.space of player 0", &[(60.7 - 58.9) / 3.2 * 100.0]);
    window.expect("Lost at Latch");
}

#[test]
fn painting_erasing_and_moving_change_the_match_and_can_be_undone() {
    let mut window = Window::open();
    window.press(NONE, Key::End);
    window.click("Paint");
    window.drag(JUMP, &[40.5, 41.5, 42.5]);
    window.drag(JUMP, &[5.5]);
    window.expect("#1.Hopper.jumps = 4");
    window.expect("What if: edited from tick 5");
    window.click("Erase");
    window.drag(JUMP, &[23.5, 22.0, 2.5]);
    assert_eq!(window.jumps(), [24, 40, 41, 42, 60]);

    window.click("Select");
    window.drag(JUMP, &[41.5]);
    window.drag(JUMP, &[41.5, 45.0, 51.5]);
    window.press(Modifiers::ALT, Key::ArrowLeft);
    assert_eq!(window.jumps(), [24, 49, 50, 51, 60]);
    window.press(NONE, Key::Delete);
    assert_eq!(window.jumps(), [24, 60]);

    (0..6).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!((window.jumps(), window.document().unsaved), (vec![20, 21, 22, 23, 24, 60], false));
    window.expect("As recorded");
    window.click("Redo");
    assert_eq!((window.jumps().len(), window.document().unsaved), (9, true));
}

#[test]
fn a_typed_value_goes_through_the_pipeline_and_a_drawn_one_fills_every_tick() {
    let mut window = Window::open();
    window.drag(WALK, &[10.5, 15.0, 19.5]);
    window.answer(Key::T, "fast");
    window.expect("`fast` is not a value of type float");
    window.click("Dismiss");
    window.answer(Key::T, "50");
    window.press(NONE, Key::End);
    window.expect("#1.Hopper.x = 10.0");

    window.press(Modifiers::COMMAND, Key::Z);
    window.click("Paint");
    let bottom = [70.5, 75.0, 89.5].map(|tick| window.place(WALK, tick) + egui::vec2(0.0, 9.0));
    window.pointer(&bottom);
    window.expect("#1.Hopper.x = -20.0");
}

#[test]
fn a_trimmed_edited_trace_with_a_note_is_saved_as_a_new_one_that_verifies() {
    let mut window = Window::open();
    let original = std::fs::read(window.0.path("hop.ron.zst")).unwrap();
    window.drag(JUMP, &[60.5]);
    window.press(NONE, Key::Delete);
    window.answer(Key::N, "no second jump");
    window.drag(WALK, &[22.5, 30.0, 69.5]);
    window.click("What if");
    window.click("To the selection");

    let saved = window.save_as("short.ron.zst");
    assert_eq!((saved.ticks(), jumps(&saved)), (Tick(22)..Tick(70), vec![22, 23, 24]));
    assert_eq!(
        saved.body.markers.iter().map(|marker| (marker.tick.0, &*marker.note)).collect::<Vec<_>>(),
        [(60, "no second jump")]
    );
    assert!(verifies(&saved));
    assert_eq!(std::fs::read(window.0.path("hop.ron.zst")).unwrap(), original);
}

#[test]
fn merged_taps_come_apart_when_the_raw_events_are_replayed_at_a_higher_rate() {
    let mut window = Window::open();
    window.click("What if");
    window.0.harness.get_by_role(egui::accesskit::Role::SpinButton).focus();
    window.press(Modifiers::COMMAND, Key::A);
    window.0.harness.event(Event::Text("1000".into()));
    window.press(NONE, Key::Enter);
    window.click("Replay");
    window.press(NONE, Key::End);
    assert_eq!(window.cursor(), 999);
    window.expect("#1.Hopper.jumps = 3");
}

#[test]
fn a_take_over_keeps_what_was_played_while_the_game_had_the_keys() {
    let mut window = Window::open();
    window.answer(Key::G, "89");
    window.click("What if");
    window.0.click("Take over player 0");
    window.0.click("Give the game the keys");
    let at = std::time::Instant::now();
    let control = Control::named("keyboard.space");
    window.0.model().devices.push(Captured { at, source: EventSource::Keyboard, control, value: 1.0 });
    while at.elapsed().as_millis() < 150 {
        window.0.harness.step();
    }
    window.0.harness.step();
    window.0.model().devices.give_keys_to_interface();
    window.settle();

    let saved = window.save_as("taken.ron.zst");
    assert!(saved.ticks().end > Tick(100) && jumps(&saved).last() == Some(&(saved.ticks().end.0 - 1)));
    assert!(verifies(&saved));
    window.expect("#1.Hopper.jumps = 3");
}

#[test]
fn a_trace_without_its_game_shows_its_inputs_findings_and_stored_states() {
    let mut window = Window::open_changed(|trace| {
        trace.header.game = Default::default();
        trace.body.states.push(Tick(0), Value::Map(vec![("lives".into(), 3.into())])).unwrap();
    });
    window.expect("lives = 3");
    window.drag(JUMP, &[21.5]);
    window.expect("Tick 20 sent jump = true.");
    window.click("Marks");
    window.expect("Tick 60: ");
    window.0.click("Attach the game…");
    window.0.answer_prompt("hop.purr");
    window.0.wait_to_show("#1.Hopper.jumps = ∆ 1");
}

#[test]
#[cfg(target_os = "linux")]
fn the_real_window_opens_seeks_edits_and_saves_a_trace_that_verifies() {
    let desktop = crate::rig::Desktop::start();
    write_trace(&desktop.path(""), |_| {});
    let window = desktop.launch(&["hop.ron.zst"]);
    window.wait_for_title("hop.ron.zst");
    // To the next press, which selects it, and then erase that.
    desktop.xdotool("key p key Delete");
    window.wait_for_title("hop.ron.zst *");
    window.answer_prompt("ctrl+s", "edited.ron.zst");
    window.wait_for_title("edited.ron.zst");

    let [original, edited] =
        ["hop.ron.zst", "edited.ron.zst"].map(|name| Trace::open(&desktop.path(name)).unwrap());
    assert_eq!((jumps(&original).len(), jumps(&edited)), (6, vec![60]));
    assert!(verifies(&edited), "{}", window.errors());
}
