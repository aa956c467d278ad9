//! Faults that strike on some runs only. Each game draws from a seeded generator of its own thread.

use netinput_analysis::desync::{Cause, Explanation, shrink, verify};
use netinput_formats::trace::Marker;
use netinput_recorder::ledger::DESYNC_NOTE;

use super::*;

const TAP: [(usize, &str, Range<u64>); 1] = [(1, "a", 18..19)];
const SEEDS: Range<u64> = 0..100;

const NEVER: u8 = 0;
/// One match in three counts its coins double.
const AT_START: u8 = 1;
/// One match in three does so once it has loaded.
const ON_LOAD: u8 = 2;

#[derive(Clone, Serialize)]
struct Lucky<const STRIKES: u8> {
    steps: u64,
    coins: u32,
    #[serde(skip)]
    is_struck: bool,
    #[serde(skip)]
    has_loaded: bool,
}

impl<const STRIKES: u8> RustGame for Lucky<STRIKES> {
    const NAME: &str = "lucky";
    const BUILD: &str = if STRIKES == NEVER { "1" } else { "2" };
    type Input = Pad;
    type Setup = ();

    fn start((): ()) -> Self {
        Self { steps: 0, coins: 0, is_struck: STRIKES != NEVER && fastrand::u8(..3) == 0, has_loaded: false }
    }

    fn step(&mut self, turn: &Turn<'_, Pad>) {
        let doubles = self.is_struck && (STRIKES == AT_START || self.has_loaded);
        self.steps += u64::from(turn.input(0).walk);
        self.coins += u32::from(turn.input(1).a) << u32::from(doubles);
    }

    fn saves() -> Saves<Self> {
        Saves::with(Self::clone, |game, saved| *game = Self { has_loaded: true, ..saved.clone() })
    }
}

/// A trace with rollbacks of a match that saw a desync, whether it was struck or the other peer was.
fn peer<const STRIKES: u8>(struck: bool, presses: &[(usize, &str, Range<u64>)]) -> Trace {
    let game = source::<Lucky<STRIKES>>();
    let sound = recorded(&*source::<Lucky<NEVER>>(), 50, presses);
    let play = || with_history(&*game, inputs(&*game, 50, presses), rolling_back(50, 10, 4));
    let mut trace = std::iter::repeat_with(play)
        .find(|trace| (trace.body.checksums != sound.body.checksums) == struck)
        .unwrap();
    trace.body.markers.push(Marker { tick: Tick(20), note: DESYNC_NOTE.into() });
    trace
}

#[test]
fn a_fault_of_one_run_in_three_is_never_passed_or_blamed_on_rollbacks_drawing_or_the_build() {
    for seed in SEEDS {
        fastrand::seed(seed);
        let mut trace = peer::<AT_START>(seed % 2 == 0, &TAP);
        trace.header.game.build = "older".into();
        let verdict = verify(&trace, &*source::<Lucky<AT_START>>()).unwrap();
        assert!(told(&verdict).starts_with("18 unrepeatable [coins"), "seed {seed}: {verdict}");
        assert_eq!(desync(&verdict).explanation, Explanation::RunsDiffer, "seed {seed}");
    }
}

#[test]
fn a_load_that_fails_one_time_in_three_is_still_the_cause() {
    for seed in SEEDS.step_by(9) {
        fastrand::seed(seed);
        let verdict = verify(&peer::<ON_LOAD>(seed % 2 == 0, &TAP), &*source::<Lucky<ON_LOAD>>()).unwrap();
        assert_eq!(told(&verdict), "18 rollback [coins: expected 1, actual 2]", "seed {seed}");
    }
}

#[test]
fn a_trace_that_recorded_a_desync_says_so_when_it_passes() {
    let verdict = verify(&peer::<NEVER>(false, &TAP), &*source::<Lucky<NEVER>>()).unwrap();
    assert!(verdict.is_ok() && verdict.notes[0].contains("a desync was reported at tick 20"), "{verdict}");
    assert!(verdict.notes[1].starts_with("30 runs agreed"), "{verdict}");
}

#[test]
fn a_fault_that_strikes_by_chance_shrinks_to_a_trace_that_always_fails() {
    let game = source::<Lucky<AT_START>>();
    for seed in SEEDS.step_by(10) {
        fastrand::seed(seed);
        let trace = peer::<AT_START>(true, &[(0, "walk", 3..9), (0, "walk", 12..30), (1, "a", 18..19)]);
        let shrunk = shrink(&trace, &*game, UNWATCHED).unwrap();
        assert!(shrunk.after.ticks <= 2 && shrunk.after.presses == 1, "seed {seed}: {}", shrunk.after);
        for _ in 0..10 {
            assert_eq!(desync(&verify(&shrunk.trace, &*game).unwrap()).cause(), Cause::Unrepeatable);
        }
    }
}
