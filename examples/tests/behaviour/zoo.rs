//! The zoo's binary, used as a game's own would be. The tool is told nothing about any game.
//!
//! Nobody fires before tick 100, and each input arrives three ticks late.

use serde_json::{Value, json};

use crate::played::{DIFF, Played};

const GAMES: [&str; 16] = [
    "extra-draw",
    "unsaved-field",
    "static-counter",
    "hash-order",
    "drawn-random",
    "wall-clock",
    "float-sum",
    "start-state",
    "different-inputs",
    "wrong-bytes",
    "local-player",
    "machine-language",
    "early-inputs",
    "guessed-checksums",
    "load-order",
    "rare-tie",
];

/// Plays a game, and expects one finding from both traces together and from one of them alone.
fn expect(game: &str, at_fault: u8, finding: Value) -> Played {
    let played = Played::new(game, 300);
    assert!(played.said.contains(&format!("differ at tick {}\n", finding[0])), "{}", played.said);
    assert_eq!(played.finds(DIFF), finding, "{game}, both traces");
    assert_eq!(played.finds(&format!("peer{at_fault}.ron.zst --headless")), finding, "{game}, one trace");
    played
}

#[test]
fn a_field_missing_from_the_saved_state() {
    // Player 0 lets go on tick 103. Peer 1 guesses that they dash on, and its load keeps the stamina spent.
    let played = expect("unsaved-field", 1, json!([103, "rollback", "stamina[0]", "value"]));
    assert_eq!(played.run("shrink peer1.ron.zst -o small.ron.zst").0, 0);
    assert_eq!(played.verdict("small.ron.zst --headless")["cause"], "rollback");
    let info = played.run("info small.ron.zst --json").1;
    assert_eq!(serde_json::from_str::<Value>(&info).unwrap()["ticks"], 2, "a dash, and a wrong guess");
}

#[test]
fn a_static_counter() {
    // Peer 1's wrong guess for tick 103 uses up an id, which shows in the next shot, on tick 137.
    let played = expect("static-counter", 1, json!([137, "unrepeatable", "bullets[0].id", "value"]));
    assert!(played.verdict(DIFF)["explanation"].as_str().unwrap().contains("a second match in one process"));
}

#[test]
fn hash_map_iteration_order() {
    expect("hash-order", 0, json!([100, "unrepeatable", "dropped", "order"]));
}

#[test]
fn a_random_generator_that_drawing_advances() {
    // The first sparks are drawn after tick 100.
    let played = expect("drawn-random", 0, json!([101, "unrepeatable", "random", "value"]));
    assert!(played.verdict(DIFF)["explanation"].as_str().unwrap().contains("Drawing changes"));
}

#[test]
fn the_wall_clock() {
    expect("wall-clock", 0, json!([100, "unrepeatable", "ready_at[0]", "value"]));
}

#[test]
fn two_ways_of_doing_the_same_float_sum() {
    let played = expect("float-sum", 1, json!([100, "game-changed", "weight", "float"]));
    assert_eq!(played.verdict("peer0.ron.zst --headless")["verdict"], "ok");
}

#[test]
fn different_start_states() {
    assert_eq!(Played::new("start-state", 300).finds(DIFF), json!([0, "start", "chest", "value"]));
}

#[test]
fn different_inputs() {
    // The sticks leave the exact quarters on tick 100.
    assert_eq!(
        Played::new("different-inputs", 300).finds(DIFF),
        json!([100, "inputs", "inputs.0.stick", "value"])
    );
}

#[test]
fn a_checksum_over_the_wrong_bytes() {
    // Peer 0's camera shakes after its shot on tick 100. No field of the state differs.
    expect("wrong-bytes", 0, json!([101, "checksum", null, null]));
}

#[test]
fn a_match_that_asks_what_the_local_player_sees() {
    // Ship 1 cloaks on tick 137, and player 0 next fires on tick 150.
    let played = expect("local-player", 1, json!([150, "local-player", "hits[1]", "value"]));
    assert_eq!(played.run("shrink peer0.ron.zst -o small.ron.zst").0, 0);
    assert_eq!(played.finds("small.ron.zst --headless"), json!([1, "local-player", "hits[1]", "value"]));
}

#[cfg(unix)]
#[test]
fn capitals_in_the_machines_language() {
    let played = expect("machine-language", 1, json!([100, "environment", "damage", "value"]));
    assert_eq!(played.verdict(DIFF)["at_fault"], "peer1.ron.zst");
}

#[test]
fn inputs_that_are_recorded_before_their_delay() {
    // The trace has player 0's first shot on tick 100, and the match had it on tick 102.
    let played = Played::new("early-inputs", 300);
    assert_eq!(
        played.finds("peer0.ron.zst --headless").as_array().unwrap()[..2],
        [json!(100), json!("inputs")]
    );
}

