//! A Rust game's probes, and stopping gdb in it. Nobody fires before tick 100.

use std::path::Path;
use std::process::{Command, Stdio};

use netinput_analysis::desync::diff;
use netinput_formats::trace::Trace;
use serde_json::{Value, json};
use tempfile::TempDir;

const ZOO: &str = env!("CARGO_BIN_EXE_zoo");

/// A command in the folder where two peers have played `game`.
fn command(program: &str, game: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("ZOO", game).current_dir(folder).stdin(Stdio::null());
    command
}

fn printed(command: &mut Command) -> String {
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

fn played(game: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert!(printed(command(ZOO, game, folder.path()).args(["play", ".", "200"])).contains("disagree"));
    folder
}

fn peer(folder: &TempDir, player: u8) -> Trace {
    Trace::open(&folder.path().join(format!("peer{player}.ron.zst"))).unwrap()
}

/// The place of the line of a zoo game that has this code.
fn place_of(file: &str, code: &str) -> Value {
    let file = Path::new("examples").join("src").join("zoo").join("games").join(file);
    let source =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(&file)).unwrap();
    json!({"file": file, "line": source.lines().position(|line| line.contains(code)).unwrap() + 1})
}

fn replayed(game: &str, trace: &str) -> Value {
    let folder = played(game);
    serde_json::from_str(&printed(command(ZOO, game, folder.path()).args([trace, "--headless", "--json"])))
        .unwrap()
}

#[test]
fn a_replay_names_the_line_of_an_extra_draw() {
    let verdict = replayed("extra-draw", "peer1.ron.zst");
    assert_eq!(
        json!([verdict["tick"], verdict["cause"], verdict["system"]]),
        json!([100, "rollback", "roll"])
    );
    assert_eq!(verdict["place"], place_of("extra_draw.rs", "pitch = self.dice.roll()"));
}

#[test]
fn two_peers_files_alone_name_that_line() {
    let folder = played("extra-draw");
    let verdict = serde_json::to_value(diff(&peer(&folder, 0), &peer(&folder, 1)).unwrap()).unwrap();
    assert_eq!(json!([verdict["tick"], verdict["system"]]), json!([100, "roll"]));
    assert_eq!(verdict["place"], place_of("extra_draw.rs", "pitch = self.dice.roll()"));
}

#[test]
fn a_draw_that_drawing_makes_is_named_too() {
    let verdict = replayed("drawn-random", "peer0.ron.zst");
    assert_eq!(verdict["place"], place_of("drawn_random.rs", "disc(roll(random)"));
}

#[cfg(target_os = "linux")]
mod gdb {
    use std::io::{BufRead, BufReader, Write};

    use super::*;

    /// A breakpoint on the game's step, which only counts.
    const COUNT_STEPS: [&str; 2] = [
        r"rbreak extra_draw.*Exhibit>::step\(::h[0-9a-f]*\)\?$",
        "python [setattr(b, 'ignore_count', 9999) for b in gdb.breakpoints()]",
    ];

    fn gdb<'a>(folder: &TempDir, orders: impl IntoIterator<Item = &'a str>) -> Command {
        let mut gdb = command("gdb", "extra-draw", folder.path());
        gdb.args(["-batch", "-nx"]).args(orders.into_iter().flat_map(|order| ["-ex", order]));
        gdb
    }

    /// How often the game has stepped, each time that gdb was asked.
    fn steps(said: &str) -> Vec<usize> {
        said.split("already hit ")
            .skip(1)
            .map(|rest| rest.split(' ').next().unwrap().parse().unwrap())
            .collect()
    }

    /// How many steps a peer made before its last run of a tick.
    fn steps_before(trace: &Trace, tick: u64) -> usize {
        let requests = trace.body.history.requests(trace.ticks().start);
        let steps: Vec<_> = requests
            .filter(|request| matches!(request.1, netinput_formats::trace::Request::Step(_)))
            .collect();
        steps.iter().rposition(|step| step.0.0 == tick).unwrap()
    }

    #[test]
    fn it_stops_before_the_last_run_of_the_bad_tick_or_of_the_one_that_is_asked_for() {
        let folder = played("extra-draw");
        for (tick, flags) in [(100, &[][..]), (40, &["--tick", "40"])] {
            let orders =
                COUNT_STEPS.into_iter().chain(["run", "info breakpoints", "continue", "info breakpoints"]);
            let said =
                printed(gdb(&folder, orders).args(["--args", ZOO, "debug", "peer1.ron.zst"]).args(flags));
            assert!(said.contains(&format!("before tick {tick} (with rollbacks)")), "{said}");
            assert_eq!(said.matches("SIGTRAP").count(), 1, "{said}");
            let before = steps_before(&peer(&folder, 1), tick);
            assert!(before > tick as usize);
            assert_eq!(steps(&said), [before, before + 1], "{said}");
        }
    }

    #[test]
    fn it_attaches_to_a_games_process_which_waits_past_its_time_out() {
        let folder = played("extra-draw");
        let mut driver = command(ZOO, "extra-draw", folder.path());
        driver.args(["debug", "peer1.ron.zst", "--timeout", "3", "--exec", &format!("'{ZOO}' serve")]);
        let mut driver =
            driver.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map(Result::unwrap);
        let waits = lines.find(|line| line.starts_with("The game waits before tick 100")).unwrap();
        let process = waits.rsplit(' ').next().unwrap().trim_end_matches('.');

        let orders = ["echo attached\\n", "continue", "shell sleep 4", "continue", "info breakpoints"];
        let mut debugger = gdb(&folder, COUNT_STEPS.into_iter().chain(orders));
        let mut debugger = debugger.args(["-p", process]).stdout(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(debugger.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(said.any(|line| line == "attached"));
        driver.stdin.take().unwrap().write_all(b"\n").unwrap();
        let said: String = said.collect();
        assert!(said.contains("SIGTRAP") && steps(&said) == [1], "{said}");
        assert_eq!(lines.last().unwrap(), "Tick 100 has run.");
        assert_eq!(driver.wait().unwrap().code(), Some(1));
        debugger.wait().unwrap();
    }
}
