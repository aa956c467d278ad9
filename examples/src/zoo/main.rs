//! A zoo of small two-player games, each with a real bug and a mended twin.
//!
//! The `ZOO` variable picks the game, so that the processes which netinput starts pick the same.
//! `zoo play FOLDER [TICKS]` has two peers play it and record. Any other arguments are
//! `netinput-replay`'s, with the game built in.

mod exhibit;
mod games;
mod peer;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use exhibit::{Exhibit, Replayed};
use games::different_inputs::Skaters;
use games::drawn_random::Sparks;
use games::early_inputs::Gallery;
use games::extra_draw::Mine;
use games::float_sum::Barge;
use games::guessed_checksums::Tug;
use games::hash_order::Crates;
use games::load_order::Archers;
use games::local_player::Cloak;
use games::machine_language::Armoury;
use games::rare_tie::Turret;
use games::start_state::Treasure;
use games::static_counter::Bullets;
use games::unsaved_field::Dash;
use games::wall_clock::Cannon;
use games::wrong_bytes::Drums;

const TICKS: usize = 600;

type Entry = (&'static str, fn() -> ExitCode);

/// A game as the host's build has it, and as the guest's does.
fn entry<Host: Exhibit, Guest: Exhibit>() -> Entry {
    (Host::NAME, run::<Host, Guest>)
}

fn entries<const MENDED: bool>() -> [Entry; 16] {
    [
        entry::<Mine<MENDED>, Mine<MENDED>>(),
        entry::<Dash<MENDED>, Dash<MENDED>>(),
        entry::<Bullets<MENDED>, Bullets<MENDED>>(),
        entry::<Crates<MENDED>, Crates<MENDED>>(),
        entry::<Sparks<MENDED>, Sparks<MENDED>>(),
        entry::<Cannon<MENDED>, Cannon<MENDED>>(),
        entry::<Barge<1, MENDED>, Barge<4, MENDED>>(),
        entry::<Treasure<MENDED>, Treasure<MENDED>>(),
        entry::<Skaters<MENDED>, Skaters<MENDED>>(),
        entry::<Drums<MENDED>, Drums<MENDED>>(),
        entry::<Cloak<MENDED>, Cloak<MENDED>>(),
        entry::<Armoury<MENDED>, Armoury<MENDED>>(),
        entry::<Gallery<MENDED>, Gallery<MENDED>>(),
        entry::<Tug<MENDED>, Tug<MENDED>>(),
        entry::<Archers<MENDED>, Archers<MENDED>>(),
        entry::<Turret<MENDED>, Turret<MENDED>>(),
    ]
}

fn main() -> ExitCode {
    let asked = std::env::var("ZOO").unwrap_or_default();
    let (name, entries) = match asked.strip_suffix("-mended") {
        Some(name) => (name, entries::<true>()),
        None => (asked.as_str(), entries::<false>()),
    };
    if let Some((_, run)) = entries.iter().find(|entry| entry.0 == name) {
        return run();
    }
    eprintln!("Set ZOO to one of these games, or add -mended for its twin without the bug:");
    entries.iter().for_each(|(name, _)| eprintln!("  {name}"));
    eprintln!("Then run `zoo play FOLDER [TICKS]`, or any command of netinput-replay.");
    ExitCode::from(2)
}

fn run<Host: Exhibit, Guest: Exhibit>() -> ExitCode {
    let arguments: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let play = || {
        let folder = Path::new(arguments.get(1).context("name the folder to record into")?);
        let ticks = arguments.get(2).map_or(Ok(TICKS), |ticks| ticks.parse()).context("TICKS is a number")?;
        match arguments[0].as_str() {
            "play" => peer::host::<Host>(folder, ticks, &[&["guest".into()], &arguments[1..]].concat()),
            _ => peer::guest::<Guest>(folder, ticks),
        }
    };
    match arguments.first().map(String::as_str) {
        Some("play" | "guest") => play().map_or_else(
            |error: anyhow::Error| {
                eprintln!("error: {error:#}");
                ExitCode::from(2)
            },
            |()| ExitCode::SUCCESS,
        ),
        _ => netinput_replay::main::<Replayed<Host>>(),
    }
}
