//! A Rust game's binary, driven as a process.

use std::path::Path;

use netinput_analysis::desync::{differences, synctest, verify};
use netinput_examples::coins::Coins;
use netinput_formats::Tick;
use netinput_formats::trace::Trace;
use netinput_replay::game::rust;
use netinput_runner::Playback;
use netinput_runner::game::SharedGame;
use netinput_runner::process::{Launch, Program};
use netinput_runner::progress::UNWATCHED;

use crate::plain_game::{TRACE, record};

fn recorded() -> Trace {
    Trace::open(&record().path().join(TRACE)).unwrap()
}

fn served(trace: &Trace, arguments: &[&str]) -> SharedGame {
    let launch = Launch::direct(Path::new(env!("CARGO_BIN_EXE_coins-replay")), arguments);
    Program::start(launch).unwrap().source(Some(&trace.header)).unwrap()
}

#[test]
fn the_binary_speaks_the_protocol_with_or_without_being_told_to() {
    let trace = recorded();
    for arguments in [&["serve"][..], &[]] {
        let game = served(&trace, arguments);
        let verdict = verify(&trace, &*game).unwrap();
        assert!(verdict.is_ok() && verdict.ticks == 600, "{verdict}");
        assert!(synctest(&trace, &*game, 7, UNWATCHED).unwrap().verdict.is_ok());
    }
}

#[test]
fn a_served_game_shows_the_state_that_it_has_in_this_process() {
    let trace = recorded();
    let [here, there] = [rust::source::<Coins>(), served(&trace, &[])].map(|game| {
        let mut playback = Playback::new(game.open().unwrap(), &trace).unwrap();
        playback.run_until(Tick(300)).unwrap();
        playback.running().game().state().unwrap()
    });
    assert_eq!(differences(&here, &there), []);
}

#[test]
fn a_panic_in_a_batch_is_an_error_with_its_tick() {
    let mut trace = recorded();
    // The game has two walkers.
    trace.body.commands[0].player = netinput_formats::PlayerId::new(5).unwrap();
    let error = verify(&trace, &*served(&trace, &[])).unwrap_err().to_string();
    assert!(error.contains("on tick 200") && error.contains("index out of bounds"), "{error}");
}
