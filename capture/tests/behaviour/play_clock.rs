use std::time::{Duration, Instant};

use netinput_capture::PlayClock;
use netinput_formats::Micros;

fn clock() -> (PlayClock, impl Fn(u64) -> Instant) {
    let start = Instant::now();
    (PlayClock::starting(start), move |ms| start + Duration::from_millis(ms))
}

#[test]
fn an_event_that_is_read_late_keeps_its_own_time() {
    let (mut clock, at) = clock();
    assert_eq!(clock.time_of(at(50)), Micros(50_000));
    assert_eq!(clock.time_of(at(20)), Micros(20_000));
    assert_eq!(clock.time_of(at(60)), Micros(60_000));
}

#[test]
fn a_pause_takes_no_play_time() {
    let (mut clock, at) = clock();
    clock.set_paused(true, at(100));
    assert_eq!(clock.time_of(at(900)), Micros(100_000));
    clock.set_paused(false, at(1000));
    assert_eq!(clock.time_of(at(1030)), Micros(130_000));
    assert_eq!(clock.time_of(at(950)), Micros(100_000), "an event from the pause is not put before it");
}

#[test]
fn a_suspend_takes_no_play_time() {
    let (mut clock, at) = clock();
    clock.time_of(at(100));
    assert_eq!(clock.time_of(at(3_600_000)), Micros(100_000));
    assert_eq!(clock.time_of(at(3_600_016)), Micros(116_000));
}

#[test]
fn a_long_stall_keeps_the_spacing_of_its_events() {
    let (mut clock, at) = clock();
    for second in 1..=20 {
        assert_eq!(clock.time_of(at(second * 1000)), Micros(second * 1_000_000));
    }
}
