use netinput_formats::devices::{Control, ControlSet, DeviceEvent};
use netinput_formats::{Micros, TickRate};
use netinput_recorder::checks::{ButtonCheck, DeviceChecks};

const SPACE: Control = Control::named("keyboard.space");
const X: Control = Control::named("gamepad.leftStick.x");
const Y: Control = Control::named("gamepad.leftStick.y");
const DELTA: Control = Control::named("mouse.delta.x");

fn checks(rate: TickRate, events: impl IntoIterator<Item = (u64, Control, f32)>) -> DeviceChecks {
    let mut checks = DeviceChecks::new(rate);
    for (micros, control, value) in events {
        checks.push(DeviceEvent { time: Micros(micros), control, value });
    }
    checks
}

/// Each tap is its start and its end in milliseconds.
fn tapped(rate: u32, taps: &[(u64, u64)]) -> ButtonCheck {
    let events = taps.iter().flat_map(|&(down, up)| [(down * 1000, SPACE, 1.0), (up * 1000, SPACE, 0.0)]);
    checks(TickRate::new(rate).unwrap(), events).buttons()[&SPACE].clone()
}

#[test]
fn a_bounce_is_neither_a_press_nor_a_short_or_merged_tap() {
    let space = tapped(60, &[(0, 1), (3, 80), (82, 83), (200, 205)]);
    assert_eq!((space.presses, space.bounces, space.short_taps, space.merged), (2, 2, 1, 0));
}

#[test]
fn taps_merge_in_the_same_or_the_next_tick_and_not_after() {
    // At 10 ticks a second the presses come 0, 1 and 2 ticks after a release.
    assert_eq!(tapped(10, &[(0, 20), (60, 90), (190, 199), (300, 320)]).merged, 2);
}

#[test]
fn at_the_suggested_rate_no_tap_merges_wherever_the_ticks_fall() {
    let taps = |start| [(start, start + 30), (start + 55, start + 80)];
    assert_eq!(tapped(30, &taps(0)).rate_that_keeps_taps().map(TickRate::rounded), Some(80));
    assert!((0..100).all(|start| tapped(80, &taps(start)).merged == 0));
    assert!((0..100).any(|start| tapped(70, &taps(start)).merged == 1));
}

#[test]
fn the_report_rate_is_that_of_the_busiest_movement() {
    let slow = (0..100).map(|n| n * 8000);
    // Intervals of 900 and 1,100 microseconds in turn.
    let fast = (0..1200).map(|n| 5_000_000 + n * 1000 + n % 2 * 100);
    let events = slow.chain(fast).map(|time| (time, DELTA, 1.0));
    let rate = checks(TickRate::default(), events).report_rate().unwrap();
    assert_eq!((rate.per_second.round(), rate.jitter), (1000.0, Micros(100)));
}

#[test]
fn a_twitch_gives_no_report_rate() {
    let events = (0..20).map(|n| (n * 1000, DELTA, 1.0));
    assert_eq!(checks(TickRate::default(), events).report_rate(), None);
}

#[test]
fn drift_is_where_a_stick_rests_and_not_where_it_is_held() {
    let held = [(0, X, 1.0), (2_000_000, X, -0.9)];
    let let_go = [(2_100_000, X, 0.06), (2_100_000, Y, -0.08)];
    let mut checks = checks(TickRate::default(), held.into_iter().chain(let_go));
    assert_eq!(checks.sticks().next().unwrap().1.drift(), None);
    checks.advance(Micros(3_000_000));
    let [(name, stick)] = checks.sticks().collect::<Vec<_>>()[..] else { panic!("one stick moved") };
    assert_eq!((name, stick.range()), ("Left stick", [[-0.9, -0.08], [1.0, 0.0]]));
    assert_eq!(stick.trail().collect::<Vec<_>>(), [[1.0, 0.0], [-0.9, 0.0], [0.06, -0.08]]);
    assert!((stick.drift().unwrap() - 0.1).abs() < 1e-6);
    assert_eq!(stick.suggested_dead_zone(), Some(0.15));
}

#[test]
fn unread_controls_are_those_used_on_purpose() {
    let events = [(0, SPACE, 1.0), (1, X, 1.0), (2, Y, 0.05), (3, DELTA, 9.0)];
    let reads = ControlSet::from_iter([X]);
    assert_eq!(checks(TickRate::default(), events).unread(&reads), ControlSet::from_iter([SPACE]));
}
