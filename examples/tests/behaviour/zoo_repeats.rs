//! Every zoo game, played and judged again and again: no verdict may have a wrong cause, and no twin
//! may raise an alarm.
//!
//! `ZOO_RUNS` sets how many times each is played, and `ZOO_PROGRAM` names another build of `zoo`.

use crate::played::{DIFF, Played};

const RUNS: u32 = 2;

/// What a game's bug must be called: its cause, and words of the evidence.
type Finding = (&'static str, &'static str);

const RUNS_DIFFER: Finding = ("unrepeatable", "Two runs of the same inputs differ");

/// Plays a game and its twin. `findings` are for `diff` and then for each peer's trace alone, where
/// None is a pass that tells of the desync.
fn repeat(game: &str, findings: [Option<Finding>; 3]) {
    let commands = [DIFF, "peer0.ron.zst --headless", "peer1.ron.zst --headless"];
    for run in 0..std::env::var("ZOO_RUNS").map_or(RUNS, |runs| runs.parse().unwrap()) {
        let faulty = Played::until_it_shows(game, 200);
        let twin = Played::new(&format!("{game}-mended"), 200);
        for (command, finding) in commands.into_iter().zip(findings) {
            let verdict = faulty.verdict(command);
            let holds = match finding {
                Some((cause, words)) => {
                    verdict["cause"] == cause && verdict["explanation"].to_string().contains(words)
                }
                None => {
                    verdict["verdict"] == "ok"
                        && verdict["notes"].to_string().contains("a desync was reported")
                }
            };
            assert!(holds, "{game}, run {run}: {verdict}");
            let verdict = twin.verdict(command);
            assert!(verdict["verdict"] == "ok" && verdict["notes"].is_null(), "{game}, run {run}: {verdict}");
        }
    }
}

#[test]
fn unsaved_field() {
    repeat("unsaved-field", [Some(("rollback", "does not restore")); 3]);
}

#[test]
fn extra_draw() {
    repeat("extra-draw", [Some(("rollback", "does not restore")); 3]);
}

#[test]
fn static_counter() {
    repeat("static-counter", [Some(("unrepeatable", "a second match")); 3]);
}

#[test]
fn hash_order() {
    repeat("hash-order", [Some(RUNS_DIFFER); 3]);
}

#[test]
fn rare_tie() {
    repeat("rare-tie", [Some(RUNS_DIFFER); 3]);
}

#[test]
fn drawn_random() {
    repeat("drawn-random", [Some(("unrepeatable", "Drawing changes")); 3]);
}

#[test]
fn wall_clock() {
    repeat("wall-clock", [Some(RUNS_DIFFER); 3]);
}

#[test]
fn float_sum() {
    let builds = Some(("game-changed", "build vector"));
    repeat("float-sum", [builds, None, builds]);
}

#[test]
fn start_state() {
    repeat("start-state", [Some(("start", "before the first tick")), None, None]);
}

#[test]
fn different_inputs() {
    repeat("different-inputs", [Some(("inputs", "did not run the same inputs")), None, None]);
}

#[test]
fn wrong_bytes() {
    repeat("wrong-bytes", [Some(("checksum", "The states agree")); 3]);
}

#[test]
fn local_player() {
    repeat("local-player", [Some(("local-player", "when the local player is")); 3]);
}

#[cfg(unix)]
#[test]
fn machine_language() {
    repeat("machine-language", [Some(("environment", "LC_ALL=tr_TR")); 3]);
}

#[test]
fn early_inputs() {
    let evidence = [
        "player 1's inputs 2 ticks earlier",
        "player 0's inputs moved 2 ticks later",
        "player 1's inputs moved 2 ticks later",
    ];
    repeat("early-inputs", evidence.map(|words| Some(("inputs", words))));
}

#[test]
fn guessed_checksums() {
    repeat("guessed-checksums", [Some(("checksum", "on guessed inputs")); 3]);
}

#[test]
fn load_order() {
    repeat("load-order", [Some(("rollback", "changes the order of `queue`")); 3]);
}
