//! Kills, deaths, full disks, and desktops where capture cannot work.

use std::time::{Duration, Instant};

use netinput_formats::TickRate;

use super::stage::{GAME, Stage, TRACE, children, edges, is_alive, taps, verified};
use crate::rig::wait_for;

#[test]
fn fifty_kills_each_leave_a_trace_that_verifies_and_no_child() {
    const AT_ONCE: usize = 10;
    let stage = Stage::new();
    let mut rng = fastrand::Rng::with_seed(8);
    let mut typing = stage.desktop.command("xdotool");
    let _typist = stage.desktop.spawn(typing.args(["key", "--repeat", "100000", "w", "a", "s", "d"]));
    let mut with_keys = 0;
    for round in 0..50 / AT_ONCE {
        let lives: Vec<_> = (0..AT_ONCE).map(|n| (n, rng.u64(..1600) * u64::from(n > 0))).collect();
        let kill = |(number, life): (usize, u64)| {
            let path = stage.desktop.path(&format!("{round}-{number}.ron.zst"));
            let mut command = stage.recorder(&format!("--game {GAME} --window Duel -o"));
            let recorder = stage.desktop.spawn(command.arg(&path));
            wait_for("the trace", || path.exists().then_some(()));
            let [listener] = children(recorder.pid())[..] else { panic!("it has one child") };
            std::thread::sleep(Duration::from_millis(life));
            drop(recorder);
            wait_for("the child to end", || (!is_alive(listener)).then_some(()));
            let trace = verified(&path);
            assert!(!trace.complete);
            usize::from(!edges(&trace).is_empty())
        };
        with_keys += std::thread::scope(|scope| {
            let kills: Vec<_> = lives.into_iter().map(|life| scope.spawn(move || kill(life))).collect();
            kills.into_iter().map(|kill| kill.join().unwrap()).sum::<usize>()
        });
    }
    assert!(with_keys > 0, "no kill came after a key was written");
}

#[test]
fn a_listener_that_dies_is_restarted_and_the_gap_is_marked() {
    let stage = Stage::new();
    let recorder = stage.record("--window Duel");
    stage.desktop.xdotool("keydown w");
    stage.wait_for_trace("the press", |trace| edges(trace) == "+w");
    stage.desktop.tool("sh", &["-c", &format!("kill -KILL {}", children(recorder.pid())[0])]);
    stage.wait_for_trace("the release", |trace| edges(trace) == "+w -w");
    stage.desktop.xdotool("keyup w");
    wait_for("the new listener", || recorder.errors().contains("Listening again").then_some(()));
    let trace = stage.finish(recorder);
    assert_eq!(edges(&trace), taps(["w", "end"]));
    assert!(trace.body.markers[0].note.contains("Keys may be missing"));
}

#[test]
fn a_listener_that_keeps_dying_is_reported_and_the_file_is_finished() {
    let stage = Stage::new();
    let mut recorder = stage.record("--window Duel");
    wait_for("the report", || {
        for listener in children(recorder.pid()) {
            stage.desktop.try_tool("sh", &["-c", &format!("kill -KILL {listener}")]);
        }
        recorder.errors().contains("keeps dying").then_some(())
    });
    assert_eq!(recorder.wait_for_exit().code(), Some(2));
    assert!(verified(&stage.desktop.path(TRACE)).complete);
}

#[test]
fn a_file_that_cannot_grow_is_reported_and_stays_readable() {
    let stage = Stage::new();
    let limited =
        format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" record -o {TRACE} --game {GAME} --tick-rate 1000");
    let mut command = stage.desktop.command("sh");
    let mut recorder = stage.start(command.args(["-c", &limited, env!("CARGO_BIN_EXE_netinput")]));
    assert_eq!(recorder.wait_for_exit().code(), Some(2));
    assert!(recorder.errors().contains("cannot write"), "{}", recorder.errors());
    assert!(!verified(&stage.desktop.path(TRACE)).complete);
}

#[test]
fn where_capture_cannot_work_it_says_what_to_do_and_writes_nothing() {
    let stage = Stage::new();
    for (variable, value, advice) in
        [("WAYLAND_DISPLAY", "wayland-0", "Log in to an X11"), ("DISPLAY", "", "Run this on the desktop")]
    {
        for target in ["--window Duel", "--any-window"] {
            let output =
                stage.recorder(&format!("-o {TRACE} {target}")).env(variable, value).output().unwrap();
            let errors = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), Some(2), "{errors}");
            assert!(errors.contains(advice), "{errors}");
            assert!(!stage.desktop.path(TRACE).exists());
        }
    }
}

#[test]
fn it_stops_on_time_uses_the_general_controls_and_replaces_nothing_unasked() {
    let stage = Stage::new();
    let record = |words| stage.recorder(&format!("-o {TRACE} --window Chess {words}")).output().unwrap();
    let began = Instant::now();
    let first = record("--seconds 0.5");
    assert!(first.status.success() && began.elapsed() >= Duration::from_millis(500));
    assert!(String::from_utf8_lossy(&first.stderr).contains("ever had the focus"));
    assert_eq!(record("--seconds 0.1").status.code(), Some(2));
    let trace = verified(&stage.desktop.path(TRACE));
    assert_eq!((&*trace.header.game.name, trace.body.tick_count()), ("controls", 30));

    assert!(record("--seconds 0.1 --tick-rate 100 --force").status.success());
    let trace = verified(&stage.desktop.path(TRACE));
    assert_eq!((trace.header.tick_rate, trace.body.tick_count()), (TickRate::new(100).unwrap(), 10));
}

#[test]
fn a_take_outlives_its_file_and_spares_the_one_that_replaces_it() {
    let stage = Stage::new();
    let path = stage.desktop.path(TRACE);
    let mut recorder = stage.record("--window Duel");
    stage.desktop.xdotool("key w");
    std::fs::remove_file(&path).unwrap();
    stage.wait_for_trace("the file to come back", |trace| edges(trace) == "+w -w");

    std::fs::write(stage.desktop.path("notes"), "notes").unwrap();
    std::fs::rename(stage.desktop.path("notes"), &path).unwrap();
    assert_eq!(recorder.end_with("INT").code(), Some(2));
    let kept = format!("recovered-1-{TRACE}");
    assert!(recorder.errors().contains(&kept), "{}", recorder.errors());
    assert_eq!(edges(&verified(&stage.desktop.path(&kept))), "+w -w");
    assert_eq!(std::fs::read(&path).unwrap(), b"notes");
}
