//! Logs whose ticks go back.

use netinput_formats::input::Word;
use netinput_formats::trace::{Checksums, Request, Trace};
use netinput_formats::{Checksum, PlayerSet, Tick};
use netinput_recorder::{Recording, Status};
use proptest::prelude::*;
use serde_json::json;

use super::{HEADER, log_of, opened, presence, refused, sent};
use crate::player;

fn ticks(order: &[u64]) -> String {
    let lines: Vec<_> = order.iter().map(|tick| format!(r#"{{"tick":{tick},"checksum":1}}"#)).collect();
    format!("{HEADER}\n{}\n", lines.join("\n"))
}

#[test]
fn the_last_run_of_a_tick_is_the_real_one_and_the_others_are_history() {
    let trace = opened(log_of(&[
        r#"{"tick":0,"inputs":{"0":1,"1":4},"checksum":11}"#,
        r#"{"tick":1,"inputs":{"0":2},"checksum":12,"state":"wrong","commands":[{"player":0,"value":1}],"leave":[0]}"#,
        r#"{"tick":1,"inputs":{"1":5},"checksum":13,"state":"real"}"#,
        r#"{"confirm":1}"#,
    ]))
    .trace;
    assert_eq!((sent(&trace, 0), sent(&trace, 1)), (vec![1, 1], vec![4, 5]), "player 0 repeats tick 0");
    assert_eq!(
        trace.body.checksums,
        Checksums::from_iter([(Tick(0), Checksum(11)), (Tick(1), Checksum(13))])
    );
    assert_eq!(trace.body.states.get(Tick(1)).unwrap().as_deref(), Some(&"real".into()));
    assert_eq!((trace.body.commands.len(), presence(&trace)), (0, vec![(0, 0, true), (0, 1, true)]));
    let assume = |number, input| Request::Assume(player(number), [Word(input)].into());
    let [known, guess] = [0b00, 0b11].map(|players| Request::Step(PlayerSet(players)));
    let history = [
        Request::Save,
        known.clone(),
        Request::Save,
        assume(0, 2),
        assume(1, 4),
        guess,
        Request::Load(1),
        known,
    ];
    assert_eq!(trace.body.history, history.into_iter().collect());
}

#[test]
fn a_player_first_seen_in_an_undone_run_joins_when_they_are_really_seen() {
    let lines =
        [r#"{"tick":0}"#, r#"{"tick":1,"inputs":{"2":1}}"#, r#"{"tick":0,"inputs":{"2":1},"confirm":0}"#];
    assert_eq!(presence(&opened(log_of(&lines)).trace), [(0, 2, true)]);
}

#[test]
fn ticks_that_a_rollback_could_still_change_are_left_out() {
    let end = |log: String| opened(log).trace.ticks().end.0;
    assert_eq!(end(ticks(&[0, 1, 2, 3])), 4);
    assert_eq!(end(ticks(&[0, 1, 2, 1, 2, 3, 4, 5])), 4, "as many as its deepest rollback");
    assert_eq!(end(ticks(&[0, 1, 2, 1, 2, 3, 4, 5]) + r#"{"confirm":9}"#), 6);
    assert_eq!(end(ticks(&[0, 1, 2, 3]) + "{\"confirm\":-1}\n{\"confirm\":1}"), 2);
    assert_eq!(end(ticks(&[0, 1]) + "{\"tick\":2,\"guessed\":[1]}\n{\"tick\":3}"), 2);
    assert!(opened(ticks(&[0, 1, 2, 2])).notes[0].starts_with("the trace leaves out the log's last 1 tick"));
    refused(ticks(&[0, 1, 0, 1]), "it has only 2 ticks, which a rollback could still have changed");
}

#[test]
fn a_tick_that_cannot_be_a_rollback_is_refused() {
    refused(ticks(&[5, 6, 4]), "line 4: tick 4 comes after tick 6, and a rollback cannot go back before");
    refused(
        ticks(&[0, 1]) + "{\"confirm\":1}\n{\"tick\":1}",
        "`confirm` had said that it would not run again",
    );
    refused(ticks(&[0, 1]) + r#"{"tick":1,"message":"hit"}"#, "a rollback or only a remark");
    refused(ticks(&[0, 1, 2, 1, 3]), "tick 3 comes where tick 2 should");
    refused(ticks(&(0..4097).chain([0]).collect::<Vec<_>>()), "deeper than the limit of 4096");
}

#[test]
fn notes_and_the_first_report_of_a_desync_are_markers() {
    let markers =
        opened(ticks(&[0, 1, 2]) + "{\"note\":\"boss\"}\n{\"desync\":1}\n{\"desync\":2}").trace.body.markers;
    let markers: Vec<_> = markers.iter().map(|marker| (marker.tick.0, &*marker.note)).collect();
    assert_eq!(markers, [(1, "the game reported a desync"), (2, "boss")]);
}

/// Plays a match in which player 1's inputs come late, and records it in both ways.
fn recorded_twice(inputs: &[[i64; 2]], delay: usize) -> [Trace; 2] {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.ron.zst");
    let mut recorder = Recording::new("duel", 60).own_checksums().create::<i64>(&path).unwrap();
    let mut log = vec![HEADER.to_owned()];
    let mut sums = vec![0];
    for now in 0..inputs.len() {
        let arrived = (now + 1).saturating_sub(delay);
        let remote = |tick: usize| inputs[..arrived.min(tick + 1)].last().map_or(0, |both| both[1]);
        let newest = arrived.checked_sub(1).filter(|&tick| tick < now);
        let wrong = newest.filter(|&tick| inputs[tick][1] != tick.checked_sub(1).map_or(0, remote));
        wrong.iter().for_each(|&tick| recorder.loaded(Tick(tick as u64)));
        for tick in wrong.unwrap_or(now)..=now {
            if Some(tick) != wrong {
                recorder.saved();
            }
            let both = [inputs[tick][0], remote(tick)];
            let status = if tick < arrived { Status::Confirmed } else { Status::Guessed };
            let commands: Vec<_> =
                (both[0] == 2).then(|| json!({"player": 0, "value": tick})).into_iter().collect();
            commands.iter().for_each(|_| recorder.command(0, &tick));
            sums.truncate(tick + 1);
            sums.push(sums[tick] + both.iter().sum::<i64>() as u64);
            recorder.advanced([(&both[0], Status::Confirmed), (&both[1], status)]);
            recorder.checksum(sums[tick + 1]);
            let guessed = if status == Status::Guessed { &[1][..] } else { &[] };
            let line = json!({"tick": tick, "inputs": both, "guessed": guessed, "commands": commands, "checksum": sums[tick + 1]});
            log.push(line.to_string());
        }
        if let Some(last) = arrived.checked_sub(1) {
            recorder.confirmed(Tick(last as u64));
            log.push(json!({"confirm": last}).to_string());
        }
    }
    recorder.finish().unwrap();
    [Trace::open(&path).unwrap(), opened(log.join("\n")).trace]
}

/// Each save, load and step, with the inputs that a replay gives the step in place of the trace's.
/// A recording that is written as it is played may assume more inputs than it comes to use.
fn history(trace: &Trace) -> Vec<(Request, [Option<Word>; 2])> {
    let mut assumed = [Word(0); 2];
    let mut calls = Vec::new();
    for (tick, request) in trace.body.history.requests(Tick(0)) {
        match request {
            Request::Assume(player, input) => assumed[player.index()] = input[0],
            Request::Step(guessed) => {
                let is_used = |slot| guessed.contains(player(slot)) || tick >= trace.ticks().end;
                calls.push((request, [0, 1].map(|slot| is_used(slot).then_some(assumed[slot]))));
            }
            other => calls.push((other, [None; 2])),
        }
    }
    calls
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 16, ..crate::seeded(2) })]

    #[test]
    fn a_match_recorded_from_rust_and_through_a_log_has_the_same_ticks_and_history(
        inputs in prop::collection::vec([0..3_i64, 0..2_i64], 20..1500),
        delay in 1..9_usize,
    ) {
        let [rust, log] = recorded_twice(&inputs, delay);
        prop_assert!(log.body.history.deepest() as usize == delay);
        prop_assert_eq!(sent(&log, 1), inputs[..inputs.len() - delay].iter().map(|both| both[1]).collect::<Vec<_>>());
        prop_assert_eq!(history(&rust), history(&log));
        let [rust, log] = [rust, log].map(|trace| netinput_formats::trace::Body { history: Default::default(), ..trace.body });
        prop_assert_eq!(rust, log);
    }
}