#[test]
fn checksums_of_guessed_ticks() {
    // Peer 1 first runs tick 100 without player 0's shot. Its states are right.
    let played = expect("guessed-checksums", 1, json!([100, "checksum", null, null]));
    assert_eq!(played.verdict(DIFF)["at_fault"], "peer1.ron.zst");
}

#[test]
fn a_load_that_changes_an_order() {
    // Three archers have shot when peer 1 rolls back to tick 103.
    expect("load-order", 1, json!([103, "rollback", "queue", "order"]));
}

#[test]
fn no_mended_game_raises_a_false_alarm() {
    for game in GAMES {
        let played = Played::new(&format!("{game}-mended"), 1800);
        let commands =
            [DIFF, "peer0.ron.zst --headless", "peer1.ron.zst --headless", "synctest peer0.ron.zst"];
        for command in commands.into_iter().chain(["sweep peer1.ron.zst --seeds 15"]) {
            let verdict = played.verdict(command);
            assert_eq!(
                [&verdict["verdict"], &verdict["ticks"]],
                [&json!("ok"), &json!(1800)],
                "{game}: {command}"
            );
        }
    }
}

#[test]
fn hunts_find_the_bugs_in_a_sound_trace_and_write_one_that_fails_and_shrinks() {
    let hunts = [
        ("unsaved-field", "synctest", "rollback"),
        ("unsaved-field", "sweep", "rollback"),
        ("static-counter", "synctest", "unrepeatable"),
        ("static-counter", "sweep", "unrepeatable"),
        ("hash-order", "synctest", "unrepeatable"),
        ("wall-clock", "sweep", "unrepeatable"),
        ("drawn-random", "sweep", "unrepeatable"),
    ];
    for (game, hunt, cause) in hunts {
        let played = Played { game: game.into(), ..Played::new(&format!("{game}-mended"), 300) };
        let verdict = played.verdict(&format!("{hunt} peer0.ron.zst"));
        assert_eq!(
            [&verdict["cause"], &verdict["reproducer"]],
            [cause, &format!("{hunt}-1.ron.zst")],
            "{game}"
        );
        assert_eq!(played.verdict(&format!("{hunt}-1.ron.zst --headless"))["cause"], cause, "{game}");

        assert_eq!(played.run(&format!("shrink {hunt}-1.ron.zst -o small.ron.zst")).0, 0, "{game}");
        let small = played.verdict("small.ron.zst --headless");
        assert!(small["cause"] == cause && small["tick"].as_u64().unwrap() < 2, "{game}: {small}");
    }
}

#[test]
fn a_hunt_and_a_shrink_replace_no_file_unless_forced() {
    let played = Played::new("unsaved-field", 300);
    for command in ["sweep peer1.ron.zst", "shrink peer1.ron.zst"] {
        let (code, said) = played.run(&format!("{command} -o peer0.ron.zst"));
        assert!(code == 2 && said.contains("already exists"), "{said}");
    }
    let names = [(); 2].map(|()| played.verdict("synctest peer0.ron.zst")["reproducer"].clone());
    assert_eq!(names, ["synctest-1.ron.zst", "synctest-2.ron.zst"]);
    assert_eq!(played.run("sweep peer0.ron.zst -o synctest-1.ron.zst --force").0, 1);
}

#[test]
fn an_error_is_a_verdict_in_json() {
    let (code, said) = Played::new("wrong-bytes", 120).run("diff peer0.ron.zst missing.ron.zst --json");
    let verdict: Value = serde_json::from_str(said.lines().next().unwrap()).unwrap();
    assert!(
        code == 2 && verdict["verdict"] == "error" && verdict["error"].as_str().unwrap().contains("missing")
    );
}

#[test]
fn the_tutorial_shows_what_its_commands_print() {
    let mut played =
        Played { game: "unsaved-field".into(), folder: tempfile::tempdir().unwrap(), said: String::new() };
    let tutorial = include_str!("../../../docs/tutorial.md").replace("\r\n", "\n");
    let blocks = tutorial.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() > 5);
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        match command.strip_prefix("export ZOO=") {
            Some(game) => played.game = game.into(),
            None => {
                let said = played.run(command.strip_prefix("zoo ").unwrap()).1;
                // The program's own path may be quoted, and Windows has another separator.
                let said =
                    said.replace(env!("CARGO_BIN_EXE_zoo"), "zoo").replace("'zoo'", "zoo").replace('\\', "/");
                assert!(said.starts_with(shown.trim_end().trim_end_matches("...")), "{command}\n{said}");
            }
        }
    }
}
