//! Copying, pasting, inserting and deleting ticks.

use std::sync::Arc;

use netinput_analysis::edit::{Branches, Clip, Edit, Editor};
use netinput_analysis::summary::Sketch;
use netinput_formats::trace::{Focus, FocusChange, Trace};
use netinput_formats::{Micros, Tick};
use netinput_runner::progress::UNWATCHED;
use proptest::prelude::*;

use super::walker::{Walker, held, hold, track};

/// Player 0 holds `jump` on ticks 10 to 12 of 40, and tick 20 has a note.
fn editor() -> Editor {
    let steps = hold("space", 100, 125) + r#"Marker(tick: 20, note: "here"),"#;
    Editor::new(Arc::new(Walker::new().play(40, &steps)))
}

#[test]
fn a_paste_writes_over_its_ticks_and_no_others() {
    let mut editor = editor();
    let clip = Clip::of(editor.trace(), &[track(editor.trace(), 0, "jump")], &(Tick(9)..Tick(12)));
    editor.apply(&Edit::Paste { clip: clip.clone(), first: Tick(11) });
    editor.apply(&Edit::Paste { clip, first: Tick(38) });
    assert_eq!(held(editor.trace(), "jump"), [10, 12, 13, 39]);
}

#[test]
fn inserted_ticks_are_blank_and_deleted_ones_take_their_inputs_but_leave_their_notes() {
    let mut editor = editor();
    let note = |editor: &Editor| editor.trace().body.markers[0].tick.0;
    editor.apply(&Edit::InsertTicks { before: Tick(11), count: 5 });
    assert_eq!((held(editor.trace(), "jump"), note(&editor)), (vec![10, 16, 17], 25));
    editor.apply(&Edit::DeleteTicks { ticks: Tick(17)..Tick(30) });
    assert_eq!((held(editor.trace(), "jump"), note(&editor)), (vec![10, 16], 17));
    assert_eq!(editor.trace().body.tick_count(), 32);
    assert_eq!(editor.apply(&Edit::DeleteTicks { ticks: Tick(0)..Tick(99) }), None);
}

#[test]
fn changes_of_focus_move_with_the_ticks_and_outlast_deleted_ones() {
    let mut trace = Trace::clone(editor().trace());
    let rate = trace.header.tick_rate;
    let change = |tick, after, focus| FocusChange {
        tick: Tick(tick),
        time: Micros(rate.start_of(Tick(tick)).0 + after),
        focus,
    };
    trace.body.focus =
        vec![change(0, 7, Focus::Held), change(12, 7, Focus::Lost), change(30, 7, Focus::Held)];
    let mut editor = Editor::new(Arc::new(trace));
    editor.apply(&Edit::DeleteTicks { ticks: Tick(10)..Tick(20) });
    let moved = [change(0, 7, Focus::Held), change(10, 0, Focus::Lost), change(20, 7, Focus::Held)];
    assert_eq!(editor.trace().body.focus, moved);
    editor.apply(&Edit::DeleteTicks { ticks: Tick(15)..Tick(30) });
    assert_eq!(editor.trace().body.focus, moved[..2]);
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 24, ..crate::seeded(20) })]

    #[test]
    fn a_shift_moves_every_input_saves_as_a_trace_that_verifies_and_is_undone_exactly(
        at in 0..120_u64, count in 1..40_u64, inserts: bool,
    ) {
        let walker = Walker::new();
        let original = Arc::new(walker.bots(120));
        let rows = |trace: &Trace| -> Vec<Vec<_>> {
            let row = |tick| original.players().iter().map(|player| trace.sent(player.into(), tick)).collect();
            Tick::each(trace.ticks()).map(row).collect()
        };
        let mut expected = rows(&original);
        let mut editor = Editor::new(original.clone());
        if inserts {
            let blank = vec![original.header.input.defaults(); original.players().len()];
            expected.splice(at as usize..at as usize, vec![blank; count as usize]);
            editor.apply(&Edit::InsertTicks { before: Tick(at), count });
        } else {
            expected.drain(at as usize..(at + count).min(120) as usize);
            editor.apply(&Edit::DeleteTicks { ticks: Tick(at)..Tick(at + count) });
        }
        prop_assert_eq!(rows(editor.trace()), expected);
        let finished = editor.draft().finish(Some(&walker), UNWATCHED).unwrap();
        prop_assert!(walker.verifies(&Trace::from_bytes(&finished.to_bytes().unwrap()).unwrap()));
        editor.undo();
        prop_assert_eq!(editor.trace(), &original);
    }
}

#[test]
fn an_edit_copies_only_the_column_that_it_changes() {
    let mut trace = Walker::new().bots(300);
    trace.body.share();
    let before = Arc::new(trace);
    let jump = track(&before, 0, "jump");
    let mut editor = Editor::new(before.clone());
    editor.apply(&Edit::Paint { track: jump, ticks: Tick(0)..Tick(300), word: true.into() });
    let after = &editor.trace().body;
    let columns = before.body.inputs.columns();
    let copied =
        columns.filter(|&(slot, field, column)| column.as_ptr() != after.inputs.column(slot, field).as_ptr());
    assert_eq!(copied.map(|it| (it.0, it.1)).collect::<Vec<_>>(), [(jump.slot, jump.lane(&before).field)]);
    assert!(!after.events[0].is_empty() && after.events[0].as_ptr() == before.body.events[0].as_ptr());
}

#[test]
fn a_sketch_fills_in_as_far_as_the_trace_has_been_read() {
    let mut so_far = Trace::clone(editor().trace());
    let mut sketch = Sketch::default();
    for (end, share) in [(10, 0.25), (20, 0.5)] {
        so_far.body.ticks.end = Tick(end);
        sketch.extend(&so_far, share);
    }
    let jump = &sketch.lanes().find(|lane| lane.name == "player 0: jump").unwrap().slices;
    let used: Vec<_> = (0..jump.len()).filter(|&slice| jump[slice].1 == 1.0).collect();
    assert_eq!((jump.len(), jump[19].0.end, used), (20, 0.5, vec![10, 11, 12]));
}

#[test]
fn a_branch_knows_the_trace_that_it_came_from_and_has_a_plain_name() {
    let branches = Branches::of("traces/a.ron.zst".as_ref());
    let file = branches.file(" no jump ").unwrap();
    assert_eq!(file, std::path::Path::new("traces/a.ron.zst.branches/no jump.ron.zst"));
    assert_eq!(Branches::of(&file), branches);
    assert!(["", "..", "a/b", "a\\b", "a:b"].iter().all(|name| branches.file(name).is_err()));
}
