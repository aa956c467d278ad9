//! Delay, loss, outages and what they cost.

use netinput_analysis::findings::FindingKind::*;
use netinput_analysis::netcode::{Link, Mode, Settings};
use netinput_formats::Tick;

use super::{found, keeping_all, played, player, presses, run};

#[test]
fn in_rollback_every_input_is_late_by_the_delay_less_the_input_delay() {
    let trace = played(60, "0, 1", "");
    // 100 ms is six ticks, and 101 ms is read on the seventh.
    for (delay, input_delay, late_by) in
        [(100.0, 0, Some(6)), (101.0, 0, Some(7)), (100.0, 4, Some(2)), (100.0, 6, None)]
    {
        let settings = Settings { input_delay, ..keeping_all(Mode::Rollback) }
            .with_link(Link { delay, ..Link::default() });
        let outcome = run(&trace, &settings);
        let arrivals = &outcome.confirmed.body.arrivals;
        assert_eq!(arrivals.len(), if late_by.is_some() { 2 * (60 + input_delay as usize) } else { 0 });
        assert!(arrivals.iter().all(|arrival| arrival.late_by == late_by));
        assert_eq!(outcome.rollbacks(), 0);
    }
}

#[test]
fn a_client_runs_far_enough_ahead_of_a_steady_delay_and_is_corrected_by_a_round_trip() {
    let trace = played(120, "0, 1", &presses(1, &[(50, 70)]));
    let settings = Settings { margin: Some(2), ..keeping_all(Mode::Server) };
    let outcome = run(&trace, &settings.with_link(Link { delay: 100.0, ..Link::default() }));
    assert_eq!((outcome.late_inputs(), &outcome.confirmed.body.checksums), (0, &trace.body.checksums));
    // Six ticks each way and the margin, for the press and for the release. Player 1 knew already.
    let rollbacks: Vec<_> = outcome.peers.iter().map(|peer| (peer.rollbacks, peer.deepest)).collect();
    assert_eq!(rollbacks, [(2, 14), (0, 0)]);
}

#[test]
fn loss_has_its_share_whatever_its_bursts_and_a_margin_covers_single_losses() {
    let trace = played(20_000, "0", "");
    let lost = |burst, margin| {
        let settings = Settings { margin: Some(margin), ..Settings::new(Mode::Server) };
        let confirmed =
            run(&trace, &settings.with_link(Link { loss: 10.0, burst, ..Link::default() })).confirmed;
        (confirmed.body.arrivals.len() as f64, found(&confirmed, LateInputs).len() as f64)
    };
    let near = |found: f64, expected: f64| (found / expected - 1.0).abs() < 0.2;
    assert!(near(lost(1.0, 0).0, 2000.0) && near(lost(1.0, 1).0, 200.0));
    let (inputs, runs) = lost(5.0, 0);
    assert!(near(inputs, 2000.0) && near(inputs / runs, 5.0), "{inputs} inputs in {runs} runs");
}

#[test]
fn total_loss_ends_in_a_disconnect() {
    for mode in [Mode::Server, Mode::Rollback] {
        let settings = keeping_all(mode).with_link(Link { loss: 100.0, ..Link::default() });
        let outcome = run(&played(600, "0, 1", &presses(1, &[(11, 12), (500, 501)])), &settings);
        assert_eq!(found(&outcome.confirmed, Disconnect).last().unwrap().1, 1);
        assert_eq!(found(&outcome.confirmed, LostPress), [(11, 1, None), (500, 1, None)]);
        assert_eq!((outcome.confirmed.body.tick_count(), outcome.disagreement), (600, None));
    }
}

#[test]
fn a_short_outage_is_a_stall_and_a_long_one_drops_only_that_player() {
    let trace = played(900, "0, 1, 2", "");
    let out = |stretch: &str| {
        run(&trace, &Settings { outages: vec![super::stretch(stretch)], ..keeping_all(Mode::Rollback) })
    };
    let short = out("0:100-129").confirmed;
    assert_eq!(found(&short, Stall), [(108, 0, Some(22)), (108, 1, Some(22)), (108, 2, Some(22))]);
    assert_eq!(short.body.checksums, trace.body.checksums);

    let long = out("0:100-800").confirmed;
    assert_eq!(found(&long, Disconnect), [(100, 0, None)]);
    assert_eq!(long.players_at(Tick(100)), [player(1), player(2)].into_iter().collect());
}

#[test]
fn idle_players_send_headers_and_no_payload() {
    let outcome = run(&played(600, "0, 1", ""), &keeping_all(Mode::Rollback));
    assert!(outcome.traffic().all(|sent| sent.packets == 600 && sent.payload_bytes == 0));
    for peer in &outcome.peers {
        assert_eq!(
            peer.beats.iter().map(|beat| u64::from(beat.bytes)).sum::<u64>(),
            peer.traffic.packet_bytes
        );
    }
}
