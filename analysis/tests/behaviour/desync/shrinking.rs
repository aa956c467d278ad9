use std::sync::atomic::{AtomicU32, Ordering};

use netinput_analysis::desync::{Cause, Extent, SearchError, Shrunk, Size, shrink, sweep, verify};
use netinput_formats::input::Command;
use netinput_runner::progress::{Cancelled, Progress, UNWATCHED};

use super::*;

pub const HOUR: u64 = 216_000;

/// Both players walk on and off all the time. Player 1 presses a, b and c once each, far apart,
/// and player 0 presses b and c, which do nothing without a.
pub fn three_presses_among_many(ticks: u64) -> Vec<(usize, &'static str, Range<u64>)> {
    let noise = (0..ticks).step_by(50).flat_map(|tick| {
        [
            (0, "walk", tick..tick + 20),
            (1, "walk", tick + 9..tick + 40),
            (0, "b", tick + 3..tick + 6),
            (0, "c", tick + 30..tick + 34),
        ]
    });
    let needed = [("a", ticks / 6), ("b", ticks / 2), ("c", ticks / 10 * 9 + 38)];
    noise.chain(needed.map(|(button, tick)| (1, button, tick..tick + 5))).collect()
}

/// The buttons that a trace's players ever press, as `1.a`.
pub fn pressed(trace: &Trace) -> Vec<String> {
    let name = |field: usize| &trace.header.input.fields()[field].name;
    trace.body.inputs.columns().map(|(slot, field, _)| format!("{}.{}", slot.index(), name(field))).collect()
}

fn combo(ticks: u64) -> Trace {
    let game = coins::<COMBO>();
    with_history(&*game, inputs(&*game, ticks, &three_presses_among_many(ticks)), rolling_back(ticks, 20, 4))
}

fn assert_fails_from_a_file(shrunk: &Shrunk, game: &dyn GameSource, cause: Cause) {
    let verdict = verify(&Trace::from_bytes(&shrunk.trace.to_bytes().unwrap()).unwrap(), game).unwrap();
    assert_eq!(desync(&verdict).cause(), cause);
    assert_eq!(told(&verdict), told(&shrunk.verdict));
}

#[test]
fn an_hour_whose_fault_needs_three_presses_shrinks_to_them() {
    let game = coins::<COMBO>();
    let shrunk = shrink(&combo(HOUR), &*game, UNWATCHED).unwrap();
    assert_eq!((shrunk.before.ticks, shrunk.before.presses), (HOUR, HOUR / 50 * 4 + 3));
    assert_eq!(pressed(&shrunk.trace), ["1.a", "1.b", "1.c"]);
    assert_eq!(shrunk.after, Size { ticks: 3, players: 1, presses: 3, commands: 0, rollbacks: 1 });
    assert_eq!((shrunk.extent, &*desync(&shrunk.verdict).fields[0].path), (Extent::Minimal, "finishers"));
    assert_fails_from_a_file(&shrunk, &*game, Cause::Rollback);
}

#[test]
fn an_interrupted_shrink_keeps_a_smaller_trace_that_still_fails() {
    let game = coins::<COMBO>();
    let candidates = AtomicU32::new(0);
    let watcher = |progress: Progress<'_>| {
        let counted = u32::from(progress.stage.contains("dropping"));
        if candidates.fetch_add(counted, Ordering::Relaxed) < 12 { Ok(()) } else { Err(Cancelled) }
    };
    let shrunk = shrink(&combo(2000), &*game, &watcher).unwrap();
    assert_eq!(shrunk.extent, Extent::Interrupted);
    assert!((4..1839).contains(&shrunk.after.ticks), "{}", shrunk.after);
    assert_fails_from_a_file(&shrunk, &*game, Cause::Rollback);
}

#[test]
fn a_fault_that_only_a_wrong_guess_shows_keeps_that_guess() {
    // Player 1 taps on tick 5. The peer guesses that they hold on through tick 6, and takes that back.
    let game = coins::<UNSAVED>();
    let sure = Request::Step(PlayerSet::EMPTY);
    let guess = Request::Step(PlayerSet(0b10));
    let held = Request::Assume(player(1), [true, false, false, false].map(Into::into).into());
    let requests =
        [vec![sure.clone(); 6], vec![held, Request::Save, guess, Request::Load(1)], vec![sure; 34]];
    let trace =
        with_history(&*game, inputs(&*game, 40, &[(1, "a", 5..6)]), requests.concat().into_iter().collect());
    let shrunk = shrink(&trace, &*game, UNWATCHED).unwrap();
    assert_eq!(shrunk.after, Size { ticks: 2, players: 1, presses: 1, commands: 0, rollbacks: 1 });
    assert_eq!(told(&shrunk.verdict), "1 rollback [coins: expected 1, actual 2]");
}

