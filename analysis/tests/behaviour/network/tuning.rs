//! Choosing an input delay.

use netinput_analysis::netcode::{DelayFigures, Link, Mode, Preset, Settings, Tuning, simulate, tune};
use netinput_formats::trace::Trace;
use netinput_runner::progress::UNWATCHED;

use super::{late, played, presses};

fn tuned(trace: &Trace, settings: &Settings) -> Tuning {
    tune(trace, settings, None, UNWATCHED).unwrap()
}

/// Packets take exactly six ticks.
fn six_ticks_away(window: u32) -> Settings {
    Settings { window, ..Settings::new(Mode::Rollback).with_link(Link { delay: 100.0, ..Link::default() }) }
}

fn one_hold() -> Trace {
    played(120, "0, 1", &presses(1, &[(30, 59)]))
}

#[test]
fn each_tick_of_delay_takes_a_tick_off_every_rollback() {
    let tuning = tuned(&one_hold(), &six_ticks_away(8));
    let rows: Vec<_> =
        tuning.rows().iter().map(|it| (it.rollbacks, it.typical_rollback, it.max_rollback)).collect();
    assert_eq!(rows[..7], [(2, 6, 6), (2, 5, 5), (2, 4, 4), (2, 3, 3), (2, 2, 2), (2, 1, 1), (0, 0, 0)]);
    assert_eq!(tuning.recommended().input_delay, 3);
    assert_eq!(
        tuning.reason(),
        "Nothing stalls, and the typical rollback is 3 ticks (50 ms). \
         With a tick less, the typical rollback is 4 ticks (67 ms)."
    );
}

#[test]
fn peers_stall_until_the_delay_and_the_window_cover_the_link() {
    let tuning = tuned(&one_hold(), &six_ticks_away(2));
    let stalling: Vec<_> = tuning.rows().iter().filter(|it| it.stalls > 0).map(|it| it.input_delay).collect();
    assert_eq!(stalling, [0, 1, 2, 3]);
    assert_eq!(tuning.recommended().input_delay, 4);
    assert!(tuning.is_smooth() && tuning.reason().contains("With a tick less, machines stall"));

    let too_short = tune(&one_hold(), &six_ticks_away(2), Some(3), UNWATCHED).unwrap();
    assert!(!too_short.is_smooth() && too_short.reason().starts_with("No delay up to 3 ticks is enough"));
}

#[test]
fn more_delay_is_not_held_against_the_few_deep_rollbacks_that_it_leaves() {
    // Bursts of loss make the stalls, and their rollbacks outlast all the shallow ones.
    let trace = played(3600, "0, 1", "Bot(player: 0, seed: 1), Bot(player: 1, seed: 2)");
    let link = Link { delay: 30.0, loss: 3.0, burst: 8.0, ..Link::default() };
    let settings = Settings { window: 12, ..Settings::new(Mode::Rollback).with_link(link) };
    let tuning = tune(&trace, &settings, Some(40), UNWATCHED).unwrap();
    let first_without_stalls =
        tuning.rows().iter().find(|row| row.stalls * 500 <= row.machine_ticks).unwrap();
    assert!(tuning.rows()[0].typical_rollback <= 3 && tuning.rows()[2].typical_rollback > 3);
    assert!(first_without_stalls.input_delay >= 2 && tuning.is_smooth());
    assert_eq!(tuning.recommended(), first_without_stalls);
}

#[test]
fn a_perfect_link_needs_no_delay() {
    assert_eq!(tuned(&one_hold(), &Settings::new(Mode::Rollback)).recommended().input_delay, 0);
}

#[test]
fn trouble_made_by_hand_counts_and_a_server_loses_fewer_presses_with_more_delay() {
    // The tap is on ticks 11 and 12, so a delay of 3 moves its last tick past the late ones.
    let tuning = tuned(&played(60, "0, 1", &presses(1, &[(11, 12)])), &late(Mode::Server, "1:10-14"));
    let lost: Vec<_> = tuning.rows().iter().map(|row| row.lost_presses).collect();
    assert_eq!(lost, [1, 1, 1, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn every_row_is_what_a_whole_simulation_with_that_delay_gives() {
    let comings = "Join(tick: 40, player: 5), Leave(tick: 90, player: 1), Join(tick: 120, player: 1),";
    let bots = "Bot(player: 0, seed: 1), Bot(player: 1, seed: 2), Bot(player: 2, seed: 3)";
    let traces =
        [played(200, "0, 1, 2", &format!("{comings}{bots}")), played(200, "0", "Bot(player: 0, seed: 4)")];
    let mut seen = DelayFigures::default();
    for seed in 0..16 {
        let mut settings = Settings { window: seed as u32 % 10, ..Settings::random(Mode::Rollback, seed) };
        if seed % 5 == 4 {
            settings = Settings { timeout: 200.0, ..settings.with_link(Preset::BadMobile.link()) };
        }
        let trace = &traces[usize::from(seed % 4 == 3)];
        for row in tune(trace, &settings, Some(5), UNWATCHED).unwrap().rows() {
            let input_delay = row.input_delay;
            let outcome = simulate(trace, None, &Settings { input_delay, ..settings.clone() }).unwrap();
            assert_eq!(*row, DelayFigures::of(input_delay, &outcome), "seed {seed}");
            seen.stalls += row.stalls;
            seen.rollbacks += row.rollbacks;
            seen.disconnects += row.disconnects;
        }
    }
    assert!(seen.stalls > 0 && seen.rollbacks > 0 && seen.disconnects > 0, "{seen:?}");
}
