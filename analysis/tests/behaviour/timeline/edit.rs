use std::sync::Arc;

use netinput_analysis::edit::{Changed, Edit, Editor, Track, parse_word};
use netinput_analysis::seek::Seeker;
use netinput_formats::input::{Kind, Word};
use netinput_formats::trace::{InputTracks, Trace};
use netinput_formats::{PlayerId, Tick};
use netinput_runner::Playback;
use netinput_runner::progress::UNWATCHED;
use proptest::prelude::*;

use super::walker::{SAVE_BYTES, Walker, held, hold, track};

const TICKS: u64 = 300;

fn jump_on_10_to_12() -> (Editor, Track) {
    let trace = Walker::new().play(40, &hold("space", 100, 125));
    let jump = track(&trace, 0, "jump");
    (Editor::new(Arc::new(trace)), jump)
}

#[test]
fn a_move_leaves_the_default_behind_even_where_it_overlaps_itself() {
    let (mut editor, jump) = jump_on_10_to_12();
    editor.apply(&Edit::Move { tracks: vec![jump], ticks: Tick(10)..Tick(13), by: 2 });
    assert_eq!(held(editor.trace(), "jump"), [12, 13, 14]);
    editor.apply(&Edit::Move { tracks: vec![jump], ticks: Tick(12)..Tick(15), by: -14 });
    assert_eq!(held(editor.trace(), "jump"), [0]);
}

#[test]
fn the_original_is_never_changed() {
    let (mut editor, jump) = jump_on_10_to_12();
    let original = editor.trace().clone();
    editor.apply(&Edit::Erase { tracks: vec![jump], ticks: Tick(11)..Tick(12) });
    assert_eq!(held(editor.trace(), "jump"), [10, 12]);
    assert_eq!(held(&original, "jump"), [10, 11, 12]);
}

#[test]
fn work_is_unsaved_until_it_is_saved_or_undone() {
    let (mut editor, jump) = jump_on_10_to_12();
    let paint = |tick| Edit::Paint { track: jump, ticks: Tick(tick)..Tick(tick + 1), word: true.into() };
    assert_eq!(editor.apply(&paint(11)), None, "it was held already");
    assert!(!editor.is_unsaved());
    editor.apply(&paint(20));
    assert!(editor.is_unsaved());
    editor.mark_saved(editor.version());
    assert!(!editor.is_unsaved());
    editor.undo();
    editor.apply(&paint(30));
    assert!(editor.is_unsaved() && editor.next_redo().is_none());
}

#[test]
fn a_note_keeps_the_recorded_checksums_and_so_a_desync() {
    let (mut editor, _) = jump_on_10_to_12();
    editor.apply(&Edit::Note { tick: Tick(5), note: "first".into() });
    editor.apply(&Edit::Note { tick: Tick(5), note: "here".into() });
    let mut rebound = Walker::new();
    rebound.jump_key = "keyboard.j";
    let saved = editor.draft().finish(Some(&rebound), UNWATCHED).unwrap();
    assert_eq!(saved.body.markers.iter().map(|marker| &*marker.note).collect::<Vec<_>>(), ["here"]);
    assert!(!rebound.verifies(&saved));
}

#[test]
fn with_no_game_an_edit_drops_the_checksums_that_it_made_void() {
    let (mut editor, jump) = jump_on_10_to_12();
    editor.apply(&Edit::Erase { tracks: vec![jump], ticks: Tick(10)..Tick(13) });
    let saved = editor.draft().finish(None, UNWATCHED).unwrap();
    assert_eq!(saved.body.checksums.last(), Some(Tick(9)));
    assert!(Walker::new().verifies(&saved));
}

#[test]
fn typed_values_follow_the_lane_s_type() {
    assert!(parse_word(&Kind::F32, " NaN ").unwrap().f32().is_nan());
    assert_eq!(parse_word(&Kind::Enum(vec![("Run".into(), 4)]), "Run").unwrap(), Word(4));
    assert_eq!(
        parse_word(&Kind::UInt(8), "256").unwrap_err().to_string(),
        "`256` is not a value of type uint8"
    );
}

#[derive(Clone, Debug)]
enum Action {
    Edit(Edit),
    Undo,
    Redo,
    Build(u64),
    Seek(u64),
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    // Lanes: move, jump, keys, keys.crouch, keys.wave. Ticks and shifts reach past both ends.
    let track = (0..2_usize, 0..5_usize)
        .prop_map(|(player, lane)| Track { slot: PlayerId::new(player).unwrap().into(), lane });
    let ticks = (0..TICKS + 10, 0..60_u64).prop_map(|(first, length)| Tick(first)..Tick(first + length));
    let tracks = prop::collection::vec(track.clone(), 1..4);
    let word = |track: Track, number: u64| Word(number % [4, 2, 4, 2, 2][track.lane]);
    let edit = prop_oneof![
        (track.clone(), ticks.clone(), 0..4_u64).prop_map(move |(track, ticks, n)| Edit::Paint {
            track,
            ticks,
            word: word(track, n)
        }),
        (track, 0..TICKS, prop::collection::vec(0..4_u64, 0..20)).prop_map(move |(track, first, numbers)| {
            Edit::Draw {
                track,
                first: Tick(first),
                words: numbers.into_iter().map(|n| word(track, n)).collect(),
            }
        }),
        (tracks.clone(), ticks.clone()).prop_map(|(tracks, ticks)| Edit::Erase { tracks, ticks }),
        (tracks, ticks, -80..80_i64).prop_map(|(tracks, ticks, by)| Edit::Move { tracks, ticks, by }),
    ];
    let action = prop_oneof![
        4 => edit.prop_map(Action::Edit),
        2 => Just(Action::Undo),
        1 => Just(Action::Redo),
        1 => (0..2 * TICKS).prop_map(Action::Build),
        4 => (0..TICKS).prop_map(Action::Seek),
    ];
    prop::collection::vec(action, 1..40)
}

