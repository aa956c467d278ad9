//! How long `explore` takes to find the faults that are planted in Vault, beside random bots.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use netinput_examples::vault::Vault;
use netinput_formats::{PlayerSet, Value};
use netinput_runner::game::rust::source;
use netinput_runner::game::{GameSource, SharedGame};
use netinput_runner::live::{Driver, Options, Session};
use netinput_runner::process::{Launch, Program};

use crate::measure::{Row, Unit};
use crate::workload::Scale;

const SEEDS: u64 = 10;
/// The longest that a search may take.
const ALLOWED: Duration = Duration::from_secs(60);
/// The least time that the bots have for each seed. They have as long as the search took, if that is more.
const BOTS_TIME: Duration = Duration::from_secs(3);
/// How many times as long as that they have at the lock. Only so can ten seeds with no find show its target.
const LOCK_PATIENCE: u32 = 11;
/// The bots play matches of five minutes.
const MATCH_TICKS: u64 = 18_000;
const TICKS_BETWEEN_LOOKS: u64 = 1000;
const PYTHON: &str = "python3 -B vault.py";

/// A fault's name in the set-up, what it is behind, and the verdict that it gets.
const FAULTS: [(&str, &str, &str); 3] = [
    ("Lock", "eight exact inputs", "crash"),
    ("Map", "a distant place", "desync"),
    ("Together", "two players on one tick", "nan"),
];

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/python");
    let python = Program::start(Launch::shell(PYTHON, &folder))?.source(None)?;
    let games: [(&str, &str, &[&str], SharedGame); 2] = [
        ("Rust", "vault", &[], source::<Vault>()),
        ("Python", "netinput-replay", &["--exec", PYTHON], python),
    ];
    let mut rows = Vec::new();
    for (language, program, arguments, game) in games {
        for (fault, behind, verdict) in FAULTS {
            let mut search_time = Duration::ZERO;
            let mut slowest = Duration::ZERO;
            let mut bots_time = Duration::ZERO;
            let mut bots_finds = 0;
            for seed in scale.seed..scale.seed + SEEDS {
                let mut command = Command::new(std::env::current_exe()?.with_file_name(program));
                command.current_dir(&folder).arg("explore").args(arguments);
                let search = explore(command, fault, verdict, seed)?;
                search_time += search;
                slowest = slowest.max(search);
                let patience = if fault == "Lock" { LOCK_PATIENCE } else { 1 };
                let (time, found) = bots(&*game, fault, seed, BOTS_TIME.max(search * patience))?;
                bots_time += time;
                bots_finds += u32::from(found);
            }
            let what = format!("`explore`, {language}, {behind}");
            rows.push(Row {
                what: format!("{what}: mean time to the fault (bots found {bots_finds} of {SEEDS})"),
                unit: Unit::Seconds,
                ours: search_time.as_secs_f64() / SEEDS as f64,
                beside: if bots_finds == 0 {
                    "Random bots, all their time"
                } else {
                    "Random bots, for each find"
                },
                theirs: bots_time.as_secs_f64() / f64::from(bots_finds.max(1)),
                target: (fault == "Lock").then_some(0.01),
            });
            rows.push(Row {
                what: format!("{what}: slowest seed"),
                unit: Unit::Seconds,
                ours: slowest.as_secs_f64(),
                beside: "A minute",
                theirs: ALLOWED.as_secs_f64(),
                target: Some(1.0),
            });
        }
    }
    Ok(rows)
}

/// How long the search took. Shrinking is cut short, as it is not what is measured.
fn explore(mut command: Command, fault: &str, verdict: &str, seed: u64) -> anyhow::Result<Duration> {
    let folder = tempfile::tempdir()?;
    command.args(["--json", "--seconds", "600", "--shrink-seconds", "1"]);
    command.args(["--seed", &seed.to_string(), "--setup", &format!("{fault:?}")]);
    let output = command.arg("-o").arg(folder.path().join("found.ron.zst")).output()?;
    let line: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    ensure!(line["verdict"] == verdict, "seed {seed} did not find the fault {fault}: {line}");
    Ok(Duration::from_secs_f64(line["explored"]["seconds"].as_f64().context("the result has no time")?))
}

/// Has bots play on every core. Returns how long they did, and whether they came to the fault.
fn bots(game: &dyn GameSource, fault: &str, seed: u64, time: Duration) -> anyhow::Result<(Duration, bool)> {
    let began = Instant::now();
    let found = std::sync::OnceLock::new();
    let is_over = || found.get().is_some() || began.elapsed() >= time;
    let play = |core: u64| {
        let mut rng = fastrand::Rng::with_seed(seed << 16 | core);
        while !is_over() {
            // Bots check nothing, so getting there counts. Only the NaN is planted, as it is the only sign.
            let setup = if fault == "Together" { fault.into() } else { Value::Null };
            let mut session = Session::new(game, Options { setup, ..Options::default() })?;
            PlayerSet::first(2)
                .iter()
                .for_each(|player| session.add_player(player, Driver::Bot(rng.u64(..))));
            while session.next_tick().0 < MATCH_TICKS && !is_over() {
                (0..TICKS_BETWEEN_LOOKS).try_for_each(|_| session.step())?;
                if has_reached(&session.game().state()?, fault) {
                    found.get_or_init(|| began.elapsed());
                }
            }
        }
        anyhow::Ok(())
    };
    let cores = std::thread::available_parallelism()?.get() as u64;
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|core| scope.spawn(move || play(core))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().ok().context("the bots panicked")?)
    })?;
    Ok((found.get().copied().unwrap_or(time), found.get().is_some()))
}

fn has_reached(state: &Value, fault: &str) -> bool {
    let number = |field| state.get(field).and_then(Value::as_f64);
    match fault {
        "Lock" => number("safes_opened") > Some(0.0),
        "Map" => number("echoes") > Some(0.0),
        _ => number("tilt").is_some_and(f64::is_nan),
    }
}
