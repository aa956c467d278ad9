//! Recording from a game's own loop.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use netinput_formats::input::Word;
use netinput_formats::trace::{Checksums, Request, Trace};
use netinput_formats::{Checksum, PlayerId, PlayerSet, Tick, Value};
use netinput_recorder::Status::{Absent, Confirmed, Guessed};
use netinput_recorder::bridge::{checksum, to_value};
use netinput_recorder::{RecordError, Recorder, Recording};
use serde::Serialize;

struct File {
    path: PathBuf,
    _folder: tempfile::TempDir,
}

impl File {
    fn start(recording: Recording) -> (Self, Recorder<u8>) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new folder/match.ron.zst");
        let recorder = recording.create(&path).unwrap();
        (Self { path, _folder: folder }, recorder)
    }

    fn read(&self) -> Trace {
        Trace::open(&self.path).unwrap()
    }

    fn finish(&self, recorder: Recorder<u8>) -> Trace {
        recorder.finish().unwrap();
        self.read()
    }

    /// The file as a kill would leave it, once the writer has come this far.
    fn once(&self, written: impl Fn(&Trace) -> bool) -> Trace {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            match self.read() {
                trace if written(&trace) => return trace,
                trace => assert!(Instant::now() < deadline, "the file stayed at {:?}", trace.ticks()),
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

fn game() -> Recording {
    Recording::new("count", 60)
}

fn player(number: usize) -> PlayerId {
    PlayerId::new(number).unwrap()
}

fn sent(trace: &Trace, number: usize) -> Vec<u64> {
    Tick::each(trace.ticks()).map(|tick| trace.sent(player(number).into(), tick)[0].0).collect()
}

fn checksums_of<T: Serialize>(states: impl IntoIterator<Item = T>) -> Checksums {
    (0..).map(Tick).zip(states.into_iter().map(|state| checksum(&state).unwrap())).collect()
}

fn stored_ticks(trace: &Trace) -> Vec<u64> {
    trace.body.states.ticks().map(|tick| tick.0).collect()
}

#[test]
fn a_plain_loop_keeps_its_set_up_inputs_and_checksums_and_no_history() {
    let (file, mut recorder) = File::start(game().setup(&("cave", 7)).local_player(1).build("v2"));
    for tick in 0..5000_u64 {
        recorder.tick(&[(tick / 7) as u8, 3], &tick);
    }
    let trace = file.finish(recorder);
    assert!(trace.complete && trace.body.history.is_empty());
    assert_eq!(trace.header.start.setup, Value::List(vec!["cave".into(), 7.into()]));
    assert_eq!((trace.header.local_player, &*trace.header.game.build), (Some(player(1)), "v2"));
    assert_eq!(sent(&trace, 0), (0..5000).map(|tick| tick / 7 % 256).collect::<Vec<_>>());
    assert_eq!(trace.body.checksums, checksums_of(0..5000_u64));
    assert_eq!(stored_ticks(&trace), [0, 3600, 4999], "one a minute, and the last");
}

#[test]
fn joins_leaves_and_commands_go_with_the_next_tick() {
    let (file, mut recorder) = File::start(game());
    recorder.left(1);
    recorder.tick(&[0, 0], &());
    recorder.joined(1);
    recorder.command(1, &("build", 4));
    recorder.tick(&[0, 0], &());
    recorder.advanced([(&0, Absent), (&0, Confirmed), (&0, Confirmed)]);
    recorder.tick(&[0], &());
    let trace = file.finish(recorder);
    let players: Vec<_> = Tick::each(trace.ticks()).map(|tick| trace.players_at(tick).0).collect();
    assert_eq!(players, [0b001, 0b011, 0b110, 0b001]);
    let [command] = &trace.body.commands[..] else { panic!("{:?}", trace.body.commands) };
    assert_eq!(
        (command.tick, command.player, &*command.value.to_string()),
        (Tick(1), player(1), "[build, 4]")
    );
}

#[test]
fn a_rollback_leaves_the_last_run_in_the_trace_and_the_guess_in_the_history() {
    let (file, mut recorder) = File::start(game());
    recorder.tick(&[1, 1], &"a");
    recorder.saved();
    recorder.command(0, &"undone");
    recorder.left(0);
    recorder.advanced([(&2, Confirmed), (&1, Guessed)]);
    recorder.state(&"wrong");
    recorder.loaded(Tick(1));
    recorder.state(&"loaded");
    recorder.tick(&[2, 5], &"b");
    recorder.advanced([(&3, Confirmed), (&5, Guessed)]);
    recorder.state(&"never confirmed");
    let trace = file.finish(recorder);
    assert_eq!((sent(&trace, 0), sent(&trace, 1)), (vec![1, 2], vec![1, 5]));
    assert_eq!(trace.body.checksums, checksums_of(["a", "b"]));
    assert_eq!((trace.body.commands.len(), trace.players_at(Tick(1))), (0, PlayerSet(0b11)));
    let assume = |number, input| Request::Assume(player(number), [Word(input)].into());
    let [known, guess] = [0b00, 0b10].map(|players| Request::Step(PlayerSet(players)));
    let first = [known.clone(), Request::Save, assume(1, 1), guess.clone(), Request::Load(1), known];
    let unconfirmed = [assume(0, 3), assume(1, 5), guess];
    assert_eq!(trace.body.history, first.into_iter().chain(unconfirmed).collect());
}

#[test]
fn a_games_own_checksums_replace_those_of_its_states() {
    let (file, mut recorder) = File::start(game());
    for tick in 0..4_u64 {
        recorder.advanced([(&0, Confirmed)]);
        if tick % 2 == 1 {
            recorder.checksum(100 + tick);
        }
        recorder.state(&tick);
    }
    recorder.confirmed(Tick(3));
    let expected = [1, 3].map(|tick| (Tick(tick), Checksum(100 + tick)));
    assert_eq!(file.finish(recorder).body.checksums, expected.into_iter().collect());
}

#[test]
fn the_black_box_writes_each_of_the_last_seconds_states_once_as_their_shape_changes() {
    #[derive(Serialize)]
    enum Thing {
        Rock { size: u8 },
        Ship { fuel: i8 },
    }
    let state = |tick: u64| {
        let thing = |n: u64| match (tick / 9 + n) % 3 {
            0 => Thing::Rock { size: tick as u8 },
            _ => Thing::Ship { fuel: tick as i8 },
        };
        ((0..tick / 20 % 4).map(thing).collect::<Vec<_>>(), "x".repeat(tick as usize % 5))
    };
    let (file, mut recorder) = File::start(game().black_box(Duration::from_secs(2)).state_every(0));
    for tick in 0..1000 {
        recorder.tick(&[0], &state(tick));
        if tick >= 799 && tick % 10 == 9 {
            recorder.desync(Tick(tick - 20));
        }
    }
    let trace = file.finish(recorder);
    assert_eq!(stored_ticks(&trace), (680..800).collect::<Vec<_>>());
    assert!(
        trace
            .body
            .states
            .iter()
            .map(Result::unwrap)
            .all(|stored| *stored.value == to_value(&state(stored.tick.0)).unwrap())
    );
    assert_eq!(trace.body.markers.iter().map(|marker| marker.tick).collect::<Vec<_>>(), [Tick(779)]);
}

#[test]
fn the_black_box_keeps_states_whose_items_never_have_one_shape_twice() {
    let item = |bits: u64| std::array::from_fn::<_, 32, _>(|bit| (bits >> bit & 1 == 1).then_some(bit as u8));
    let state = |tick: u64| {
        let items = (0..20).map(|n| (n, item((tick * 20 + n) * 0x9e37_79b9)));
        let table = ["a", "b"].into_iter().zip(items.clone()).collect::<std::collections::HashMap<_, _>>();
        (items.collect::<Vec<_>>(), table)
    };
    let (file, mut recorder) = File::start(game().black_box(Duration::from_secs(1)).state_every(0));
    // That is several times the shapes that a recorder remembers.
    (0..700).for_each(|tick| recorder.tick(&[0], &state(tick)));
    recorder.desync(Tick(690));
    let trace = file.finish(recorder);
    assert_eq!(stored_ticks(&trace), (640..700).collect::<Vec<_>>());
    for stored in trace.body.states.iter().map(Result::unwrap) {
        assert_eq!(*stored.value, to_value(&state(stored.tick.0)).unwrap());
    }
}

#[test]
fn a_state_from_a_wrong_guess_is_never_stored() {
    let (file, mut recorder) = File::start(game());
    recorder.saved();
    recorder.advanced([(&0, Guessed)]);
    recorder.state(&"guessed");
    recorder.desync(Tick(0));
    recorder.loaded(Tick(0));
    recorder.tick(&[1], &"real");
    let states = file.finish(recorder).body.states;
    assert_eq!(states.iter().map(|state| state.unwrap().value.to_string()).collect::<Vec<_>>(), ["real"]);
}

#[test]
fn a_game_that_hangs_has_all_but_an_eighth_of_a_second_on_the_disk() {
    let (file, mut recorder) = File::start(game());
    (0..100_u64).for_each(|tick| recorder.tick(&[tick as u8], &tick));
    let trace = file.once(|trace| trace.ticks().end >= Tick(100 - 60 / 8));
    assert!(!trace.complete);
    assert_eq!(trace.body.checksums, checksums_of(0..trace.ticks().end.0));
}

#[test]
fn a_game_that_saves_is_written_a_quarter_of_a_second_behind() {
    let (file, mut recorder) = File::start(game());
    for tick in 0..100_u64 {
        recorder.saved();
        recorder.tick(&[0], &tick);
    }
    let written = file.once(|trace| trace.ticks().end >= Tick(100 - 60 / 8 - 60 / 4)).ticks();
    assert!(written.end <= Tick(100 - 60 / 4));
    assert_eq!(file.finish(recorder).ticks().end, Tick(100));
}

#[test]
fn a_panic_leaves_every_tick_and_the_black_box_in_a_file_marked_as_cut_short() {
    let (file, mut recorder) = File::start(game());
    let crashed = std::thread::spawn(move || {
        (0..50_u64).for_each(|tick| recorder.tick(&[1], &tick));
        panic!("the game's own bug");
    });
    assert!(crashed.join().is_err());
    let trace = file.read();
    assert_eq!((trace.complete, trace.ticks().end, trace.body.states.len()), (false, Tick(50), 50));
}

#[test]
fn a_late_join_starts_from_its_state_and_players() {
    let (file, mut recorder) = File::start(game().late_join(Tick(900), [0], &77));
    recorder.tick(&[1, 2], &78);
    let trace = file.finish(recorder);
    assert_eq!((trace.ticks(), &trace.header.start.resume.unwrap().game), (Tick(900)..Tick(901), &77.into()));
    assert_eq!(trace.body.presence.iter().map(|change| change.player).collect::<Vec<_>>(), [player(1)]);
}

#[test]
fn an_existing_file_is_kept_unless_replacing_it_is_asked_for() {
    let (file, mut recorder) = File::start(game());
    recorder.tick(&[1], &());
    drop(recorder);
    assert!(matches!(game().create::<u8>(&file.path), Err(RecordError::Exists(_))));
    assert!(file.read().complete && file.read().ticks().end == Tick(1));
    assert_eq!(file.finish(game().replace_existing().create(&file.path).unwrap()).ticks().end, Tick(0));
}

#[test]
fn bad_settings_are_refused_before_any_file_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.ron.zst");
    let refusal = |recording: Recording| recording.create::<u8>(&path).err().unwrap().to_string();
    assert!(refusal(Recording::new("count", 0)).contains("tick rate of 0"));
    assert!(refusal(game().local_player(64)).contains("no player 64"));
    assert!(matches!(game().create::<String>(&path), Err(RecordError::Input(_))));
    assert!(!path.exists());
}

#[test]
fn a_wrong_call_is_an_error_to_read_and_keeps_the_ticks_before_it() {
    type Call = fn(&mut Recorder<u8>);
    let calls: [(Call, &str); 4] = [
        (|recorder| recorder.loaded(Tick(1)), "`saved` had not told of"),
        (|recorder| recorder.loaded(Tick(9)), "went forward"),
        (|recorder| recorder.tick(&[0; 65], &()), "no player 64"),
        (|recorder| recorder.command(70, &()), "no player 70"),
    ];
    for (call, message) in calls {
        let (file, mut recorder) = File::start(game());
        (0..3).for_each(|tick| recorder.tick(&[1], &tick));
        call(&mut recorder);
        recorder.tick(&[1], &3);
        let error = recorder.finish().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!((file.read().complete, file.read().ticks().end), (false, Tick(3)));
    }
}

#[test]
fn a_match_in_which_no_tick_was_confirmed_is_an_error() {
    let (_file, mut recorder) = File::start(game());
    recorder.advanced([(&0, Confirmed)]);
    assert!(recorder.finish().unwrap_err().to_string().contains("`confirmed` told of none"));
}

#[test]
fn a_written_tick_that_runs_again_with_other_inputs_stops_the_recording() {
    let (file, mut recorder) = File::start(game());
    recorder.saved();
    (0..40).for_each(|tick| recorder.tick(&[1], &tick));
    file.once(|trace| trace.ticks().end > Tick(0));
    recorder.loaded(Tick(0));
    recorder.tick(&[2], &0);
    assert!(recorder.finish().unwrap_err().to_string().contains("after it had been confirmed"));
}

#[test]
fn an_input_that_a_replay_will_repair_is_marked_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.ron.zst");
    let mut recorder = game().create(&path).unwrap();
    [0.5, f32::NAN, f32::INFINITY].into_iter().for_each(|aim| recorder.tick(&[aim], &()));
    recorder.finish().unwrap();
    let markers = Trace::open(&path).unwrap().body.markers;
    assert!(matches!(&markers[..], [only] if only.tick == Tick(1) && only.note.contains("not finite")));
}

#[test]
fn a_match_whose_file_is_deleted_is_still_delivered() {
    let (file, mut recorder) = File::start(Recording::new("hop", 60));
    recorder.tick(&[1], &1);
    std::fs::remove_file(&file.path).unwrap();
    recorder.tick(&[2], &3);
    assert_eq!(file.finish(recorder).ticks(), Tick(0)..Tick(2));
}

#[test]
fn a_match_of_64_players_at_a_fractional_rate_is_recorded() {
    let (file, mut recorder) = File::start(Recording::new("crowd", 59.94));
    recorder.tick(&std::array::from_fn::<u8, 64, _>(|player| player as u8 + 1), &());
    recorder.finish().unwrap();
    let trace = file.read();
    assert_eq!((trace.header.tick_rate.per_second(), trace.players()), (59.94, PlayerSet::ALL));
    assert!(
        PlayerId::all().all(|player| trace.sent(player.into(), Tick(0)) == [Word(u64::from(player) + 1)])
    );
}
