use netinput_analysis::desync::{SearchError, diff, diff_watched};
use netinput_analysis::edit::cut;
use netinput_formats::input::Command;
use netinput_formats::trace::{Checksums, Start};
use netinput_formats::{Checksum, Value};
use netinput_runner::IgnoredPaths;
use netinput_runner::progress::UNWATCHED;

use super::*;

const TAP: [(usize, &str, Range<u64>); 1] = [(1, "a", 18..19)];

fn sound(ticks: u64) -> Trace {
    recorded(&*coins::<SOUND>(), ticks, &TAP)
}

/// The trace of a peer that joined late.
fn from(trace: &Trace, first: u64) -> Trace {
    let resume = netinput_formats::trace::Resume { players: PlayerSet(0b11), ..Default::default() };
    cut(trace, Start { first_tick: Tick(first), resume: Some(resume), ..Start::default() }, trace.ticks().end)
}

#[test]
fn traces_of_other_lengths_and_first_ticks_are_compared_where_they_overlap() {
    let verdict = diff(&sound(100), &from(&sound(200), 30)).unwrap();
    assert_eq!((verdict.is_ok(), verdict.ticks), (true, 70));
    assert_eq!(verdict.notes, ["the traces share 70 ticks, from 30 to 99."]);
}

#[test]
fn no_tick_or_no_checksum_in_common_is_an_error() {
    let error = diff(&sound(30), &from(&sound(200), 30)).unwrap_err().to_string();
    assert_eq!(
        error,
        "the traces have no tick in common: one has ticks 0 to 29, and the other ticks 30 to 199"
    );
    let on = |parity: u64| {
        let mut trace = sound(30);
        trace.body.checksums = (0..15).map(|n| (Tick(2 * n + parity), Checksum(0))).collect::<Checksums>();
        trace
    };
    assert!(matches!(diff(&on(0), &on(1)), Err(SearchError::NoCommonChecksums)));
}

#[test]
fn other_inputs_joins_and_commands_are_the_cause_inputs() {
    let held = recorded(&*coins::<SOUND>(), 50, &[(1, "a", 18..20)]);
    assert_eq!(
        told(&diff(&sound(50), &held).unwrap()),
        "19 inputs [inputs.1.a: expected false, actual true]"
    );

    let mut left = sound(50);
    left.body.presence.push(Presence { tick: Tick(7), player: player(1), joined: false });
    assert_eq!(told(&diff(&sound(50), &left).unwrap()), "7 inputs [players.1: removed, was true]");

    let ordering = |item: i32| {
        let mut trace = sound(50);
        let order = |tick, value: i32| Command {
            tick: Tick(tick),
            player: player(0),
            name: "Buy".into(),
            value: value.into(),
        };
        trace.body.commands = vec![order(3, 1), order(9, item)];
        trace
    };
    assert_eq!(
        told(&diff(&ordering(1), &ordering(2)).unwrap()),
        "9 inputs [commands[0].Buy: expected 1, actual 2]"
    );
}

#[test]
fn inputs_that_part_after_the_checksums_are_not_the_cause() {
    let other = recorded(&*coins::<CHANGED>(), 50, &[(1, "a", 18..19), (0, "b", 30..31)]);
    assert_eq!(told(&diff(&sound(50), &other).unwrap()), "18 game-changed []");
}

#[test]
fn another_set_up_is_the_cause_only_if_the_checksums_part() {
    let mut seeded = sound(50);
    seeded.header.start.setup = Value::Int(9);
    assert!(diff(&sound(50), &seeded).unwrap().is_ok());
    seeded.body.checksums = recorded(&*coins::<CHANGED>(), 50, &TAP).body.checksums;
    assert_eq!(told(&diff(&sound(50), &seeded).unwrap()), "18 start [setup: expected null, actual 9]");
}

/// A coin is worth one more than the set-up's `worth`. Nothing reads its `skin`.
#[derive(Serialize)]
struct Priced {
    #[serde(skip)]
    worth: u32,
    coins: u32,
}

impl RustGame for Priced {
    const NAME: &str = "priced";
    type Input = Pad;
    type Setup = (u32, u32);

    fn start((worth, _skin): (u32, u32)) -> Self {
        Self { worth, coins: 0 }
    }

    fn step(&mut self, turn: &Turn<'_, Pad>) {
        self.coins += u32::from(turn.input(1).a) * (1 + self.worth);
    }
}

fn priced(worth: i32, skin: i32) -> Trace {
    let game = source::<Priced>();
    let mut trace = inputs(&*game, 400, &[(1, "a", 300..301)]);
    trace.header.start.setup = Value::List(vec![worth.into(), skin.into()]);
    rerecord(&trace, &*game, InputsFrom::Stored, UNWATCHED).unwrap()
}

#[test]
fn a_set_up_that_hundreds_of_checksums_agree_after_is_the_cause_only_if_a_run_with_it_shows_that() {
    let game = source::<Priced>();
    let replayed =
        |b: &Trace| diff_watched(&priced(0, 0), b, Some(&*game), IgnoredPaths::NONE, UNWATCHED).unwrap();
    let dearer = priced(1, 0);
    assert_eq!(told(&diff(&priced(0, 0), &dearer).unwrap()), "300 unknown []");
    assert_eq!(told(&replayed(&dearer)), "300 start [setup[0]: expected 0, actual 1]");

    let mut other_skin = priced(0, 1);
    other_skin.body.checksums = dearer.body.checksums;
    let verdict = replayed(&other_skin);
    assert_eq!(told(&verdict), "300 unknown []");
    assert!(verdict.to_string().contains("Not reproduced: OTHER"), "{verdict}");
}

#[test]
fn floats_a_few_steps_apart_point_to_the_platform_only_where_that_differs() {
    let peer = |arch: &str, angle: f32| {
        let mut trace = sound(50);
        trace.header.arch = arch.into();
        trace.body.states.push(Tick(20), Value::Map(vec![("angle".into(), Value::F32(angle))])).unwrap();
        trace
    };
    let points_to_it = |other| {
        let notes = diff(&peer("x86_64", 1.0), &other).unwrap().notes;
        notes.iter().any(|note| note.contains("by at most 1 step, which points to the platform"))
    };
    assert!(points_to_it(peer("aarch64", 1.0_f32.next_up())));
    assert!(!points_to_it(peer("x86_64", 1.0_f32.next_up())) && !points_to_it(peer("aarch64", 2.0)));
}

#[test]
fn without_the_game_a_rollback_fault_is_unknown_and_with_it_the_peer_is_named() {
    let game = coins::<UNSAVED>();
    let faulty = with_history(&*game, inputs(&*game, 50, &TAP), rolling_back(50, 10, 4));
    let alone = diff(&sound(50), &faulty).unwrap();
    assert_eq!(told(&alone), "16 unknown []");
    assert_eq!(alone.next_step().unwrap().1, "netinput-replay diff TRACE OTHER --exec COMMAND");

    let replayed = diff_watched(&sound(50), &faulty, Some(&*game), IgnoredPaths::NONE, UNWATCHED).unwrap();
    assert_eq!(told(&replayed), "16 rollback [coins: expected 0, actual 1]");
    assert_eq!(replayed.next_step().unwrap().1, "netinput-replay shrink OTHER -o OTHER-small.ron.zst");
}

#[test]
fn states_that_differ_under_equal_checksums_are_a_desync() {
    let [a, b] = [coins::<SOUND>(), coins::<CHANGED>()].map(|game| with_state(&*game, sound(50), 20));
    assert_eq!(told(&diff(&a, &b).unwrap()), "20 unknown [coins: expected 1, actual 2]");
}
