use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use netinput_analysis::desync::{Explanation, SearchError, Whose, verify, verify_watched};
use netinput_formats::Checksum;
use netinput_formats::trace::Checksums;
use netinput_runner::progress::{Cancelled, Progress, UNWATCHED};

use super::*;

const TAP: [(usize, &str, Range<u64>); 1] = [(1, "a", 18..19)];

#[test]
fn a_sound_game_passes_with_and_without_its_rollbacks() {
    let game = coins::<SOUND>();
    let trace = with_history(&*game, inputs(&*game, 50, &TAP), rolling_back(50, 10, 4));
    let verdict = verify(&trace, &*game).unwrap();
    assert_eq!((verdict.is_ok(), verdict.ticks), (true, 50));
}

#[test]
fn a_trace_with_no_checksum_is_an_error() {
    let game = coins::<SOUND>();
    assert!(matches!(verify(&inputs(&*game, 50, &TAP), &*game), Err(SearchError::NoChecksums)));
}

#[test]
fn reproducing_a_peers_wrong_checksums_is_a_rollback_desync() {
    let game = coins::<UNSAVED>();
    let trace = with_history(&*game, inputs(&*game, 50, &TAP), rolling_back(50, 10, 4));
    let verdict = verify(&trace, &*game).unwrap();
    // The load at tick 20 goes back to tick 16, with the coin of tick 18 still in hand.
    assert_eq!(told(&verdict), "16 rollback [coins: expected 0, actual 1]");
    assert_eq!(
        (verdict.ticks, &desync(&verdict).explanation),
        (16, &Explanation::LoadIncomplete { reproduced: true })
    );
}

#[test]
fn a_load_that_broke_since_the_recording_fails_though_the_plain_run_matches() {
    let sound = coins::<SOUND>();
    let trace = with_history(&*sound, inputs(&*sound, 50, &TAP), rolling_back(50, 10, 4));
    let verdict = verify(&trace, &*coins::<UNSAVED>()).unwrap();
    assert_eq!(told(&verdict), "16 rollback [coins: expected 0, actual 1]");
    assert_eq!(desync(&verdict).explanation, Explanation::LoadIncomplete { reproduced: false });
}

/// Player 1 is guessed on one tick, with `a` held or not, and nothing is rolled back.
fn guessing(ticks: u64, tick: u64, held: bool) -> History {
    let assumed = Request::Assume(player(1), [held, false, false, false].map(Into::into).into());
    let steps = (0..ticks).map(|now| Request::Step(PlayerSet(u64::from(now == tick) << 1)));
    [assumed].into_iter().chain(steps).collect()
}

#[test]
fn a_wrong_guess_that_was_never_rolled_back_is_not_blamed_on_a_load() {
    let game = coins::<SOUND>();
    let verdict =
        verify(&with_history(&*game, inputs(&*game, 50, &TAP), guessing(50, 18, false)), &*game).unwrap();
    assert!(told(&verdict).starts_with("18 inputs [coins: expected 1, actual 0"));
    assert_eq!(
        desync(&verdict).explanation,
        Explanation::GuessKept {
            player: netinput_formats::PlayerIds::default().show(player(1)),
            tick: Tick(18)
        }
    );
}

#[test]
fn a_game_that_reads_whether_an_input_is_a_guess_is_told_so() {
    let game = coins::<WARY>();
    let verdict =
        verify(&with_history(&*game, inputs(&*game, 50, &TAP), guessing(50, 18, true)), &*game).unwrap();
    assert_eq!((desync(&verdict).tick, &desync(&verdict).explanation), (Tick(18), &Explanation::ActsOnGuess));
}

#[test]
fn another_build_is_game_changed_with_fields_from_the_next_stored_state() {
    let old = coins::<SOUND>();
    let trace = with_state(&*old, with_state(&*old, recorded(&*old, 50, &TAP), 5), 30);
    let verdict = verify(&trace, &*coins::<CHANGED>()).unwrap();
    assert_eq!(told(&verdict), "18 game-changed [coins: expected 1, actual 2]");
    assert_eq!(desync(&verdict).fields_tick, Some(Tick(30)));
}

