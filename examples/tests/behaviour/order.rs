//! Order counts wherever a game can see it, and a format 1 trace keeps the rules that it was made with.

use std::path::Path;

use netinput_analysis::desync::{self, DifferenceKind, SearchError, diff, verify};
use netinput_analysis::edit::{self, InputsFrom};
use netinput_formats::output::Existing;
use netinput_formats::state::StateRules;
use netinput_formats::trace::Trace;
use netinput_formats::{Tick, Value};
use netinput_replay::game::rust::source;
use netinput_runner::Playback;
use netinput_runner::process::serve_over;
use netinput_runner::progress::UNWATCHED;
use serde_json::json;

use crate::market::{Market, TICKS, Trading, record};

fn recorded(first: u64, by_order: bool, tamper: impl FnMut(u64, &mut Market)) -> Trace {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("market.ron.zst");
    record(&path, first, by_order, tamper);
    Trace::open(&path).unwrap()
}

/// The first release recorded it with `record(path, 0, false, |_, _| {})`.
fn format_1() -> Trace {
    Trace::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../replay/tests/format-1/containers.ron.zst"))
        .unwrap()
}

/// Checks that a trace verifies once it has been saved and opened again.
fn assert_verifies<const BY_ORDER: bool>(trace: &Trace, ticks: u64) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.ron.zst");
    trace.save(&path, Existing::Refuse).unwrap();
    let verdict = verify(&Trace::open(&path).unwrap(), &*source::<Trading<BY_ORDER>>()).unwrap();
    assert!(verdict.is_ok() && verdict.ticks == ticks, "{verdict}");
}

#[test]
fn a_set_up_a_command_and_a_late_join_come_back_in_their_order() {
    assert_verifies::<true>(&recorded(0, true, |_, _| {}), TICKS);
    assert_verifies::<true>(&recorded(15, true, |_, _| {}), TICKS - 15);
}

#[test]
fn a_reordered_map_or_set_fails_as_order() {
    type Reorder = fn(&mut Market);
    let reorders: [(&str, Reorder); 3] = [
        ("prices", |market| market.stalls.prices.reverse()),
        ("queue", |market| market.stalls.queue.reverse()),
        ("routes", |market| market.routes.reverse()),
    ];
    for (path, reorder) in reorders {
        let trace = recorded(0, false, |tick, market| {
            if tick == 20 {
                reorder(market);
            }
        });
        let replayed = verify(&trace, &*source::<Trading<false>>()).unwrap();
        for verdict in [replayed, diff(&recorded(0, false, |_, _| {}), &trace).unwrap()] {
            let desync = verdict.desync().unwrap();
            let fields: Vec<_> = desync.fields.iter().map(|field| (&*field.path, field.kind)).collect();
            assert_eq!((desync.tick, fields), (Tick(20), vec![(path, DifferenceKind::Order)]));
        }
    }
}

#[test]
fn an_integer_past_64_bits_is_stored_as_itself() {
    let trace = recorded(0, false, |_, _| {});
    let seed = Value::BigInt("340282366920938463463374607431768211448".into());
    assert_eq!(trace.header.start.state.unwrap().get("seed"), Some(&seed));
}

#[test]
fn a_format_1_trace_reproduces_its_checksums_and_its_states() {
    let trace = format_1();
    assert_verifies::<false>(&trace, TICKS);
    let mut playback = Playback::new(source::<Trading<false>>().open().unwrap(), &trace).unwrap();
    assert_eq!(trace.body.states.len(), 3);
    for stored in trace.body.states.iter().map(Result::unwrap) {
        playback.run_until(stored.tick + 1).unwrap();
        assert_eq!(playback.running().game().state().unwrap(), Value::clone(&stored.value));
    }
}

