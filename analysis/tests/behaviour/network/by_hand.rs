//! Cases worked out by hand, to the tick.

use netinput_analysis::desync::{Cause, verify};
use netinput_analysis::findings::FindingKind::*;
use netinput_analysis::findings::findings;
use netinput_analysis::netcode::{Disagreement, Mode, Settings, simulate};
use netinput_formats::Tick;
use netinput_formats::trace::Trace;

use super::tally::Source;
use super::{found, keeping_all, late, played, player, presses, run};

fn jumps(held: &[(u64, u64)]) -> Trace {
    played(60, "0, 1", &presses(1, held))
}

fn ticks_held(trace: &Trace) -> Vec<u64> {
    (0..60).filter(|&tick| trace.sent(player(1).into(), Tick(tick))[0].bool()).collect()
}

#[test]
fn a_perfect_link_changes_nothing() {
    let trace = jumps(&[(11, 12)]);
    for mode in [Mode::Server, Mode::Rollback] {
        let outcome = run(&trace, &keeping_all(mode));
        assert_eq!((outcome.late_inputs(), outcome.rollbacks()), (0, 0));
        assert_eq!(outcome.confirmed, trace);
    }
}

#[test]
fn exactly_the_inputs_made_late_are_late_and_they_come_on_the_tick_after() {
    for mode in [Mode::Server, Mode::Rollback] {
        let arrivals = run(&jumps(&[]), &late(mode, "1:10-14")).confirmed.body.arrivals;
        let arrivals: Vec<_> =
            arrivals.iter().map(|it| (it.player.index(), it.tick.0, it.late_by.unwrap())).collect();
        assert_eq!(arrivals, [(1, 10, 5), (1, 11, 4), (1, 12, 3), (1, 13, 2), (1, 14, 1)]);
    }
}

#[test]
fn a_tap_wholly_inside_late_ticks_is_lost_on_a_server_and_survives_rollback() {
    let trace = jumps(&[(11, 12)]);
    let server = run(&trace, &late(Mode::Server, "1:10-14")).confirmed;
    assert_eq!(found(&server, LostPress), [(11, 1, None)]);
    assert!(ticks_held(&server).is_empty());

    let rollback = run(&trace, &late(Mode::Rollback, "1:10-14"));
    assert_eq!(found(&rollback.confirmed, LostPress), []);
    assert_eq!(rollback.confirmed.body.checksums, trace.body.checksums);
    // Before tick 15, player 0 goes back to before tick 11.
    assert_eq!((rollback.rollbacks(), rollback.max_rollback()), (1, 4));
    assert_eq!(found(&rollback.confirmed, WrongGuess), [(11, 1, None), (13, 1, None)]);
}

#[test]
fn a_right_guess_is_never_rolled_back() {
    assert_eq!(run(&jumps(&[(5, 20)]), &late(Mode::Rollback, "1:10-14")).rollbacks(), 0);
}

#[test]
fn on_a_server_a_hold_starts_late_stretches_or_merges() {
    let served = |held: &[(u64, u64)]| run(&jumps(held), &late(Mode::Server, "1:10-14")).confirmed;
    let started_late = served(&[(12, 16)]);
    assert_eq!(
        (ticks_held(&started_late), found(&started_late, LatePress)),
        (vec![15, 16], vec![(12, 1, Some(3))])
    );

    let stretched = served(&[(8, 11)]);
    assert_eq!(
        (ticks_held(&stretched), found(&stretched, LongPress)),
        ((8..=14).collect(), vec![(12, 1, Some(3))])
    );

    let merged = served(&[(8, 10), (13, 17)]);
    assert_eq!((ticks_held(&merged), found(&merged, MergedPress)), ((8..=17).collect(), vec![(13, 1, None)]));
    for trace in [started_late, stretched, merged] {
        assert_eq!(found(&trace, LostPress), []);
    }
    // The button is down all through the second tap, but only because the first one stood.
    assert_eq!(found(&served(&[(8, 9), (12, 12)]), LostPress), [(12, 1, None)]);
    assert_eq!(found(&served(&[(10, 10), (14, 14)]), LostPress), [(10, 1, None), (14, 1, None)]);
}

