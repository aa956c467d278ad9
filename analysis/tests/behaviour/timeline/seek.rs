use std::sync::Arc;

use netinput_analysis::seek::{DEFAULT_BUDGET, Recorded, Seeker};
use netinput_formats::{Tick, Value};
use netinput_runner::Playback;

use super::walker::{SAVE_BYTES, Walker, hold};

/// Player 0 walks all the way, so `x` after tick `n` is `n + 1`.
fn walking(game: &Walker, ticks: u64, budget: usize) -> Seeker {
    let trace = Walker::new().play(ticks, &hold("d", 0, 10_000_000));
    Seeker::new(Arc::new(game.clone()), Arc::new(trace), budget).unwrap()
}

fn x(seeker: &mut Seeker, tick: u64) -> Value {
    seeker.state(Tick(tick)).unwrap().get("x").unwrap().clone()
}

#[test]
fn once_built_a_seek_runs_only_the_ticks_since_a_saved_state() {
    let game = Walker::new();
    let mut seeker = walking(&game, 5000, DEFAULT_BUDGET);
    assert!(!seeker.build(1024).unwrap());
    assert_eq!((game.take_steps(), (seeker.built() * 10.0) as u8), (1024, 2));
    while !seeker.build(1024).unwrap() {}
    game.take_steps();
    for tick in [4999, 0, 2500, 2499, 17] {
        assert_eq!(x(&mut seeker, tick), (tick + 1).into());
        assert!(game.take_steps() < 16);
    }
}

#[test]
fn saved_states_stay_inside_the_budget() {
    let mut seeker = walking(&Walker::new(), 5000, 20 * SAVE_BYTES);
    for tick in (0..5000).step_by(97).chain((0..5000).step_by(211).rev()) {
        assert_eq!(x(&mut seeker, tick as u64), (tick + 1).into());
        assert!(seeker.saved_bytes() <= 20 * SAVE_BYTES);
    }
    assert!(seeker.spacing() <= 512, "the budget holds a dozen states and more");
}

#[test]
fn playing_and_building_take_turns_without_running_a_tick_twice() {
    let game = Walker::new();
    let mut seeker = walking(&game, 5000, DEFAULT_BUDGET);
    seeker.build(100).unwrap();
    for tick in 0..10 {
        x(&mut seeker, tick);
        seeker.build(5).unwrap();
    }
    assert_eq!(game.take_steps(), 100 + 10 * (1 + 5));
}

#[test]
fn a_game_that_cannot_save_is_run_again_from_its_start() {
    let mut game = Walker::new();
    game.can_save = false;
    let mut seeker = walking(&game, 100, DEFAULT_BUDGET);
    assert!(seeker.build(1000).unwrap());
    assert_eq!([x(&mut seeker, 80), x(&mut seeker, 30)], [81.into(), 31.into()]);
}

#[test]
fn the_ticks_before_a_game_stops_can_still_be_seen() {
    let mut game = Walker::new();
    game.fails_on = Some(Tick(50));
    let mut seeker = walking(&game, 100, DEFAULT_BUDGET);
    assert_eq!(seeker.build(1000).unwrap_err().to_string(), "out of budget");
    assert!(seeker.build(1000).unwrap() && seeker.state(Tick(50)).is_err());
    assert_eq!(x(&mut seeker, 49), 50.into());
}

#[test]
fn a_moment_says_whether_it_is_the_recorded_state() {
    let mut trace = Walker::new().play(40, &hold("space", 100, 105));
    trace.body.inputs = Default::default();
    let mut seeker = Seeker::new(Arc::new(Walker::new()), Arc::new(trace), DEFAULT_BUDGET).unwrap();
    assert_eq!(
        [9, 10].map(|tick| seeker.moment(Tick(tick)).unwrap().recorded),
        [Recorded::Same, Recorded::Different]
    );
}

#[test]
fn a_faulty_load_never_shows_a_state_that_a_replay_does_not() {
    let recorded = Walker::new().bots(200);
    let mut unchecked = recorded.clone();
    unchecked.body.checksums = Default::default();
    let mut departing = recorded.clone();
    departing.body.inputs = Default::default();
    for trace in [recorded, unchecked, departing].map(Arc::new) {
        for forgets in [true, false] {
            let mut game = Walker::new();
            game.load_forgets = forgets;
            game.load_nudges = !forgets;
            let mut seeker = Seeker::new(Arc::new(game), trace.clone(), DEFAULT_BUDGET).unwrap();
            for tick in [110, 105, 50, 199, 105].map(Tick) {
                let mut plain = Playback::new(Box::new(Walker::new()), &*trace).unwrap();
                plain.run_until(tick + 1).unwrap();
                assert_eq!(seeker.moment(tick).unwrap().after, plain.running().game().state().unwrap());
            }
        }
    }
}

#[test]
fn a_game_that_departs_from_the_recording_still_seeks_from_saved_states() {
    let game = Walker::new();
    let mut trace = game.bots(2000);
    trace.body.inputs = Default::default();
    let mut seeker = Seeker::new(Arc::new(game.clone()), Arc::new(trace), DEFAULT_BUDGET).unwrap();
    x(&mut seeker, 1999);
    x(&mut seeker, 1950);
    game.take_steps();
    for tick in [1000, 17, 1900] {
        assert_eq!(x(&mut seeker, tick), 0.into());
        assert!(game.take_steps() < 16);
    }
}
