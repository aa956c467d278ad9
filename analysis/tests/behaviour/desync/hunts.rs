use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::ThreadId;

use netinput_analysis::desync::{Cause, Explanation, Hunt, SearchError, sweep, synctest, verify};
use netinput_analysis::parallel::cores;
use netinput_formats::trace::GameIdentity;
use netinput_runner::game::{Game, GameError, Sandbox, SharedGame};
use netinput_runner::progress::UNWATCHED;

use super::*;

const TAP: [(usize, &str, Range<u64>); 1] = [(1, "a", 18..19)];

fn sync_test(game: &dyn GameSource, ticks: u64, distance: u32) -> Hunt {
    synctest(&inputs(game, ticks, &TAP), game, distance, UNWATCHED).unwrap()
}

/// The verdict on a hunt's trace, once that has been through a file.
fn replayed(hunt: &Hunt, game: &dyn GameSource) -> Verdict {
    let bytes = hunt.reproducer.as_ref().unwrap().to_bytes().unwrap();
    verify(&Trace::from_bytes(&bytes).unwrap(), game).unwrap()
}

#[test]
fn a_sound_game_passes_a_sync_test_of_any_distance() {
    for distance in [1, 7, 100, 4096] {
        let hunt = sync_test(&*coins::<SOUND>(), 300, distance);
        assert_eq!((hunt.verdict.is_ok(), hunt.verdict.ticks, hunt.reproducer), (true, 300, None));
    }
}

#[test]
fn a_sync_test_finds_an_unsaved_field_and_its_trace_reproduces_that() {
    let game = coins::<UNSAVED>();
    // The first load after the coin of tick 18 leaves from tick 19.
    for (distance, found) in [
        (1, "18 rollback [coins: expected 1, actual 2]"),
        (7, "12 rollback [coins: expected 0, actual 1]"),
        (30, "0 rollback [coins: expected 0, actual 1]"),
    ] {
        let hunt = sync_test(&*game, 2000, distance);
        assert_eq!([told(&hunt.verdict), told(&replayed(&hunt, &*game))], [found; 2]);
    }
}

#[test]
fn a_sync_test_checks_the_last_tick_too() {
    assert_eq!(desync(&sync_test(&*coins::<UNSAVED>(), 19, 7).verdict).tick, Tick(12));
}

#[test]
fn a_sync_test_finds_a_load_that_always_loses_the_same_thing() {
    assert_eq!(
        told(&sync_test(&*coins::<RESET>(), 100, 7).verdict),
        "19 rollback [coins: expected 1, actual 0]"
    );
}

#[test]
fn a_sync_test_of_nothing_is_an_error() {
    let game = coins::<SOUND>();
    assert!(matches!(synctest(&inputs(&*game, 0, &[]), &*game, 7, UNWATCHED), Err(SearchError::NoTicks)));
    assert!(matches!(synctest(&inputs(&*game, 9, &[]), &*game, 0, UNWATCHED), Err(SearchError::Distance(0))));
}

#[test]
fn a_sweep_passes_a_sound_game_and_gives_a_trace_for_a_faulty_one() {
    let trace = inputs(&*coins::<SOUND>(), 400, &TAP);
    let verdict = sweep(&trace, &*coins::<SOUND>(), 10, UNWATCHED).unwrap().verdict;
    assert_eq!(verdict.headline(), "ok, 400 ticks agree over 10 links");

    let game = coins::<UNSAVED>();
    let hunt = sweep(&trace, &*game, 10, UNWATCHED).unwrap();
    let found = desync(&hunt.verdict);
    assert_eq!((found.cause(), &*found.fields[0].path), (Cause::Rollback, "coins"));
    assert_eq!(told(&replayed(&hunt, &*game)), told(&hunt.verdict));
    assert_eq!(sweep(&trace, &*game, 10, UNWATCHED).unwrap().reproducer, hunt.reproducer, "the same twice");
}

#[test]
fn a_sweep_finds_what_no_sync_test_can_because_it_guesses() {
    let game = coins::<WARY>();
    let trace = inputs(&*game, 100, &[(1, "a", 18..60)]);
    assert!(synctest(&trace, &*game, 7, UNWATCHED).unwrap().verdict.is_ok());
    assert_eq!(
        desync(&sweep(&trace, &*game, 10, UNWATCHED).unwrap().verdict).explanation,
        Explanation::ActsOnGuess
    );
}