/// Both players' inputs on every tick, edited the plain way.
#[derive(Clone)]
struct Table(Vec<[Vec<Word>; 2]>);

impl Table {
    fn edited(&self, trace: &Trace, edit: &Edit) -> Self {
        let mut table = self.clone();
        let mut put = |track: Track, tick: i64, word| {
            if let Some(row) = usize::try_from(tick).ok().and_then(|tick| table.0.get_mut(tick)) {
                trace.header.input.put(&mut row[track.slot.index()], track.lane(trace), word);
            }
        };
        let each = |ticks: &std::ops::Range<Tick>| ticks.start.0 as i64..ticks.end.0.min(TICKS) as i64;
        match edit {
            Edit::Paint { track, ticks, word } => each(ticks).for_each(|tick| put(*track, tick, *word)),
            Edit::Draw { track, first, words } => {
                (first.0 as i64..).zip(words).for_each(|(tick, word)| put(*track, tick, *word))
            }
            Edit::Erase { tracks, ticks } | Edit::Move { tracks, ticks, .. } => {
                tracks.iter().for_each(|track| each(ticks).for_each(|tick| put(*track, tick, Word(0))));
            }
            Edit::Note { .. } | Edit::RemoveNote { .. } => {}
            Edit::Paste { .. } | Edit::InsertTicks { .. } | Edit::DeleteTicks { .. } => {
                unreachable!("these are tried in `splicing`")
            }
        }
        if let Edit::Move { tracks, ticks, by } = edit {
            for (track, tick) in tracks.iter().flat_map(|track| each(ticks).map(move |tick| (track, tick))) {
                put(*track, tick + by, track.lane(trace).get(&self.0[tick as usize][track.slot.index()]));
            }
        }
        table
    }

    fn trace(&self, original: &Trace) -> Trace {
        let mut trace = original.clone();
        trace.body.inputs = InputTracks::default();
        for player in PlayerId::all().take(2) {
            let mut before: &[Word] = &trace.header.input.defaults();
            for (tick, row) in (0..).map(Tick).zip(&self.0) {
                let input = &row[player.index()];
                trace.body.inputs.push(tick, player.into(), std::mem::replace(&mut before, input), input);
            }
        }
        trace
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, ..crate::seeded(7) })]

    #[test]
    fn after_any_edits_undos_and_seeks_the_state_is_that_of_a_fresh_replay(actions in actions(), saves in 1..40_usize) {
        let game = Walker::new();
        let original = Arc::new(game.bots(TICKS));
        let row = |tick| [0, 1].map(|player| original.sent(PlayerId::new(player).unwrap().into(), tick));
        let mut done = vec![Table(Tick::each(original.ticks()).map(row).collect())];
        let mut undone = Vec::new();
        let mut editor = Editor::new(original.clone());
        let mut seeker = Seeker::new(Arc::new(game.clone()), original.clone(), saves * SAVE_BYTES).unwrap();
        for action in actions.iter().chain([&Action::Seek(TICKS - 1)]) {
            let changed = match action {
                Action::Edit(edit) => {
                    let table = done.last().unwrap().edited(&original, edit);
                    let changed = editor.apply(edit);
                    if changed.is_some() {
                        done.push(table);
                        undone.clear();
                    } else {
                        prop_assert_eq!(&table.0, &done.last().unwrap().0);
                    }
                    changed
                }
                Action::Undo => editor.undo().inspect(|_| undone.extend(done.pop())),
                Action::Redo => editor.redo().inspect(|_| done.extend(undone.pop())),
                &Action::Build(ticks) => seeker.build(ticks).map(|_| None).unwrap(),
                &Action::Seek(tick) => {
                    let expected = done.last().unwrap().trace(&original);
                    prop_assert_eq!(&editor.trace().body.inputs, &expected.body.inputs);
                    let mut fresh = Playback::new(Box::new(game.clone()), &expected).unwrap();
                    fresh.run_until(Tick(tick + 1)).unwrap();
                    prop_assert_eq!(seeker.moment(Tick(tick)).unwrap().after, fresh.running().game().state().unwrap());
                    None
                }
            };
            if let Some(Changed::Inputs { from, .. }) = changed {
                seeker.replace_trace(editor.trace().clone(), from);
            }
        }
        prop_assert!(game.verifies(&editor.draft().finish(Some(&game), UNWATCHED).unwrap()));
        while editor.undo().is_some() {}
        prop_assert_eq!(editor.trace(), &original);
    }
}
