//! Latching: which tick takes an event, and what that tick sees.

use netinput_capture::{DeviceState, Latch};
use netinput_formats::devices::{Control, DeviceEvent, DeviceFrame, LatchedEvent};
use netinput_formats::{Micros, Tick, TickRate};
use proptest::prelude::*;

const SPACE: Control = Control::named("keyboard.space");

fn latch(rate: u32, control: Control, events: &[(u64, f32)]) -> Latch {
    let mut latch = Latch::new(TickRate::new(rate).unwrap(), Tick(0));
    events.iter().for_each(|&(time, value)| latch.push(DeviceEvent { time: Micros(time), control, value }));
    latch
}

fn frames(mut latch: Latch, ticks: usize) -> Vec<DeviceFrame> {
    (0..ticks).map(|_| latch.sample(&mut Vec::new())).collect()
}

/// Each tick as `p` for pressed, `d` for down and `u` for up.
fn spelt(latch: Latch, ticks: usize) -> Vec<String> {
    let spell = |frame: DeviceFrame| {
        let sets = [('p', frame.pressed), ('d', frame.down), ('u', frame.up)];
        sets.iter().filter(|set| set.1.contains(SPACE)).map(|set| set.0).collect()
    };
    frames(latch, ticks).into_iter().map(spell).collect()
}

#[test]
fn a_tap_inside_one_window_is_pressed_down_and_up() {
    assert_eq!(spelt(latch(100, SPACE, &[(12_000, 1.0), (13_000, 0.0)]), 3), ["", "pdu", ""]);
}

#[test]
fn the_window_of_a_release_is_still_pressed_even_at_its_very_start() {
    assert_eq!(spelt(latch(100, SPACE, &[(9_999, 1.0), (20_000, 0.0)]), 4), ["pd", "p", "pu", ""]);
}

#[test]
fn a_window_that_is_no_whole_number_of_microseconds_ends_exactly() {
    assert_eq!(spelt(latch(60, SPACE, &[(16_666, 1.0)]), 2), ["pd", "p"]);
    assert_eq!(spelt(latch(60, SPACE, &[(16_667, 1.0)]), 2), ["", "pd"]);
}

#[test]
fn key_repeat_is_not_a_press() {
    assert_eq!(spelt(latch(100, SPACE, &[(0, 1.0), (15_000, 1.0)]), 2), ["pd", "p"]);
}

#[test]
fn an_event_that_turns_up_late_goes_into_the_next_tick_and_keeps_its_time() {
    let mut latch = latch(100, SPACE, &[]);
    let mut latched = Vec::new();
    latch.sample(&mut latched);
    let event = DeviceEvent { time: Micros(500), control: SPACE, value: 1.0 };
    latch.push(event);
    assert!(latch.sample(&mut latched).down.contains(SPACE));
    assert_eq!(latched, [LatchedEvent { tick: Tick(1), event }]);
}

#[test]
fn movements_add_up_and_sticks_take_their_last_value() {
    let values = |name| {
        let control = Control::named(name);
        let frames = frames(latch(100, control, &[(0, 0.5), (5_000, 0.25)]), 2);
        frames.iter().map(|frame| frame.value(control)).collect::<Vec<_>>()
    };
    assert_eq!(values("mouse.delta.x"), [0.75, 0.0]);
    assert_eq!(values("mouse.scroll.y"), [0.75, 0.0]);
    assert_eq!(values("gamepad.leftStick.y"), [0.25, 0.25]);
    assert_eq!(values("mouse.position.x"), [0.25, 0.25]);
}

#[test]
fn releasing_everything_lets_go_of_buttons_and_centres_sticks() {
    let stick = Control::named("gamepad.leftStick.x");
    let mut latch = latch(100, SPACE, &[(0, 1.0)]);
    latch.push(DeviceEvent { time: Micros(0), control: stick, value: 1.0 });
    latch.release_all(Micros(15_000));
    assert_eq!(frames(latch.clone(), 2)[1].value(stick), 0.0);
    assert_eq!(spelt(latch, 3), ["pd", "pu", ""]);
}

proptest! {
    #![proptest_config(crate::seeded(1))]

    #[test]
    fn no_press_is_lost_at_any_tick_rate(rate in 1..=1000_u64, gaps in prop::collection::vec(0..30_000_u64, 1..60)) {
        let times: Vec<u64> = gaps.iter().scan(0, |time, gap| { *time += gap; Some(*time) }).collect();
        let events: Vec<_> = times.iter().zip([1.0, 0.0].into_iter().cycle()).map(|(&time, value)| (time, value)).collect();
        let ticks: Vec<u64> = times.iter().map(|time| time * rate / 1_000_000).collect();
        let mut latch = latch(rate as u32, SPACE, &events);
        let mut replayed = DeviceState::default();
        for tick in 0..ticks[ticks.len() - 1] + 2 {
            let mut latched = Vec::new();
            let frame = latch.sample(&mut latched);
            let held = ticks.chunks(2).any(|press| press[0] <= tick && press.get(1).is_none_or(|&up| tick <= up));
            prop_assert_eq!(frame.pressed.contains(SPACE), held);
            prop_assert_eq!(frame.down.contains(SPACE), ticks.iter().step_by(2).any(|&down| down == tick));
            prop_assert_eq!(frame.up.contains(SPACE), ticks.iter().skip(1).step_by(2).any(|&up| up == tick));
            for stored in latched {
                replayed.apply(stored.event.control, stored.event.value);
            }
            prop_assert_eq!(replayed.close(), frame);
        }
    }
}