/// A game that claims some sandbox or none, and notes the threads that it is opened on.
struct Claiming {
    game: SharedGame,
    sandbox: Option<Sandbox>,
    threads: Mutex<HashSet<ThreadId>>,
}

impl GameSource for Claiming {
    fn identity(&self) -> &GameIdentity {
        self.game.identity()
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        self.threads.lock().unwrap().insert(std::thread::current().id());
        self.game.open()
    }

    fn sandbox(&self) -> Option<Sandbox> {
        self.sandbox
    }
}

#[test]
fn a_sweep_replays_links_at_once_only_where_copies_share_nothing_and_stops_at_the_same_one() {
    let trace = inputs(&*coins::<SOUND>(), 400, &TAP);
    let swept = |sandbox| {
        let game = Claiming { game: coins::<UNSAVED>(), sandbox, threads: Mutex::default() };
        let verdict = sweep(&trace, &game, 10, UNWATCHED).unwrap().verdict;
        let found = (desync(&verdict).tick, verdict.notes.last().cloned());
        (found, game.threads.into_inner().unwrap().len())
    };
    let (found, threads) = swept(None);
    assert_eq!(threads, 1);
    assert_eq!(swept(Some(Sandbox { memory_limit: Some(1 << 30) })), (found.clone(), 1));
    let (found_at_once, threads) = swept(Some(Sandbox { memory_limit: None }));
    assert_eq!(found_at_once, found);
    assert_eq!(threads > 1, cores().get() > 1);
}

/// A game whose load loses `coins`, which its checksum leaves out.
#[derive(Clone, Serialize)]
struct Unhashed(Coins<UNSAVED>);

impl RustGame for Unhashed {
    const NAME: &str = "coins";
    type Input = Pad;
    type Setup = ();

    fn start((): ()) -> Self {
        Self(Coins::default())
    }

    fn step(&mut self, turn: &Turn<'_, Pad>) {
        self.0.step(turn);
    }

    fn checksum(&self) -> Option<u128> {
        Some(self.0.steps.into())
    }

    fn saves() -> Saves<Self> {
        Saves::with(Self::clone, |game, saved| game.0 = Coins { coins: game.0.coins, ..saved.0.clone() })
    }
}

#[test]
fn hunts_compare_states_for_what_the_checksum_leaves_out_unless_it_is_ignored() {
    let game = source::<Unhashed>();
    let trace = inputs(&*game, 1000, &[(0, "walk", 5..900), (1, "a", 18..19)]);
    let hunts =
        |game: &dyn GameSource| [synctest(&trace, game, 7, UNWATCHED), sweep(&trace, game, 10, UNWATCHED)];
    for hunt in hunts(&*game).map(Result::unwrap) {
        let found = desync(&hunt.verdict);
        assert_eq!((found.cause(), &*found.fields[0].path), (Cause::Rollback, "coins"));
        assert_eq!(told(&replayed(&hunt, &*game)), told(&hunt.verdict));
    }
    let ignoring = netinput_runner::choice::ignoring(game, ["coins".to_owned()].iter().collect());
    assert!(hunts(&*ignoring).into_iter().all(|hunt| hunt.unwrap().verdict.is_ok()));
}

/// A game that counts the ticks for which each player is in the match.
#[derive(Clone, Default, Serialize)]
struct Attendance([u32; 2]);

impl RustGame for Attendance {
    const NAME: &str = "attendance";
    type Input = Pad;
    type Setup = ();

    fn start((): ()) -> Self {
        Self::default()
    }

    fn step(&mut self, turn: &Turn<'_, Pad>) {
        turn.players().for_each(|player| self.0[player] += 1);
        self.0[1] += u32::from(turn.status(1) != Status::Absent);
    }

    fn saves() -> Saves<Self> {
        Saves::cloned()
    }
}

#[test]
fn a_player_who_has_left_is_not_brought_back_by_a_guess() {
    let game = source::<Attendance>();
    let mut trace = inputs(&*game, 400, &TAP);
    let away = [(50, false), (300, true)];
    trace.body.presence.extend(away.map(|(tick, joined)| Presence {
        tick: Tick(tick),
        player: player(1),
        joined,
    }));
    assert_eq!(
        sweep(&trace, &*game, 10, UNWATCHED).unwrap().verdict.headline(),
        "ok, 400 ticks agree over 10 links"
    );
}
