//! What a probe notes, and which probes a recording keeps.

use std::collections::HashSet;
use std::time::Duration;

use netinput_formats::trace::Trace;
use netinput_formats::{Tick, Value};
use netinput_recorder::{Recorder, Recording, Status, probe, probes};

/// Each tick that a recording keeps the probes of, with their values.
fn kept(recording: Recording, play: impl FnOnce(&mut Recorder<bool>)) -> Vec<(u64, Vec<Value>)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.ron.zst");
    let mut recorder = recording.create(&path).unwrap();
    play(&mut recorder);
    recorder.finish().unwrap();
    let ticks = Trace::open(&path).unwrap().body.probes.into_iter();
    ticks.map(|kept| (kept.tick.0, kept.probes.into_iter().map(|probe| probe.value).collect())).collect()
}

/// A recording whose black box holds three ticks.
fn brief() -> Recording {
    Recording::new("dice", 10).black_box(Duration::from_millis(300))
}

fn roll(recorder: &mut Recorder<bool>, value: i32) {
    probe("roll", &value);
    recorder.tick(&[true], &value);
}

#[test]
fn a_probe_notes_its_line_and_does_nothing_when_nobody_asks() {
    probes::note("unwanted", "", 0, || unreachable!());
    let (line, noted) = probes::collect(|| {
        probes::note("given", "loot.c", 7, || 1.into());
        probe("set", &HashSet::from([3, 1, 2]));
        line!() - 1
    });
    let places: Vec<_> = noted.iter().map(|probe| (&*probe.site.file, probe.site.line)).collect();
    assert_eq!(places, [("loot.c", 7), (file!(), line)]);
    assert_eq!(noted[1].value, Value::List(vec![1.into(), 2.into(), 3.into()]));
    assert!(!probes::are_wanted());
    probes::note("unwanted", "", 0, || unreachable!());
}

#[test]
fn the_black_box_keeps_the_ticks_before_a_desync_and_before_the_end() {
    let ticks = kept(brief(), |recorder| {
        (0..10).for_each(|value| roll(recorder, value));
        recorder.desync(Tick(8));
        (10..19).for_each(|value| roll(recorder, value));
        recorder.tick(&[true], &0);
    });
    let rolled = [7, 8, 9, 17, 18].map(|tick| (tick as u64, vec![Value::Int(tick)]));
    assert_eq!(ticks, [&rolled[..], &[(19, vec![])]].concat());
}

#[test]
fn only_the_last_run_of_a_tick_counts_and_nothing_from_before_its_save() {
    let ticks = kept(brief(), |recorder| {
        for value in ["guessed", "real"] {
            probe("drawing", &());
            match value {
                "guessed" => recorder.saved(),
                _ => recorder.loaded(Tick(0)),
            }
            probe("roll", value);
            recorder.advanced([(&true, Status::Confirmed)]);
            recorder.desync(Tick(0));
        }
        recorder.confirmed(Tick(0));
    });
    assert_eq!(ticks, [(0, vec!["real".into()])]);
}

#[test]
fn a_recorder_that_moves_to_another_thread_keeps_no_tick_that_it_missed() {
    let ticks = kept(brief(), |recorder| {
        std::thread::scope(|scope| {
            scope.spawn(|| (0..2).for_each(|value| roll(recorder, value))).join().unwrap()
        });
    });
    assert_eq!(ticks, [(1, vec![1.into()])]);
}

#[test]
fn a_game_that_has_no_probes_or_keeps_none_writes_none() {
    assert_eq!(kept(brief(), |recorder| recorder.tick(&[true], &0)), []);
    let unasked = |recorder: &mut Recorder<bool>| {
        assert!(!probes::are_wanted());
        roll(recorder, 1);
    };
    assert_eq!(kept(brief().without_probes(), unasked), []);
}