#[test]
fn a_fault_that_only_the_recording_shows_loses_just_its_tail() {
    let trace = recorded(&*coins::<SOUND>(), 500, &[(0, "b", 2..3), (1, "a", 18..19)]);
    let game = coins::<CHANGED>();
    let shrunk = shrink(&trace, &*game, UNWATCHED).unwrap();
    assert_eq!((shrunk.extent, shrunk.after.ticks, shrunk.after.presses), (Extent::TailOnly, 19, 2));
    assert_fails_from_a_file(&shrunk, &*game, Cause::GameChanged);
}

#[test]
fn a_trace_that_passes_cannot_be_shrunk() {
    let game = coins::<SOUND>();
    assert!(matches!(shrink(&recorded(&*game, 9, &[]), &*game, UNWATCHED), Err(SearchError::NothingFails)));
}

#[test]
fn whatever_a_sweep_finds_shrinks_to_one_press_and_one_rollback() {
    let game = coins::<UNSAVED>();
    for seed in 0..24 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut presses = Vec::new();
        for (who, button) in [(0, "a"), (1, "a"), (0, "walk"), (1, "b")] {
            let holds = (0..8).map(|part| part * 40 + random.u64(0..20)..part * 40 + random.u64(20..39));
            presses.extend(holds.map(|held| (who, button, held)));
        }
        let mut trace = inputs(&*game, 320, &presses);
        let away = random.u64(1..100);
        let absence = [(away, false), (away + random.u64(1..50), true)];
        trace.body.presence.extend(absence.map(|(tick, joined)| Presence {
            tick: Tick(tick),
            player: player(1),
            joined,
        }));
        let order =
            |tick| Command { tick: Tick(tick), player: player(0), name: String::new(), value: 1.into() };
        trace.body.commands = (random.u64(0..9)..320).step_by(9).map(order).collect();

        let found = sweep(&trace, &*game, 5, UNWATCHED).unwrap().reproducer.unwrap();
        let shrunk = shrink(&found, &*game, UNWATCHED).unwrap();
        let Size { ticks, presses, commands, rollbacks, .. } = shrunk.after;
        assert_eq!((shrunk.extent, presses, commands, rollbacks), (Extent::Minimal, 1, 0, 1), "seed {seed}");
        assert!(ticks <= 2, "seed {seed}: {}", shrunk.after);
        assert_fails_from_a_file(&shrunk, &*game, Cause::Rollback);
    }
}

#[test]
fn a_fault_that_needs_the_whole_match_stalls_after_a_bounded_number_of_tries() {
    /// Its load loses `coins`, but only from the 600th on.
    #[derive(Clone, Serialize)]
    struct Hoard(u32);

    impl RustGame for Hoard {
        const NAME: &str = "hoard";
        type Input = Pad;
        type Setup = ();

        fn start((): ()) -> Self {
            Self(0)
        }

        fn step(&mut self, turn: &Turn<'_, Pad>) {
            self.0 += u32::from(turn.input(0).a && !turn.previous(0).a);
        }

        fn saves() -> Saves<Self> {
            Saves::with(Self::clone, |game, saved| game.0 = if game.0 < 600 { saved.0 } else { game.0 })
        }
    }

    let game = source::<Hoard>();
    let tries = AtomicU32::new(0);
    let taps: Vec<_> = (0..600).map(|tap| (0, "a", 2 * tap..2 * tap + 1)).collect();
    let trace = with_history(&*game, inputs(&*game, 1200, &taps), rolling_back(1200, 1200, 2));
    let watcher = |progress: Progress<'_>| {
        tries.fetch_add(progress.stage.contains("dropping ticks").into(), Ordering::Relaxed);
        Ok(())
    };
    let shrunk = shrink(&trace, &*game, &watcher).unwrap();
    assert_eq!((shrunk.extent, shrunk.after.presses), (Extent::Stalled, 600));
    assert!(tries.into_inner() < 2000, "trying every piece of every size takes 2,400");
    assert_fails_from_a_file(&shrunk, &*game, Cause::Rollback);
}

/// A game whose load loses a counter that only starts on tick 2,000.
#[derive(Clone, Default, Serialize)]
struct Overtime(u32);

impl RustGame for Overtime {
    const NAME: &str = "overtime";
    type Input = Pad;
    type Setup = ();

    fn start((): ()) -> Self {
        Self(0)
    }

    fn step(&mut self, turn: &Turn<'_, Pad>) {
        self.0 += u32::from(turn.tick() >= Tick(2000));
    }

    fn saves() -> Saves<Self> {
        Saves::with(Self::clone, |_, _| {})
    }
}

#[test]
fn a_fault_on_a_fixed_tick_keeps_the_ticks_before_it() {
    let game = source::<Overtime>();
    let trace = with_history(&*game, inputs(&*game, 3000, &[(1, "a", 18..60)]), rolling_back(3000, 20, 4));
    let shrunk = shrink(&trace, &*game, UNWATCHED).unwrap();
    assert_eq!(shrunk.after, Size { ticks: 2001, players: 0, presses: 0, commands: 0, rollbacks: 1 });
    assert_fails_from_a_file(&shrunk, &*game, Cause::Rollback);
}
