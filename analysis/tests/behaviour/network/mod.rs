//! Late inputs: the two models, their links, and what is found in their traces.

mod by_hand;
mod crowds;
mod links;
mod properties;
mod tally;
mod true_findings;
mod tuning;
mod watching;

use netinput_analysis::findings::{FindingKind, findings};
use netinput_analysis::netcode::{Mode, Outcome, Settings, Stretch, simulate};
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerSet, Tick};
use netinput_runner::live::play_script;
use tally::Source;

use crate::player;

/// A match of the sound tally game.
fn played(ticks: u64, players: &str, steps: &str) -> Trace {
    let script = format!("(tick_rate: 60, ticks: {ticks}, players: [{players}], steps: [{steps}])");
    play_script(&script.parse().unwrap(), &Source::sound()).unwrap().trace
}

/// The steps that hold a player's `jump` from each first tick to each last.
fn presses(player: usize, held: &[(u64, u64)]) -> String {
    let step = |tick, down| format!(r#"Input(tick: {tick}, player: {player}, set: {{"jump": {down}}}),"#);
    held.iter().map(|&(first, last)| step(first, true) + &step(last + 1, false)).collect()
}

fn keeping_all(mode: Mode) -> Settings {
    Settings { keep: PlayerSet::ALL, ..Settings::new(mode) }
}

/// Reads `PLAYER:FIRST-LAST` or `PLAYER:TICK`.
fn stretch(written: &str) -> Stretch {
    let numbers: Vec<u64> = written.split([':', '-']).map(|number| number.parse().unwrap()).collect();
    Stretch {
        player: player(numbers[0] as usize),
        first: Tick(numbers[1]),
        last: Tick(numbers[numbers.len() - 1]),
    }
}

fn late(mode: Mode, written: &str) -> Settings {
    Settings { late: vec![stretch(written)], ..keeping_all(mode) }
}

fn run(trace: &Trace, settings: &Settings) -> Outcome {
    simulate(trace, Some(&Source::sound()), settings).unwrap()
}

/// The tick, the player and the amount of each finding of a kind.
fn found(trace: &Trace, kind: FindingKind) -> Vec<(u64, usize, Option<u64>)> {
    let of_kind = findings(trace).into_iter().filter(|finding| finding.kind == kind);
    of_kind.map(|finding| (finding.tick.0, finding.player.unwrap().index(), finding.amount)).collect()
}