#[test]
fn with_no_evidence_the_cause_is_unknown_and_the_verdict_says_what_to_record() {
    let verdict = verify(&recorded(&*coins::<SOUND>(), 50, &TAP), &*coins::<CHANGED_UNNAMED>()).unwrap();
    assert_eq!(told(&verdict), "18 unknown []");
    assert!(verdict.notes[0].contains("Give the recorder the game's state"), "{verdict}");
    let tried = "30 runs agreed with each other. Tried: a run that is drawn, checksums of guessed ticks, a second \
        match, inputs moved by a few ticks, a run as another local player, a sync test, a run that waits.";
    assert_eq!(verdict.notes[1], tried);
    assert_eq!(verdict.next_step().unwrap().1, "netinput-replay report TRACE -o bug.zip");
}

#[test]
fn a_trace_that_lacks_its_rollbacks_gets_a_sync_test() {
    let game = coins::<UNSAVED>();
    let mut trace = with_history(&*game, inputs(&*game, 50, &TAP), rolling_back(50, 10, 4));
    trace.body.history = History::default();
    let verdict = verify(&trace, &*game).unwrap();
    assert!(told(&verdict).starts_with("16 rollback [coins"), "{verdict}");
    assert!(verdict.notes[0].contains("a sync test stood in"), "{verdict}");
}

#[test]
fn a_sync_test_that_fails_only_long_before_the_recording_does_is_not_its_cause() {
    let game = coins::<UNSAVED>();
    let mut trace = inputs(&*game, 99, &TAP);
    trace.body.checksums = recorded(&*game, 99, &[(1, "a", 18..19), (0, "walk", 80..81)]).body.checksums;
    let verdict = verify(&trace, &*game).unwrap();
    assert_eq!(told(&verdict), "80 unknown []");
    assert!(verdict.notes[0].starts_with("a sync test differs from tick 12 on"), "{verdict}");
}

#[test]
fn inputs_that_were_recorded_early_or_late_are_found_by_moving_them() {
    let game = coins::<SOUND>();
    let presses = |by: i64| {
        let held = |from: u64| from.saturating_add_signed(by)..(from + 3).saturating_add_signed(by);
        [(0, "a", held(20)), (1, "a", held(30)), (0, "walk", held(40))]
    };
    for by in [-10, -1, 3, 10] {
        let mut trace = inputs(&*game, 80, &presses(0));
        trace.body.checksums = recorded(&*game, 80, &presses(by)).body.checksums;
        let verdict = verify(&trace, &*game).unwrap();
        assert_eq!(desync(&verdict).explanation, Explanation::InputsShifted { whose: Whose::Everyone, by });
    }
}

#[test]
fn sparse_checksums_give_the_last_good_tick() {
    let old = coins::<SOUND>();
    let mut trace = inputs(&*old, 50, &TAP);
    let mut checksums = Checksums::default();
    let mut playback = Playback::new(old.open().unwrap(), &trace).unwrap();
    playback.checksums_until(Tick(50), |tick| tick.0 % 10 == 0, &mut checksums).unwrap();
    trace.body.checksums = checksums;
    let json = serde_json::to_value(verify(&trace, &*coins::<CHANGED>()).unwrap()).unwrap();
    assert_eq!([&json["tick"], &json["last_good"], &json["ticks"]], [20, 10, 2]);
    assert!(verify(&trace, &*old).unwrap().notes[0].contains("9 ticks after its last checksum"));
}

#[test]
fn a_wrong_checksum_before_the_first_tick_fails() {
    let game = coins::<SOUND>();
    let mut trace = recorded(&*game, 50, &TAP);
    trace.header.start.checksum = Some(Checksum(1));
    assert_eq!(told(&verify(&trace, &*game).unwrap()), "0 start []");
}

