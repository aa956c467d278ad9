//! What holds for any inputs over any link.

use std::collections::HashMap;
use std::ops::ControlFlow;

use netinput_analysis::desync::verify;
use netinput_analysis::netcode::{Link, Mode, Outcome, Settings, Stretch, simulate};
use netinput_formats::input::Inputs;
use netinput_formats::trace::{Request, Trace};
use netinput_formats::{PlayerId, Tick};
use netinput_runner::Playback;
use netinput_runner::game::GameSource;
use proptest::prelude::*;

use super::tally::Source;
use super::{keeping_all, played, player, run};

const TICKS: u64 = 200;

/// Player 0 is a bot, and hosts in half the matches. Player 3 joins late and leaves early.
fn trace() -> impl Strategy<Value = Trace> {
    let step = (0..TICKS, 1..4, 0..6, -3..4).prop_map(|(tick, player, what, number)| match what {
        0 => format!(r#"Command(tick: {tick}, player: {player}, name: "Buy", set: {{"item": {tick}}}),"#),
        1 => format!(r#"Input(tick: {tick}, player: {player}, set: {{"speed": {number}}}),"#),
        _ => format!(r#"Input(tick: {tick}, player: {player}, set: {{"jump": {}}}),"#, number > 0),
    });
    (prop::collection::vec(step, 0..120), any::<u8>(), 0..100_u64, 100..TICKS).prop_map(
        |(steps, seed, join, leave)| {
            let server = match seed % 2 {
                0 => "Host(player: 0)".into(),
                _ => format!(r#"Server(tick: {join}, set: {{"speed": 1}})"#),
            };
            let presence = format!("Join(tick: {join}, player: 3), Leave(tick: {leave}, player: 3)");
            played(
                TICKS,
                "2, 0, 1",
                &format!("{} Bot(player: 0, seed: {seed}), {presence}, {server}", steps.concat()),
            )
        },
    )
}

fn stretches() -> impl Strategy<Value = Vec<Stretch>> {
    let stretch = (0..4_usize, 0..TICKS, 0..40_u64).prop_map(|(number, first, length)| Stretch {
        player: player(number),
        first: Tick(first),
        last: Tick(first + length),
    });
    prop::collection::vec(stretch, 0..3)
}

/// Links that never disconnect.
fn settings(mode: Mode) -> impl Strategy<Value = Settings> {
    let ticks = (prop_oneof![Just(0), 0..5_u32], 0..12_u32, prop::option::of(0..4_u32));
    (any::<u64>(), ticks, stretches(), stretches(), prop_oneof![Just(Vec::new()), stretches()]).prop_map(
        move |(seed, (input_delay, window, margin), late, outages, away)| {
            let keep = keeping_all(mode).keep;
            Settings {
                input_delay,
                window,
                margin,
                late,
                outages,
                away,
                keep,
                ..Settings::random(mode, seed)
            }
        },
    )
}

fn either_mode() -> impl Strategy<Value = Settings> {
    prop_oneof![settings(Mode::Server), settings(Mode::Rollback)]
}

/// Every peer that stayed had the confirmed match's state on every tick, and its saved trace verifies.
fn assert_agreed(outcome: &Outcome) {
    assert_eq!(outcome.disagreement, None);
    assert_eq!(outcome.confirmed.body.checksums.len() as u64, outcome.confirmed.body.tick_count());
    let stayed = outcome.peers.iter().filter_map(|peer| outcome.trace_of(peer.player));
    for trace in stayed.chain([outcome.confirmed.clone()]) {
        assert_eq!(trace.body.checksums, outcome.confirmed.body.checksums);
        assert_eq!(Trace::from_bytes(&trace.to_bytes().unwrap()).unwrap(), trace);
        let verdict = verify(&trace, &Source::sound()).unwrap();
        assert_eq!(verdict.exit_code(), 0, "{verdict}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, max_shrink_iters: 200, ..crate::seeded(4) })]

    #[test]
    fn in_rollback_every_peer_ends_in_the_state_of_a_run_with_no_lag(trace in trace(), settings in settings(Mode::Rollback)) {
        let outcome = run(&trace, &settings);
        assert_agreed(&outcome);
        prop_assert!(outcome.max_rollback() <= settings.window);
        let no_lag = Settings { late: vec![], outages: vec![], ..settings.clone() }.with_link(Link::default());
        let unmoved = settings.input_delay == 0 && settings.away.is_empty();
        let expected = if unmoved { trace } else { run(&trace, &no_lag).confirmed };
        prop_assert_eq!(outcome.confirmed.body.checksums, expected.body.checksums);
    }

    #[test]
    fn every_client_ends_in_the_state_of_a_server_that_repeated_each_late_input(trace in trace(), settings in settings(Mode::Server)) {
        let outcome = run(&trace, &Settings { away: vec![], ..settings.clone() });
        assert_agreed(&outcome);
        let served = &outcome.confirmed;
        let delay = u64::from(settings.input_delay);
        for player in PlayerId::all().take(3) {
            let mut expected = trace.header.input.defaults();
            for tick in Tick::each(Tick(delay)..Tick(TICKS + delay)) {
                if !served.body.arrivals.iter().any(|late| (late.player, late.tick) == (player, tick)) {
                    expected = trace.sent(player.into(), tick - delay);
                }
                prop_assert_eq!(&served.sent(player.into(), tick), &expected);
            }
        }
    }

    #[test]
    fn a_guess_never_makes_an_edge(trace in trace(), settings in either_mode()) {
        let outcome = run(&trace, &settings);
        for peer in &outcome.peers {
            let history = peer.history.as_ref().unwrap();
            let mut steps = history.requests(Tick(0)).filter_map(|(_, request)| match request {
                Request::Step(guessed) => Some(guessed),
                _ => None,
            });
            let mut held = HashMap::new();
            let mut playback = Playback::new(Source::sound().open().unwrap(), &outcome.confirmed).unwrap();
            playback.run_history(history, |running, tick| {
                let guessed = steps.next().unwrap();
                let now = running.sanitized().clone();
                for other in guessed.iter().filter(|&other| other != peer.player) {
                    let before: &Inputs = &held[&(tick - 1)];
                    assert_eq!(now[other], before[other], "player {other} on tick {tick}");
                }
                held.insert(tick, now);
                Ok(ControlFlow::Continue(()))
            }).unwrap();
        }
    }

    #[test]
    fn each_command_runs_exactly_once_and_in_order(trace in trace(), settings in either_mode()) {
        let confirmed = run(&trace, &Settings { away: vec![], ..settings }).confirmed;
        for player in trace.players().iter() {
            let values = |trace: &Trace| {
                let own = trace.body.commands.iter().filter(|command| command.player == player);
                own.map(|command| command.value.clone()).collect::<Vec<_>>()
            };
            prop_assert_eq!(values(&confirmed), values(&trace));
        }
    }

    #[test]
    fn a_seed_always_gives_the_same_bytes_with_or_without_the_game(trace in trace(), settings in either_mode()) {
        let bytes = |outcome: &Outcome| outcome.trace_of(player(1)).unwrap().to_bytes().unwrap();
        let once = run(&trace, &settings);
        let twice = run(&trace, &settings);
        prop_assert!(once == twice && bytes(&once) == bytes(&twice));
        let without = simulate(&trace, None, &settings).unwrap();
        prop_assert!(once.traffic().eq(without.traffic()));
        prop_assert_eq!(&once.confirmed.body.incidents, &without.confirmed.body.incidents);
        let other = run(&trace, &Settings { seed: settings.seed ^ 1, ..settings });
        prop_assert!(once.peers != other.peers);
    }

    #[test]
    fn a_client_with_no_game_and_no_history_counts_what_one_with_both_does(
        trace in trace(),
        settings in settings(Mode::Server),
        timeout in prop_oneof![Just(5000.0), 20.0..400.0],
    ) {
        let settings = Settings { timeout, ..settings };
        let with_both = run(&trace, &settings);
        let counted = simulate(&trace, None, &Settings { keep: Default::default(), ..settings }).unwrap();
        for (counted, peer) in counted.peers.iter().zip(&with_both.peers) {
            prop_assert_eq!(&counted.beats, &peer.beats);
            prop_assert_eq!(counted.disconnected, peer.disconnected);
        }
        prop_assert!(counted.traffic().eq(with_both.traffic()));
        prop_assert_eq!(&counted.confirmed.body.incidents, &with_both.confirmed.body.incidents);
    }

    #[test]
    fn those_who_stay_agree_after_any_disconnects(trace in trace(), settings in either_mode(), timeout in 20.0..400.0) {
        assert_agreed(&run(&trace, &Settings { timeout, ..settings }));
    }
}
