//! `explore` on Rust games: Vault's planted faults, and the zoo's, which were not written for it.

use std::path::Path;
use std::process::Command;

use netinput_examples::vault::COMBINATION;
use netinput_formats::trace::Trace;
use serde_json::Value;

use crate::played::Played;

/// A search is bounded by its stretches, so that a busy machine changes nothing.
const UNHURRIED: &str = "--seconds 3600 --json";

fn vault(folder: &Path, arguments: &str) -> (i32, Value) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_vault")).args(arguments.split(' ')).current_dir(folder).output();
    let output = output.unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
}

/// The result of a search that must find a fault, and the trace that it wrote.
fn find(folder: &Path, fault: &str, flags: &str) -> (Value, Trace) {
    let (code, line) =
        vault(folder, &format!("explore --setup {fault:?} -o found.ron --force {UNHURRIED} {flags}"));
    assert_eq!(code, 1, "{line}");
    (line, Trace::open(&folder.join("found.ron")).unwrap())
}

#[test]
fn a_panic_behind_eight_exact_inputs_is_shrunk_to_them() {
    let folder = tempfile::tempdir().unwrap();
    let (line, trace) = find(folder.path(), "Lock", "--stretches 50000");
    assert_eq!(line["verdict"], "crash");
    let key = trace.header.input.lane("key").unwrap().field;
    let mut pressed = Vec::new();
    for (slot, field, column) in trace.body.inputs.columns() {
        assert_eq!(field, key, "nothing else is needed");
        pressed.extend(
            column
                .iter()
                .filter(|change| change.word.0 != 0)
                .map(|change| (change.tick, slot, change.word.0)),
        );
    }
    pressed.sort();
    assert_eq!(pressed.iter().map(|press| press.2 as u8).collect::<Vec<_>>(), COMBINATION);
    assert!(trace.body.tick_count() <= 8);
    let (code, replayed) = vault(folder.path(), "found.ron --headless --json");
    assert!(
        code == 2 && replayed["error"].as_str().unwrap().contains("the safe has no inside"),
        "{replayed}"
    );
}

#[test]
fn a_desync_at_a_distant_place_is_found_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let (line, _) = find(folder.path(), "Map", "--stretches 100000");
    let (code, replayed) = vault(folder.path(), "found.ron --headless --json");
    assert_eq!(code, 1);
    for verdict in [line, replayed] {
        assert_eq!([&verdict["cause"], &verdict["fields"][0]["path"]], ["rollback", "echoes"]);
        // The way through the three gaps goes 135 north, 120 south, 120 north and 115 south.
        assert!(verdict["tick"].as_u64().unwrap() >= 489);
    }
}

#[test]
fn a_nan_that_takes_two_players_on_one_tick_is_the_same_with_any_number_of_jobs() {
    let folder = tempfile::tempdir().unwrap();
    let [(line, trace), (other_line, other_trace)] = [1, 3]
        .map(|jobs| find(folder.path(), "Together", &format!("--stretches 100000 --seed 5 --jobs {jobs}")));
    assert_eq!([&line["verdict"], &line["path"]], ["nan", "tilt"]);
    let last = trace.ticks().end - 1;
    let pull = trace.header.input.lane("pull").unwrap();
    for player in trace.players().iter() {
        let pulls = [last - 1, last].map(|tick| pull.get(&trace.sent(player.into(), tick)).bool());
        assert_eq!(pulls, [false, true]);
    }
    assert_eq!(trace.players().len(), 2);
    assert_eq!(vault(folder.path(), &format!("state found.ron --tick {last} --json")).1["tilt"], "NaN");
    assert_eq!((&line["explored"]["ticks"], trace), (&other_line["explored"]["ticks"], other_trace));
}

#[test]
fn a_sound_games_suite_verifies_and_opens_the_safe() {
    let folder = tempfile::tempdir().unwrap();
    let (code, line) = vault(folder.path(), &format!("explore --stretches 6000 --suite suite {UNHURRIED}"));
    assert_eq!((code, &line["explored"]["unconfirmed"]), (0, &0.into()), "{line}");
    let mut safes_opened = 0;
    for file in std::fs::read_dir(folder.path().join("suite")).unwrap() {
        let file = file.unwrap();
        let name = format!("suite/{}", file.file_name().display());
        assert_eq!(vault(folder.path(), &format!("{name} --headless --json")).0, 0);
        let last = Trace::open(&file.path()).unwrap().ticks().end - 1;
        let state = vault(folder.path(), &format!("state {name} --tick {last} --json")).1;
        safes_opened += state["safes_opened"].as_u64().unwrap();
    }
    assert!(safes_opened > 0);
}

fn zoo(game: &str) -> Played {
    Played { game: game.into(), folder: tempfile::tempdir().unwrap(), said: String::new() }
}

#[test]
fn the_zoos_faults_are_found_with_no_trace_and_their_twins_pass() {
    let games = [
        ("unsaved-field", "rollback"),
        ("load-order", "rollback"),
        ("extra-draw", "rollback"),
        ("static-counter", "unrepeatable"),
        ("hash-order", "unrepeatable"),
        ("wall-clock", "unrepeatable"),
    ];
    for (game, cause) in games {
        let explore = "explore --setup 7 --stretches 300 --seconds 3600 --jobs 2 -o found.ron.zst";
        let faulty = zoo(game);
        assert_eq!(faulty.verdict(explore)["cause"], cause, "{game}");
        assert_eq!(faulty.verdict("found.ron.zst --headless")["cause"], cause, "{game}");
        let mended = zoo(&format!("{game}-mended")).verdict(explore);
        assert!(mended["verdict"] == "ok" && mended["explored"]["unconfirmed"] == 0, "{game}: {mended}");
    }
}
