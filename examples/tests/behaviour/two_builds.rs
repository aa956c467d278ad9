//! A Rust game's own binary, against another build of itself.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt as _;

use serde_json::json;

use crate::played::Played;

/// Plays a game, and leaves a script named `other` that runs the zoo's `other` game.
fn beside(game: &str, other: &str) -> Played {
    let played = Played::new(game, 300);
    let script = played.folder.path().join("other");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_zoo"), played.folder.path().join("zoo")).unwrap();
    std::fs::write(&script, format!("#!/bin/sh\nZOO={other} exec ./zoo\n")).unwrap();
    std::fs::set_permissions(script, std::fs::Permissions::from_mode(0o755)).unwrap();
    played
}

const AGAINST: &str = "--against ./other";

#[test]
fn a_sum_of_floats_parts_from_a_sum_of_integers_on_the_first_shot_in_every_trace_of_a_folder() {
    let played = beside("float-sum", "float-sum-mended");
    let found = played.finds(&format!("peer0.ron.zst --headless {AGAINST}"));
    assert_eq!(found, json!([100, "platform", "weight", "float"]));
    let (code, said) = played.run(&format!(". --headless {AGAINST}"));
    assert!(code == 1 && said.contains("2 traces: platform, weight"), "{said}");
}

#[test]
fn a_hash_maps_order_is_not_put_down_to_the_platform_and_still_fails_once_it_is_shrunk() {
    let played = beside("hash-order", "hash-order");
    let found = played.finds(&format!("peer0.ron.zst --headless {AGAINST}"));
    assert_eq!(found, json!([100, "unrepeatable", "dropped", "order"]));
    assert_eq!(played.run(&format!("shrink peer0.ron.zst -o small.ron.zst {AGAINST}")).0, 0);
    let found = played.finds(&format!("small.ron.zst --headless {AGAINST}"));
    assert_eq!(found, json!([0, "unrepeatable", "dropped", "order"]));
}

#[test]
fn a_sound_game_agrees_with_itself_in_another_process() {
    for game in ["hash-order-mended", "float-sum-mended", "static-counter-mended"] {
        let verdict = beside(game, game).verdict(&format!("peer0.ron.zst --headless {AGAINST}"));
        assert_eq!(json!([verdict["verdict"], verdict["notes"]]), json!(["ok", null]), "{game}");
    }
}

#[test]
fn a_sound_game_whose_checksum_is_of_its_whole_state_is_asked_for_no_state_after_a_tick() {
    let played = beside("float-sum-mended", "float-sum-mended");
    let script = "#!/bin/sh\ntee requests | ZOO=float-sum-mended ./zoo\n";
    std::fs::write(played.folder.path().join("other"), script).unwrap();
    assert_eq!(played.verdict(&format!("peer0.ron.zst --headless {AGAINST}"))["verdict"], "ok");
    let requests = std::fs::read_to_string(played.folder.path().join("requests")).unwrap();
    assert!(requests.contains(r#""then":"checksum""#) && !requests.contains(r#""then":"state""#));
}
