use netinput_replay::desync::{Hunt, SearchError, UNWATCHED, synctest, verify};

use super::*;

const TAP: [(usize, &str, Range<u64>); 1] = [(1, "a", 18..19)];

fn sync_test(game: &dyn GameSource, ticks: u64, distance: u32) -> Hunt {
    synctest(&inputs(game, ticks, &TAP), game, distance, UNWATCHED).unwrap()
}

/// The verdict on a hunt's trace, once that has been through a file.
fn replayed(hunt: &Hunt, game: &dyn GameSource) -> Verdict {
    let bytes = hunt.reproducer.as_ref().unwrap().to_bytes().unwrap();
    verify(&Trace::from_bytes(&bytes).unwrap(), game).unwrap()
}

#[test]
fn a_sound_game_passes_a_sync_test_of_any_distance() {
    for distance in [1, 7, 100, 4096] {
        let hunt = sync_test(&*coins::<SOUND>(), 300, distance);
        assert_eq!((hunt.verdict.is_ok(), hunt.verdict.ticks, hunt.reproducer), (true, 300, None));
    }
}

#[test]
fn a_sync_test_finds_an_unsaved_field_and_its_trace_reproduces_that() {
    let game = coins::<UNSAVED>();
    // The first load after the coin of tick 18 leaves from tick 19.
    for (distance, found) in [
        (1, "18 rollback [coins: expected 1, actual 2]"),
        (7, "12 rollback [coins: expected 0, actual 1]"),
        (30, "0 rollback [coins: expected 0, actual 1]"),
    ] {
        let hunt = sync_test(&*game, 2000, distance);
        assert_eq!([told(&hunt.verdict), told(&replayed(&hunt, &*game))], [found; 2]);
    }
}

#[test]
fn a_sync_test_checks_the_last_tick_too() {
    assert_eq!(desync(&sync_test(&*coins::<UNSAVED>(), 19, 7).verdict).tick, Tick(12));
}

#[test]
fn a_sync_test_finds_a_load_that_always_loses_the_same_thing() {
    assert_eq!(
        told(&sync_test(&*coins::<RESET>(), 100, 7).verdict),
        "19 rollback [coins: expected 1, actual 0]"
    );
}

#[test]
fn a_sync_test_of_nothing_is_an_error() {
    let game = coins::<SOUND>();
    assert!(matches!(synctest(&inputs(&*game, 0, &[]), &*game, 7, UNWATCHED), Err(SearchError::NoTicks)));
    assert!(matches!(synctest(&inputs(&*game, 9, &[]), &*game, 0, UNWATCHED), Err(SearchError::Distance(0))));
}