/// A fuse that `a` lights, and that burns for a second of the machine's time.
#[derive(Serialize)]
struct Fuse<const FAST_MACHINE: bool> {
    #[serde(skip)]
    lit: Option<(Instant, Tick)>,
    burnt: bool,
}

impl<const FAST_MACHINE: bool> RustGame for Fuse<FAST_MACHINE> {
    const NAME: &str = "fuse";
    type Input = Pad;
    type Setup = ();

    fn start((): ()) -> Self {
        Self { lit: None, burnt: false }
    }

    fn step(&mut self, turn: &Turn<'_, Pad>) {
        self.lit = self.lit.or(turn.input(1).a.then(|| (Instant::now(), turn.tick())));
        // Played in real time, that second is 60 ticks.
        let over = |(time, tick): (Instant, Tick)| match FAST_MACHINE {
            true => time.elapsed() >= Duration::from_secs(1),
            false => turn.tick() - tick >= 60,
        };
        self.burnt = self.lit.is_some_and(over);
    }
}

#[test]
fn a_clock_that_fast_replays_never_see_move_is_found_by_waiting() {
    let verdict = verify(&recorded(&*source::<Fuse<false>>(), 90, &TAP), &*source::<Fuse<true>>()).unwrap();
    assert_eq!(told(&verdict), "78 unrepeatable [burnt: expected false, actual true]");
    assert_eq!(desync(&verdict).explanation, Explanation::TimeMatters);
}

#[test]
fn a_cancelled_search_gives_no_verdict() {
    let game = coins::<SOUND>();
    let trace = recorded(&*game, 9000, &TAP);
    let calls = AtomicU32::new(0);
    let watcher = |_: Progress<'_>| match calls.fetch_add(1, Ordering::Relaxed) {
        0 => Ok(()),
        _ => Err(Cancelled),
    };
    assert!(matches!(verify_watched(&trace, &*game, &watcher), Err(SearchError::Cancelled(_))));
}

#[test]
fn both_sides_of_a_desync_can_be_read_over_time() {
    let game = coins::<UNSAVED>();
    let trace = with_history(&*game, inputs(&*game, 50, &TAP), rolling_back(50, 10, 4));
    let sides = desync(&verify(&trace, &*game).unwrap()).open_sides(&[&trace], Some(&game)).unwrap();
    let coins = sides.map(|side| {
        // Neither a run with rollbacks nor a game with a faulty load may be shown by seeking.
        let seeker = netinput_analysis::desync::SideSeeker::new(trace.clone().into());
        let series = side.seeking(&seeker).series("coins", Tick(15)..Tick(20), UNWATCHED).unwrap();
        series.into_iter().map(|(_, coins)| coins.to_string()).collect::<String>()
    });
    assert_eq!(coins, ["00011", "01122"]);
}

/// A game that crashes soon after it has gone wrong.
#[derive(Serialize)]
struct Brittle(Coins<CHANGED>);

impl RustGame for Brittle {
    const NAME: &str = "coins";
    const BUILD: &str = "3";
    type Input = Pad;
    type Setup = ();

    fn start((): ()) -> Self {
        Self(Coins::default())
    }

    fn step(&mut self, turn: &Turn<'_, Pad>) {
        self.0.step(turn);
        assert!(turn.tick() < Tick(25), "too many coins");
    }
}

#[test]
fn a_crash_after_the_desync_does_not_hide_it() {
    let old = coins::<SOUND>();
    let verdict = verify(&with_state(&*old, recorded(&*old, 50, &TAP), 18), &*source::<Brittle>()).unwrap();
    assert_eq!(told(&verdict), "18 game-changed [coins: expected 1, actual 2]");
    let error = verify(&recorded(&*old, 50, &[]), &*source::<Brittle>()).unwrap_err();
    assert!(error.to_string().contains("on tick 25: too many coins"), "{error}");
}
