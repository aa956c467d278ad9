use std::collections::HashMap;
use std::time::Instant;

use netinput_capture::{Captured, EventSource, PadId, Pairing};
use netinput_formats::PlayerId;
use netinput_formats::devices::{Control, ControlKind};
use proptest::prelude::*;

const CONNECTED: &str = "gamepad.connected";
const SOUTH: &str = "gamepad.buttonSouth";
const STICK: &str = "gamepad.leftStick.x";
const SPACE: &str = "keyboard.space";

fn pad(number: usize) -> EventSource {
    EventSource::Pad(PadId(number))
}

fn player(number: usize) -> Option<PlayerId> {
    PlayerId::new(number).ok()
}

fn push(pairing: &mut Pairing, events: &[(EventSource, &str, f32)]) {
    for &(source, name, value) in events {
        pairing.push(Captured { at: Instant::now(), source, control: Control::named(name), value });
    }
}

fn told(pairing: &mut Pairing) -> Vec<(usize, &'static str, f32)> {
    pairing.drain().map(|(player, event)| (player.index(), event.control.name(), event.value)).collect()
}

fn after(events: &[(EventSource, &str, f32)]) -> Pairing {
    let mut pairing = Pairing::default();
    push(&mut pairing, events);
    told(&mut pairing);
    pairing
}

#[test]
fn each_new_pad_gets_the_lowest_player_that_is_free() {
    let mut pairing = Pairing::default();
    pairing.reserve(player(1).into_iter().collect());
    push(&mut pairing, &[(pad(0), SOUTH, 1.0), (pad(1), SOUTH, 1.0), (EventSource::Keyboard, SPACE, 1.0)]);
    assert_eq!(told(&mut pairing), [(0, SOUTH, 1.0), (2, SOUTH, 1.0), (0, SPACE, 1.0)]);
}

#[test]
fn a_pad_that_comes_back_gets_its_player_back() {
    let mut pairing = after(&[(pad(0), CONNECTED, 1.0), (pad(1), CONNECTED, 1.0), (pad(0), CONNECTED, 0.0)]);
    push(&mut pairing, &[(pad(2), CONNECTED, 1.0), (pad(0), CONNECTED, 1.0)]);
    assert_eq!(told(&mut pairing), [(2, CONNECTED, 1.0), (0, CONNECTED, 1.0)]);
}

#[test]
fn moving_a_pad_releases_it_for_one_player_and_connects_it_for_the_other() {
    let mut pairing = after(&[(pad(0), CONNECTED, 1.0), (pad(0), SOUTH, 1.0), (pad(0), STICK, 0.5)]);
    pairing.pair(pad(0), player(3), Instant::now());
    push(&mut pairing, &[(pad(0), SOUTH, 0.0)]);
    let left = [(0, STICK, 0.0), (0, SOUTH, 0.0), (0, CONNECTED, 0.0)];
    assert_eq!(told(&mut pairing), [&left[..], &[(3, STICK, 0.5), (3, CONNECTED, 1.0)]].concat());
}

#[test]
fn two_pads_swap_when_one_takes_the_others_player() {
    let mut pairing = after(&[(pad(0), CONNECTED, 1.0), (pad(1), CONNECTED, 1.0)]);
    pairing.pair(pad(1), player(0), Instant::now());
    assert_eq!([pairing.player_of(pad(0)), pairing.player_of(pad(1))], [player(1), player(0)]);
}

#[test]
fn the_press_that_pairs_a_device_is_not_played() {
    let mut pairing = Pairing::default();
    pairing.pair_next_press(player(2));
    push(&mut pairing, &[1.0, 0.0, 1.0].map(|value| (EventSource::Keyboard, SPACE, value)));
    assert_eq!(told(&mut pairing), [(2, SPACE, 1.0)]);
    assert_eq!(pairing.waiting(), None);
}

#[test]
fn muting_releases_and_afterwards_only_sticks_catch_up() {
    let mut pairing = after(&[(pad(0), SOUTH, 1.0), (pad(0), STICK, 0.5)]);
    pairing.set_muted(true, Instant::now());
    push(&mut pairing, &[(pad(0), STICK, 0.75), (EventSource::Keyboard, SPACE, 1.0)]);
    assert_eq!(told(&mut pairing), [(0, STICK, 0.0), (0, SOUTH, 0.0)]);
    pairing.set_muted(false, Instant::now());
    push(&mut pairing, &[(EventSource::Keyboard, SPACE, 0.0)]);
    assert_eq!(told(&mut pairing), [(0, STICK, 0.75)]);
}

proptest! {
    #![proptest_config(crate::seeded(8))]

    #[test]
    fn whatever_is_paired_and_muted_edges_alternate_and_nothing_stays_held(
        steps in prop::collection::vec((0..6u8, 0..3usize, 0..4usize), 0..80)
    ) {
        let mut pairing = Pairing::default();
        for (kind, source, number) in steps {
            match kind {
                0 => pairing.pair(pad(source), player(number).filter(|_| number < 3), Instant::now()),
                1 => pairing.pair_next_press(player(number)),
                2 => pairing.set_muted(number == 0, Instant::now()),
                3 => push(&mut pairing, &[(pad(source), STICK, number as f32 / 4.0)]),
                _ => push(&mut pairing, &[(pad(source), SOUTH, (number % 2) as f32)]),
            }
        }
        for source in 0..3 {
            push(&mut pairing, &[(pad(source), SOUTH, 0.0), (pad(source), STICK, 0.0)]);
        }
        let mut values = HashMap::new();
        for (player, event) in pairing.drain() {
            let before = values.insert((player, event.control), event.value).unwrap_or(0.0);
            prop_assert!(event.control.kind() != ControlKind::Button || before != event.value);
        }
        prop_assert!(values.values().all(|&value| value == 0.0), "{values:?}");
    }
}