#[test]
fn a_served_game_follows_the_rules_that_it_is_started_with() {
    let setup = ron::to_string(&format_1().header.start.setup).unwrap();
    let state = |start: serde_json::Value| {
        let mut replies = Vec::new();
        let requests = format!("{start}\n{}\n", json!({"id": 1, "op": "state"}));
        serve_over(&*source::<Trading<false>>(), requests.as_bytes(), &mut replies).unwrap();
        String::from_utf8(replies).unwrap()
    };
    let mut start = json!({"id": 0, "op": "start", "tick_rate": 60, "setup": setup});
    let ordered_map_mark = "\"#o\"";
    assert!(!state(start.clone()).contains(ordered_map_mark));
    start["state_rules"] = "Format2".into();
    assert!(state(start).contains(ordered_map_mark));
}

#[test]
fn trimming_keeps_a_traces_rules_and_recording_it_again_gives_it_todays() {
    let game = source::<Trading<false>>();
    let trimmed = edit::trim(&format_1(), Some(&*game), Tick(15)..Tick(TICKS), UNWATCHED).unwrap();
    assert_eq!(trimmed.header.game.state_rules, StateRules::Format1);
    assert_verifies::<false>(&trimmed, TICKS - 15);
    let again = edit::rerecord(&trimmed, &*game, InputsFrom::Stored, UNWATCHED).unwrap();
    assert_eq!(again.header.game.state_rules, StateRules::Format2);
    assert_verifies::<false>(&again, TICKS - 15);
    assert!(desync::synctest(&format_1(), &*game, 3, UNWATCHED).unwrap().verdict.is_ok());

    let by_order = recorded(0, true, |_, _| {});
    let trimmed = edit::trim(&by_order, Some(&*source::<Trading<true>>()), Tick(15)..Tick(TICKS), UNWATCHED);
    assert_verifies::<true>(&trimmed.unwrap(), TICKS - 15);
}

#[test]
fn one_match_in_both_formats_is_no_desync() {
    let old = format_1();
    let mut new = recorded(0, false, |_, _| {});
    for verdict in [diff(&old, &new).unwrap(), diff(&new, &old).unwrap()] {
        assert!(verdict.is_ok() && verdict.ticks == 3, "{verdict}");
        assert!(verdict.notes.iter().any(|note| note.contains("format 1")), "{verdict}");
    }
    new.body.states = Default::default();
    assert!(matches!(diff(&old, &new), Err(SearchError::RulesDiffer(Tick(0)))));
}

#[test]
fn matches_that_part_are_a_desync_across_formats() {
    let new = recorded(0, false, |tick, market| market.seed ^= u128::from(tick == 20));
    let verdict = diff(&format_1(), &new).unwrap();
    let desync = verdict.desync().unwrap();
    assert_eq!(desync.tick, Tick(20));
    assert!(desync.fields.iter().map(|field| &field.path).eq(["seed"]), "{verdict}");
}

#[test]
fn a_reordered_map_fails_where_only_a_stored_state_shows_it() {
    let sound = recorded(0, false, |_, _| {});
    let game = source::<Trading<false>>();
    let mut playback = Playback::new(game.open().unwrap(), &sound).unwrap();
    playback.run_until(Tick(21)).unwrap();
    let state = playback.running().game().state().unwrap();
    let mut reordered = state.clone();
    let (Value::Map(parts) | Value::OrderedMap(parts)) = &mut reordered else { panic!("{state}") };
    let prices = parts.iter_mut().find(|part| &*part.0 == "prices").unwrap();
    let Value::OrderedMap(prices) = &mut prices.1 else { panic!("{state}") };
    prices.reverse();
    let [ours, theirs] = [state, reordered].map(|state| {
        let mut trace = sound.clone();
        trace.body.states = Default::default();
        trace.body.states.push(Tick(20), state).unwrap();
        trace
    });
    assert!(verify(&ours, &*game).unwrap().is_ok());
    for verdict in [verify(&theirs, &*game).unwrap(), diff(&ours, &theirs).unwrap()] {
        let desync = verdict.desync().unwrap();
        let fields: Vec<_> = desync.fields.iter().map(|field| (&*field.path, field.kind)).collect();
        assert_eq!((desync.tick, fields), (Tick(20), vec![("prices", DifferenceKind::Order)]));
    }
}