#[test]
fn a_late_command_runs_when_it_arrives_on_a_server_and_on_its_own_tick_in_rollback() {
    let trace = played(60, "0, 1", r#"Command(tick: 12, player: 1, name: "Buy", set: {"item": 2})"#);
    let ran = |settings| run(&trace, &settings).confirmed;
    let ticks = |trace: &Trace| trace.body.commands.iter().map(|command| command.tick.0).collect::<Vec<_>>();
    let served = ran(late(Mode::Server, "1:10-14"));
    assert_eq!((ticks(&served), found(&served, LateCommand)), (vec![15], vec![(15, 1, Some(3))]));
    assert_eq!(ticks(&ran(late(Mode::Rollback, "1:10-14"))), [12]);
    // The match goes on for a tick rather than lose it.
    assert_eq!(ticks(&ran(late(Mode::Server, "1:10-999999999999"))), [60]);
}

#[test]
fn a_peer_guesses_for_its_window_and_then_stalls() {
    let outcome = run(&jumps(&[(10, 12)]), &late(Mode::Rollback, "1:10-29"));
    assert_eq!((outcome.late_inputs(), outcome.max_rollback()), (20, 8));
    assert_eq!(found(&outcome.confirmed, Stall), [(18, 0, Some(12))]);
    assert_eq!(found(&outcome.trace_of(player(0)).unwrap(), DeepRollback), [(10, 0, Some(8))]);

    let lockstep = run(&jumps(&[(10, 12)]), &Settings { window: 0, ..late(Mode::Rollback, "1:10-14") });
    assert_eq!((lockstep.rollbacks(), found(&lockstep.confirmed, Stall)), (0, vec![(10, 0, Some(5))]));
}

#[test]
fn input_delay_moves_inputs_and_commands_but_not_joins() {
    let steps = presses(1, &[(11, 12)])
        + r#"Command(tick: 59, player: 1, name: "Buy", set: {}), Join(tick: 20, player: 2)"#;
    for mode in [Mode::Server, Mode::Rollback] {
        let delayed =
            run(&played(60, "0, 1", &steps), &Settings { input_delay: 3, ..keeping_all(mode) }).confirmed;
        assert_eq!(ticks_held(&delayed), [14, 15]);
        assert_eq!((delayed.body.commands[0].tick, delayed.body.presence[2].tick), (Tick(62), Tick(20)));
    }
}

#[test]
fn a_player_who_is_away_leaves_sends_nothing_and_comes_back() {
    for mode in [Mode::Server, Mode::Rollback] {
        let settings = Settings { away: vec![super::stretch("1:20-29")], ..keeping_all(mode) };
        let trace = run(&jumps(&[(22, 24), (40, 40)]), &settings).confirmed;
        let changes: Vec<_> = trace.body.presence[2..].iter().map(|it| (it.tick.0, it.joined)).collect();
        assert_eq!((changes, ticks_held(&trace)), (vec![(20, false), (30, true)], vec![40]));
    }
}

#[test]
fn a_lone_player_is_guessed_by_a_spectator() {
    let outcome = run(&played(60, "0", &presses(0, &[(11, 12)])), &late(Mode::Rollback, "0:10-14"));
    assert_eq!((outcome.late_inputs(), outcome.rollbacks(), outcome.confirmed.players().len()), (5, 1, 1));
}

#[test]
fn a_peer_whose_load_forgets_something_is_reported_with_a_trace_that_shows_it() {
    let game = Source::forgetful();
    let outcome = simulate(&jumps(&[(11, 12)]), Some(&game), &late(Mode::Rollback, "1:10-14")).unwrap();
    assert_eq!(outcome.disagreement, Some(Disagreement { tick: Tick(11), peer: player(0) }));
    let verdict = verify(&outcome.trace_of(player(0)).unwrap(), &game).unwrap();
    assert_eq!(verdict.desync().unwrap().cause(), Cause::Rollback);
}

#[test]
fn taps_in_the_same_or_neighbouring_ticks_are_reported_as_merged() {
    // Ticks are 16.7 ms long: the taps are in ticks 0 and 1, 6 and 8, and twice in 12.
    let tap = |ms: u32| {
        let step =
            |ms, value| format!(r#"Device(ms: {ms}, player: 0, control: "keyboard.space", value: {value}),"#);
        step(ms, 1) + &step(ms + 2, 0)
    };
    let trace = played(60, "0", &[2, 20, 102, 136, 202, 208].map(tap).concat());
    assert_eq!(found(&trace, MergedTaps), [(0, 0, Some(2)), (12, 0, Some(2))]);
    let sentence =
        "player 0's 2 taps of `keyboard.space` merged into one press: no whole tick lay between them";
    assert_eq!(findings(&trace)[0].to_string(), sentence);
}

#[test]
fn a_hostile_value_crosses_the_wire_as_it_is_and_is_reported() {
    let trace = played(60, "0, 1", r#"Input(tick: 5, player: 1, set: {"speed": NaN})"#);
    let served = run(&trace, &keeping_all(Mode::Server)).confirmed;
    assert!(served.sent(player(1).into(), Tick(5))[1].f32().is_nan());
    assert_eq!(found(&served, Repaired), [(5, 1, None)]);
}
