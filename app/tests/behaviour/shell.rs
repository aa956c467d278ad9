use std::path::Path;
use std::sync::Arc;

use egui::{Key, Modifiers};
use netinput::model::Tab;
use netinput_formats::input::{Field, Kind, Schema};
use netinput_formats::output::Existing;
use netinput_formats::trace::{Header, Marker, Trace};
use netinput_formats::{PlayerId, Tick, TickRate};
use netinput_runner::game::load_declared;
use netinput_runner::live::play_script;
use netinput_runner::progress::{Progress, Watch as _};

use crate::rig::{Simulated, wait_for};

/// Three ticks in which player 0 holds `jump` on the second.
pub fn write_trace(path: &Path) {
    let input = Schema::new(vec![Field::new("jump", Kind::Bool)]).unwrap();
    let mut trace = Trace::new(Header::new("hop", TickRate::default(), input));
    let player = PlayerId::FIRST;
    let up = [false.into()];
    let down = [true.into()];
    trace.body.presence.push(netinput_formats::input::Presence { tick: Tick(0), player, joined: true });
    trace.body.inputs.push(Tick(1), player.into(), &up, &down);
    trace.body.inputs.push(Tick(2), player.into(), &down, &up);
    trace.body.ticks.end = Tick(3);
    trace.save(path, Existing::Refuse).unwrap();
}

pub fn with_trace_open() -> Simulated {
    let mut window = Simulated::start(|launch, folder| {
        write_trace(&folder.join("hop.ron.zst"));
        launch.file = Some(folder.join("hop.ron.zst"));
        launch.tick = Some(Tick(2));
    });
    window.run_until("the trace", |model| model.document.is_some());
    window
}

pub fn add_note(window: &mut Simulated) {
    let document = window.model().document.as_mut().unwrap();
    let mut edited = Trace::clone(document.trace());
    edited.body.markers.push(Marker { tick: Tick(1), note: "here".into() });
    document.edit(Arc::new(edited));
}

#[test]
fn a_trace_opens_at_the_tick_asked_for() {
    assert_eq!(with_trace_open().model().document.as_ref().unwrap().cursor(), Tick(2));
}

#[test]
fn a_bad_file_is_a_message_that_names_the_cause_and_the_open_trace_stays() {
    let mut window = with_trace_open();
    let mut damaged = std::fs::read(window.path("hop.ron.zst")).unwrap();
    damaged[40] ^= 0x10;
    let files: [(&str, &[u8], &str); 3] = [
        ("empty.ron.zst", b"", "the file is empty"),
        ("foreign.ron.zst", b"\x89PNG\r\n\x1a\n", "not a netinput trace"),
        ("flipped.ron.zst", &damaged, "damaged"),
    ];
    for (name, bytes, cause) in files {
        std::fs::write(window.path(name), bytes).unwrap();
        window.press(Modifiers::COMMAND, Key::O);
        window.answer_prompt(name);
        window.wait_to_show(cause);
    }
    assert_eq!(window.model().document.as_ref().unwrap().name(), "hop.ron.zst");
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let mut window = with_trace_open();
    add_note(&mut window);
    window.press(Modifiers::COMMAND, Key::W);
    window.click("Cancel");
    assert!(window.model().has_unsaved_work());

    window.press(Modifiers::COMMAND, Key::W);
    window.click("Save as…");
    window.answer_prompt("noted");
    window.run_until("the trace to close", |model| model.document.is_none());
    assert_eq!(Trace::open(&window.path("noted.ron.zst")).unwrap().body.markers.len(), 1);
}

#[test]
fn saving_never_replaces_the_original_and_asks_before_replacing_another_file() {
    let mut window = with_trace_open();
    add_note(&mut window);
    std::fs::write(window.path("other.ron.zst"), "precious").unwrap();
    window.press(Modifiers::COMMAND, Key::S);
    window.answer_prompt("hop.ron.zst");
    window.wait_to_show("never changed");
    window.answer_prompt("other.ron.zst");
    window.wait_to_show("already exists");
    assert_eq!(std::fs::read_to_string(window.path("other.ron.zst")).unwrap(), "precious");

    window.click("Replace");
    window.run_until("the save", |model| !model.has_unsaved_work());
    assert_eq!(Trace::open(&window.path("other.ron.zst")).unwrap().body.markers.len(), 1);
    assert!(Trace::open(&window.path("hop.ron.zst")).unwrap().body.markers.is_empty());
}

#[test]
fn edits_outlive_a_signal_as_an_unsaved_recording() {
    let mut window = with_trace_open();
    add_note(&mut window);
    let mut next = Simulated::start_in(window.finish(), None, |_, _| {});
    let kept = &next.model().recordings.unnamed()[0];
    assert_eq!(Trace::open(&kept.path).unwrap().body.markers.len(), 1);
}

#[test]
fn inputs_export_as_csv() {
    let mut window = with_trace_open();
    window.press(Modifiers::COMMAND, Key::E);
    window.answer_prompt("hop");
    window.wait_to_show("Exported");
    let table = std::fs::read_to_string(window.path("hop.csv")).unwrap();
    let held: Vec<_> = table.lines().skip(1).map(|row| row.starts_with("1,0,true")).collect();
    assert_eq!(held, [false, true, false], "{table}");
}

#[test]
fn edits_made_while_another_trace_loads_are_asked_about() {
    let mut window = with_trace_open();
    let other = window.path("other.ron.zst");
    write_trace(&other);
    window.model().open(other, None);
    add_note(&mut window);
    window.wait_to_show("Save your changes?");
    window.click("Discard changes");
    assert_eq!(window.model().document.as_ref().unwrap().name(), "other.ron.zst");
}

#[test]
fn a_slow_job_shows_in_the_status_bar_and_cancelling_it_is_no_error() {
    let mut window = with_trace_open();
    // Any other job would have a Cancel button too.
    window.run_until("the other jobs", |model| model.jobs.running().is_empty());
    let mut job = window.model().jobs.spawn("Counting sheep", |progress| -> anyhow::Result<()> {
        loop {
            progress.report(Progress { stage: "counting", done: 1, total: 2 })?;
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    });
    window.wait_to_show("Counting sheep");
    window.click("Cancel");
    let result = crate::rig::wait_for("the job to stop", || job.poll());
    assert!(result.is_err());
    window.model().messages.or_report(result);
    assert_eq!(window.model().messages.shown().count(), 0);
}

#[test]
fn a_long_trace_shows_its_match_before_it_is_open() {
    let mut window = Simulated::start(|_, _| {});
    let game = load_declared(Path::new("arena")).unwrap();
    let path = window.path("long.ron.zst");
    let mut trace =
        play_script(&"(ticks: 60, players: [0], steps: [])".parse().unwrap(), &*game).unwrap().trace;
    trace.body.ticks.end = Tick(60 * 60 * 60);
    trace.save(&path, Existing::Refuse).unwrap();

    // No frame is drawn, so the trace cannot be taken in however quickly it is read.
    window.model().open(path, Some(Tick(30)));
    let tick = wait_for("the preview", || Some(window.model().preview()?.tick));
    assert_eq!(tick, Tick(30));
    window.run_until("the trace", |model| model.document.is_some() && model.preview().is_none());
}

#[test]
fn going_to_another_tab_while_a_trace_loads_is_not_undone() {
    let mut window = Simulated::start(|launch, folder| {
        write_trace(&folder.join("hop.ron.zst"));
        launch.file = Some(folder.join("hop.ron.zst"));
        launch.tab = Some(Tab::Live);
    });
    window.run_until("the trace", |model| model.document.is_some());
    assert_eq!(window.model().tab, Tab::Live);
}
