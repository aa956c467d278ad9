//! Recording and replaying the plain Rust game, as its guide tells.

use std::panic::catch_unwind;
use std::path::Path;
use std::process::{Command, Output};

use netinput_examples::coins::Coins;
use netinput_examples::sumo::Sumo;
use netinput_formats::Tick;
use netinput_formats::output::Existing;
use netinput_formats::trace::Trace;
use netinput_replay::{RustGame, verify_traces};
use tempfile::TempDir;

pub const TRACE: &str = "traces/coins.ron.zst";

pub fn record() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new(env!("CARGO_BIN_EXE_coins")).current_dir(&folder).status().unwrap().success());
    folder
}

fn replay(folder: &TempDir, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_coins-replay")).current_dir(folder).args(arguments).output().unwrap()
}

fn json(output: &Output) -> serde_json::Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

/// Takes the order to buy boots out of the trace, and leaves its checksums.
fn lose_the_order(folder: &TempDir) {
    let path = folder.path().join(TRACE);
    let mut trace = Trace::open(&path).unwrap();
    assert_eq!(trace.body.commands.pop().map(|command| command.tick), Some(Tick(200)));
    trace.save(&path, Existing::Replace).unwrap();
}

fn failure<G: RustGame>(folder: &Path) -> String {
    *catch_unwind(|| verify_traces::<G>(folder)).unwrap_err().downcast().unwrap()
}

#[test]
fn one_line_in_main_gives_the_command_line() {
    let folder = record();
    let verified = replay(&folder, &["traces", "--headless", "--json"]);
    assert_eq!((verified.status.code(), &json(&verified)["ticks"]), (Some(0), &600.into()));
    // A step a tick for 200 ticks, and two a tick for the next ten.
    let state = json(&replay(&folder, &["state", TRACE, "--tick", "209", "--json"]));
    assert_eq!((&state["walkers[0].x"], &state["walkers[1].x"]), (&210.into(), &(-220).into()));
    lose_the_order(&folder);
    let failed = replay(&folder, &[TRACE, "--headless", "--json"]);
    assert_eq!((failed.status.code(), &json(&failed)["tick"]), (Some(1), &200.into()));
}

#[test]
fn one_line_in_a_test_verifies_a_folder_and_can_fail() {
    let folder = record();
    verify_traces::<Coins>(folder.path());
    assert!(failure::<Sumo>(folder.path()).contains("a trace of `coins`, not of `sumo`"));
    lose_the_order(&folder);
    let message = failure::<Coins>(folder.path());
    assert!(
        message.contains("coins.ron.zst: desync at tick 200") && message.contains("--headless"),
        "{message}"
    );
}

#[test]
fn a_stored_state_that_differs_fails_the_test_and_the_program_unless_it_is_ignored() {
    let folder = record();
    let path = folder.path().join(TRACE);
    let mut trace = Trace::open(&path).unwrap();
    let last = std::mem::take(&mut trace.body.states).iter().last().unwrap().unwrap();
    let camera = ("camera".into(), 1.into());
    let with_camera = netinput_formats::Value::Map([last.value.entries(), &[camera]].concat());
    trace.body.states.push(last.tick, with_camera).unwrap();
    trace.save(&path, Existing::Replace).unwrap();
    assert!(failure::<Coins>(folder.path()).contains("desync at tick 599\n  camera: removed"));
    // Each of several traces is verified by a process of its own, which must be told what to ignore.
    assert_eq!(replay(&folder, &[TRACE, TRACE, "--headless", "--ignore", "camera"]).status.code(), Some(0));
}

#[test]
fn a_folder_that_is_empty_or_missing_fails_its_test() {
    let folder = tempfile::tempdir().unwrap();
    assert!(failure::<Coins>(folder.path()).contains("no trace"));
    assert!(failure::<Coins>(&folder.path().join("misspelt")).contains("misspelt"));
}

/// The shell's limit on a file's size fails a write just as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_for_the_game_and_leaves_a_readable_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 2; exec \"$0\"", env!("CARGO_BIN_EXE_coins")]);
    let output = limited.current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("coins.ron.zst: File too large"), "{output:?}");
    assert!(!Trace::open(&folder.path().join(TRACE)).unwrap().complete);
}

#[test]
fn the_guides_code_is_the_examples() {
    let unix = |text: &str| text.replace("\r\n", "\n");
    let guide = unix(include_str!("../../../docs/rust-games.md"));
    let game = include_str!("../../src/coins/mod.rs");
    for file in [game, include_str!("../../src/coins/main.rs"), include_str!("../../src/coins/replay.rs")] {
        let in_own_crate = unix(file).replace("netinput_examples::coins", "coins");
        assert!(guide.contains(&in_own_crate), "the guide does not have this as it is:\n{in_own_crate}");
    }
}
