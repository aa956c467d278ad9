//! A game with no GGRS.

use crate::played::Played;

#[test]
fn it_verifies_with_a_hash_table_and_an_entity_in_its_state() {
    let played = Played::new("orbit", "");
    let trace = played.traces()[0].to_str().unwrap().to_owned();
    // All but the first of 800 frames at 144 a second, in ticks at 64 a second.
    assert_eq!(played.verdict(&[&trace, "--headless"], 0)["ticks"], 799 * 64 / 144);
    // The engine burns on the first 19 ticks, and each spawns a flare.
    let state = played.prints(&["state", &trace, "--tick", "30"], 0);
    assert!(state.contains("Logbook.0 = 19\n") && state.contains("last_flare = Flare#19\n"), "{state}");
}

#[test]
fn vectors_and_rotations_show_each_axis_by_name() {
    let played = Played::new("orbit", "");
    let state = played.prints(&["state", played.traces()[0].to_str().unwrap(), "--tick", "0"], 0);
    let fields: Vec<_> = state.lines().filter_map(|line| line.strip_prefix("Flare#1.Transform.")).collect();
    // The first flare is left where the ship starts, which is 100 along x and not turned.
    let translation = ["translation.x = 100.0", "translation.y = 0.0", "translation.z = 0.0"];
    let rotation = ["rotation.x = 0.0", "rotation.y = 0.0", "rotation.z = 0.0", "rotation.w = 1.0"];
    assert_eq!(fields[..3], translation);
    assert_eq!(fields[3..7], rotation);
}

#[test]
fn a_type_that_cannot_be_reflected_is_named_once_in_the_log_and_in_the_trace() {
    let played = Played::new("orbit", "");
    let info = played.prints(&["info", played.traces()[0].to_str().unwrap()], 0);
    for text in [&played.log, &info] {
        assert_eq!(text.matches("Odometer` cannot be reflected").count(), 1, "{text}");
    }
}
