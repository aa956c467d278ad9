//! Nothing that the user has made is lost: to a held key, a slip of the name, a quit or a kill.

use std::fs;
use std::path::Path;
use std::sync::mpsc;

use egui::{Event, Key, Modifiers};
use netinput::model::Document;
use netinput_analysis::edit::{Edit, Editor, Track};
use netinput_formats::output::Existing;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick};
use netinput_runner::game::load_declared;
use netinput_runner::live::play_script;
use tempfile::TempDir;

use crate::rig::{Simulated, wait_for};
use crate::shell::{add_note, with_trace_open, write_trace};

fn hold(window: &mut Simulated, key: Key) {
    for _ in 0..10 {
        let modifiers = Modifiers::NONE;
        window.harness.event(Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers });
        window.harness.run_steps(2);
    }
}

/// Starts a second window on a copy of the data folder, which is what a kill would leave.
fn start_after_kill(window: &Simulated) -> Simulated {
    let folder = TempDir::new().unwrap();
    let recordings = folder.path().join("data/recordings");
    fs::create_dir_all(&recordings).unwrap();
    for file in window.path("data/recordings").read_dir().unwrap().flatten() {
        let _ = fs::copy(file.path(), recordings.join(file.file_name()));
    }
    Simulated::start_in(folder, None, |_, _| {})
}

fn wait_for_backup(window: &mut Simulated, name: &str) {
    wait_for("the backup", || {
        window.harness.step();
        window.path("data/recordings").join(name).exists().then_some(())
    });
}

#[test]
fn a_held_enter_never_confirms_replacing_a_file() {
    let mut window = with_trace_open();
    add_note(&mut window);
    fs::write(window.path("hop-edited.ron.zst"), "precious").unwrap();
    window.press(Modifiers::COMMAND, Key::S);
    window.wait_to_show("Browse…");
    hold(&mut window, Key::Enter);
    assert!(window.shows("already exists"));
    // Nor does it once the button has the focus.
    egui_kittest::kittest::Queryable::get_by_label(&window.harness, "Replace").focus();
    hold(&mut window, Key::Enter);
    assert!(window.shows("already exists"));
    assert_eq!(fs::read(window.finish().path().join("hop-edited.ron.zst")).unwrap(), b"precious");
}

#[test]
fn no_source_file_or_open_file_is_ever_offered_for_replacing() {
    let mut window = with_trace_open();
    write_trace(&window.path("peer.ron.zst"));
    let peer = Trace::open(&window.path("peer.ron.zst")).unwrap();
    window.model().compared =
        Some(Document::new(window.path("peer.ron.zst"), peer.into(), Err(String::new())));
    for name in ["game.purr", "GAME.TIDE", "netinput.ron", "game.py", "level.ron"] {
        fs::write(window.path(name), "(source: 1)").unwrap();
    }
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut refused =
        vec!["game.purr", "GAME.TIDE", "new.purr", "netinput.ron", "game.py", "level.ron", "peer.ron.zst"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(window.path("game.purr"), window.path("link.ron.zst")).unwrap();
        refused.push("link.ron.zst");
    }
    for shortcut in [Key::S, Key::E] {
        for name in &refused {
            window.press(Modifiers::COMMAND, shortcut);
            window.answer_prompt(name);
            assert!(window.shows("Choose another name") && !window.shows("Replace it?"), "{name}");
            window.click("Cancel");
        }
    }
}

/// Starts a write that ends as the test says, and asks to quit.
fn quit_while_writing(window: &mut Simulated) -> mpsc::Sender<anyhow::Result<()>> {
    let (end, ended) = mpsc::channel();
    window.model().write("Saving", move |_| ended.recv()?, |_, ()| {});
    window.press(Modifiers::COMMAND, Key::Q);
    assert!(window.shows("will close once") && window.model().document.is_some());
    end
}

#[test]
fn quitting_waits_for_a_save_and_is_called_off_if_it_fails() {
    let mut window = with_trace_open();
    quit_while_writing(&mut window).send(Err(anyhow::anyhow!("the disk is full"))).unwrap();
    window.wait_to_show("The disk is full");
    assert!(window.model().document.is_some());

    quit_while_writing(&mut window).send(Ok(())).unwrap();
    window.run_until("the quit", |model| model.document.is_none());
}

fn arena_trace(path: &Path, ticks: u64) {
    let game = load_declared(Path::new("arena")).unwrap();
    let script = format!("(ticks: {ticks}, players: [0], steps: [])").parse().unwrap();
    play_script(&script, &*game).unwrap().trace.save(path, Existing::Refuse).unwrap();
}

/// Opens a trace of the bundled game, and changes an input on its tenth tick.
fn with_edited_input(ticks: u64) -> Simulated {
    let mut window = Simulated::start(|launch, folder| {
        arena_trace(&folder.join("arena.ron.zst"), ticks);
        launch.file = Some(folder.join("arena.ron.zst"));
    });
    window.run_until("the trace", |model| model.document.is_some());
    let document = window.model().document.as_mut().unwrap();
    let mut editor = Editor::new(document.trace().clone());
    let track = Track { slot: PlayerId::FIRST.into(), lane: 0 };
    editor.apply(&Edit::Paint { track, ticks: Tick(10)..Tick(20), word: 1.0_f32.into() }).unwrap();
    document.show_draft(editor.draft().clone(), true);
    window
}

#[test]
fn a_signal_during_a_long_save_waits_for_the_file() {
    let mut window = with_edited_input(20_000);
    window.model().save_document();
    window.answer_prompt("saved");
    let folder = window.finish();
    assert_eq!(Trace::open(&folder.path().join("saved.ron.zst")).unwrap().body.tick_count(), 20_000);
    assert_eq!(folder.path().join("data/recordings").read_dir().unwrap().count(), 0);
}

#[test]
fn edits_come_back_after_a_kill_and_save_with_their_checksums() {
    let mut window = with_edited_input(60);
    let edited = window.model().document.as_ref().unwrap().trace().clone();
    window.model().document.as_mut().unwrap().seek(Tick(15));
    wait_for_backup(&mut window, "arena-edited-1.ron.zst");

    let mut next = start_after_kill(&window);
    next.wait_to_show("your edits to arena.ron.zst");
    next.click("Restore");
    next.run_until("the edits", |model| model.has_unsaved_work());
    let document = next.model().document.as_ref().unwrap();
    assert_eq!((document.trace(), document.cursor()), (&edited, Tick(15)));
    assert_eq!(document.original, window.path("arena.ron.zst"));

    next.press(Modifiers::COMMAND, Key::S);
    next.answer_prompt("restored");
    next.run_until("the save", |model| !model.has_unsaved_work());
    let saved = Trace::open(&next.path("restored.ron.zst")).unwrap();
    assert_ne!(saved.body.checksums, edited.body.checksums, "the edited ticks were run again");
    assert_eq!(saved.body.inputs, edited.body.inputs);
    assert_eq!(next.finish().path().join("data/recordings").read_dir().unwrap().count(), 0);
}

#[test]
fn edits_that_were_discarded_do_not_come_back() {
    let mut window = with_trace_open();
    add_note(&mut window);
    wait_for_backup(&mut window, "hop-edited-1.ron.zst");
    window.press(Modifiers::COMMAND, Key::W);
    window.click("Discard changes");
    assert_eq!(window.finish().path().join("data/recordings").read_dir().unwrap().count(), 0);
}
