//! Netcode that never says which inputs are guesses, or which ticks are final.

use std::ptr::without_provenance;

use fastrand::Rng;
use netinput_c::*;
use netinput_formats::input::Word;
use netinput_formats::trace::{Request, Trace};
use netinput_formats::{PlayerId, Tick};

use crate::tables::{record, scalar};

/// Enough for the trace to be written in several chunks.
const TICKS: usize = 4000;

/// A match as one peer played it.
struct Played {
    trace: Trace,
    /// What the other player really sent.
    sent: Vec<u8>,
    /// The input that each run of a tick was given, in order.
    given: Vec<u8>,
    /// How many of the other player's inputs had arrived at the end.
    arrived: usize,
}

/// Plays against someone whose inputs come up to `lag` ticks late. `after_tick` is told how many have come.
fn play(seed: u64, lag: usize, max_rollback: u32, after_tick: impl Fn(*mut RecorderHandle, usize)) -> Played {
    let mut rng = Rng::with_seed(seed);
    let sent: Vec<u8> = (0..TICKS).map(|_| rng.u8(..3)).collect();
    let mut given = Vec::new();
    let mut arrived = 0_usize;
    let mut state = 0_u8;
    let state_type = scalar(abi::KIND_UINT, 1);
    let game = abi::Game {
        state_type: &state_type,
        state: (&raw mut state).cast(),
        max_rollback,
        ..Default::default()
    };
    let trace = record(game, |recorder| {
        let slot = |tick: usize| without_provenance(1 + tick % (lag + 2));
        for now in 0..TICKS {
            let first = arrived;
            arrived = (arrived + rng.usize(..3)).clamp(now.saturating_sub(lag), now);
            let from = if arrived > first { first } else { now };
            // SAFETY: the recorder is live, and each input has one byte.
            unsafe {
                assert!(from == now || netinput_loaded(recorder, slot(from)));
                for tick in from..=now {
                    let input = sent[..arrived.min(tick + 1)].last().copied().unwrap_or(0);
                    given.push(input);
                    assert!(netinput_saved(recorder, slot(tick)));
                    assert!(netinput_advanced(recorder, (&raw const input).cast(), 1, 0));
                }
            }
            after_tick(recorder, arrived);
        }
    });
    Played { trace, sent, given, arrived }
}

/// Checks that the trace holds only real inputs, and a history that gives each run what it had.
fn check(Played { trace, sent, given, .. }: &Played) {
    let kept = |tick| trace.body.inputs.word(PlayerId::FIRST.into(), 0, tick).unwrap_or_default();
    for tick in Tick::each(trace.ticks()) {
        assert_eq!(kept(tick), Word(sent[tick.0 as usize].into()), "tick {tick}");
    }
    let mut assumed = Word(0);
    let mut replayed = Vec::new();
    for (tick, request) in trace.body.history.requests(Tick(0)) {
        match request {
            Request::Assume(_, input) => assumed = input[0],
            Request::Step(guessed) if guessed.is_empty() && tick < trace.ticks().end => {
                replayed.push(kept(tick))
            }
            Request::Step(_) => replayed.push(assumed),
            _ => {}
        }
    }
    assert_eq!(replayed.len(), given.len());
    let wrong = replayed.iter().zip(given).position(|(word, &input)| word.0 != u64::from(input));
    assert_eq!(wrong, None);
}

#[test]
fn ticks_that_a_load_could_undo_are_left_out() {
    for (seed, lag, max_rollback, left_out) in [(1, 7, 8, 8), (2, 30, 0, 32), (3, 99, 100, 100)] {
        let played = play(seed, lag, max_rollback, |_, _| {});
        check(&played);
        assert_eq!(played.trace.body.tick_count(), TICKS as u64 - left_out);
    }
}

#[test]
fn a_deeper_load_than_was_promised_widens_the_window() {
    let played = play(4, 11, 2, |_, _| {});
    check(&played);
    assert_eq!(played.trace.body.tick_count(), TICKS as u64 - 12);
}

#[test]
fn netcode_that_confirms_keeps_every_final_tick() {
    let played = play(5, 60, 0, |recorder, arrived| {
        // SAFETY: the recorder is live.
        assert!(unsafe { netinput_confirmed(recorder, arrived as i64 - 1) })
    });
    check(&played);
    assert_eq!(played.trace.body.tick_count(), played.arrived as u64);
}
