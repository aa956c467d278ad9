//! Traces of each kind in format 1, which must open whole and verify for ever. A release build
//! wrote them. They are never made again: if one fails, the change that broke it is the fault.

use std::path::{Path, PathBuf};

use netinput_analysis::desync::verify;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick, Value};
use netinput_runner::game::{compile_declared, load_declared};

use crate::project::{Project, Ran};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1").join(name)
}

fn open(name: &str) -> Trace {
    Trace::open(&path(name)).unwrap()
}

#[test]
fn each_trace_of_a_declared_game_reproduces_all_its_checksums() {
    let traces = [
        ("declared.ron.zst", 600),
        ("simulated.ron.zst", 600),
        ("trimmed.ron.zst", 250),
        ("cut-short.ron.zst", 3840),
        ("text.ron", 100),
    ];
    for (name, ticks) in traces {
        let trace = open(name);
        let verdict = verify(&trace, &*compile_declared(trace.header.game.clone()).unwrap()).unwrap();
        assert!(verdict.is_ok(), "{name}: {verdict}");
        assert_eq!((verdict.ticks, verdict.complete), (ticks, name != "cut-short.ron.zst"), "{name}");
    }
}

#[test]
fn what_no_checksum_covers_is_still_there() {
    let declared = open("declared.ron.zst");
    let third = PlayerId::new(2).unwrap();
    let sent = |tick| declared.header.input.to_value(&declared.sent(third.into(), Tick(tick)));
    assert_eq!(sent(5).get("move.x"), Some(&Value::F32(f32::NAN)));
    assert_eq!(sent(9).get("move.x"), Some(&Value::F32(f32::INFINITY)));
    assert_eq!(sent(9).get("move.y"), Some(&Value::F32(-0.0)));
    assert_eq!(declared.body.markers[0].note, "Player 1 leaves — é");
    assert!(!declared.body.events[0].is_empty() && !declared.body.sampled.is_empty());

    let simulated = open("simulated.ron.zst").body;
    assert!(simulated.history.deepest() > 0 && !simulated.arrivals.is_empty());
    assert!(open("ggrs.ron.zst").body.history.deepest() > 0);
    assert_eq!(open("rust.ron.zst").body.commands[0].tick, Tick(200));
    assert!(!open("imported.ron.zst").body.states.is_empty());
}

#[test]
fn an_imported_log_verifies_against_its_game() {
    let project = Project::new();
    let mut command = project.command("--headless --json --exec 'python3 -B duel.py'");
    command.arg(path("imported.ron.zst")).current_dir(path("../../../examples/python"));
    assert_eq!(Ran::of(&mut command).exits(0).json()[0]["ticks"], 600);
}

/// It logged inputs of `0`, `0.5` and NaN, which format 1 gives back as floats and repaired.
const BOARD: &str = r#"
import math, netinput

class Board:
    def __init__(self, setup):
        self.board = (1 << 80) + 1
        self.given = []
    def step(self, turn):
        self.board += 1
        self.given.append(repr(turn.inputs[0]["x"]))
    def state(self):
        return {"board": self.board, "given": self.given, "best": math.inf}

netinput.serve(Board, "board")
"#;

#[test]
fn an_imported_log_keeps_its_repaired_inputs_and_its_rounded_integers() {
    let project = Project::new();
    project.write("board.py", BOARD);
    project.write("netinput.py", std::fs::read(path("../../../examples/python/netinput.py")).unwrap());
    let mut command = project.command("--headless --json --exec 'python3 board.py'");
    assert_eq!(Ran::of(command.arg(path("imported-inexact.ron"))).exits(0).json()[0]["ticks"], 3);
}

#[test]
fn the_demo_trace_verifies_against_the_bundled_game() {
    let demo = open("../../../assets/traces/demo.ron.zst");
    assert!(verify(&demo, &*load_declared("arena".as_ref()).unwrap()).unwrap().is_ok());
}
