//! A declared game beside the same game written by hand, and a long game's compilation beside a replay.

use std::hint::black_box;

use anyhow::{Context, ensure};
use netinput_formats::game::SourceFile;
use netinput_formats::trace::Header;
use netinput_formats::{Slot, Tick, TickRate, Value};
use netinput_runner::game::{SharedGame, bundled, compile_declared, identify};
use netinput_runner::{Match, Playback, TickEvents};

use crate::measure::{Row, Unit, best_of};
use crate::workload::{self, Body, Scale, Workload, World};

const LINES: usize = 2000;
const TEN_MINUTES: u64 = 36_000;

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let tenth = Scale { ticks: scale.ticks / 10, ..scale };
    Ok(vec![
        stepping(&Workload::duel(scale), None)?,
        stepping(&Workload::party(scale), Some(1.3))?,
        stepping(&Workload::new("1,000 bodies", 4, 1000, true, scale), Some(2.0))?,
        stepping(&Workload::new("10,000 bodies", 16, 10_000, true, tenth), None)?,
        compiling(scale)?,
    ])
}

fn compile(texts: &[String]) -> anyhow::Result<SharedGame> {
    let file =
        |(index, text): (usize, &String)| SourceFile { path: format!("{index}.purr"), text: text.clone() };
    Ok(compile_declared(identify("bench", None, texts.iter().enumerate().map(file).collect()))?)
}

fn start(game: &SharedGame) -> anyhow::Result<Match> {
    let game = game.open()?;
    let header = Header::new("bench", TickRate::default(), game.interface().input.clone());
    Ok(Match::new(game, &header)?)
}

/// The declared side goes through [`Match`], so it also pays for the input pipeline.
fn stepping(workload: &Workload, target: Option<f64>) -> anyhow::Result<Row> {
    let sizes = format!("const int BODIES = {}; const int PLAYERS = {};", workload.bodies, workload.players);
    let game = compile(&[include_str!("../../games/bodies.purr").into(), sizes])?;
    let play_declared = || {
        let mut running = start(&game)?;
        for inputs in workload.ticks() {
            for (slot, input) in Slot::all().zip(inputs) {
                running.set_input(slot, &input.words())?;
            }
            running.step(TickEvents::default())?;
            black_box(running.checksum()?);
        }
        Ok(running)
    };
    let play_by_hand = || {
        let mut world = World::new(workload.bodies);
        let mut bytes = Vec::new();
        for inputs in workload.ticks() {
            world.step(inputs.iter().copied());
            black_box(world.checksum(&mut bytes));
        }
        Ok(world)
    };
    // The sides take turns, so that a busy spell of the machine falls on both.
    let (mut ours, mut declared) = best_of(1, play_declared)?;
    let (mut theirs, by_hand) = best_of(1, play_by_hand)?;
    for _ in 0..(2000 / workload.bodies).clamp(4, 20) {
        ours = ours.min(best_of(1, play_declared)?.0);
        theirs = theirs.min(best_of(1, play_by_hand)?.0);
    }

    let state = declared.game().state()?;
    let bodies: Vec<_> = state.entries().iter().filter_map(|entity| entity.1.get("Body")).collect();
    let equal = |(declared, body): (&&Value, &Body)| {
        let floats = [body.x, body.y, body.vx, body.vy, body.spin].map(Value::F32);
        declared.entries().iter().map(|field| &field.1).eq(&floats)
    };
    ensure!(
        bodies.len() == workload.bodies && bodies.iter().zip(&by_hand.bodies).all(equal),
        "the two games ended apart"
    );
    let ticks = workload.ticks().len() as f64;
    Ok(Row {
        what: format!("A declared game's tick and checksum, {}", workload.name),
        unit: Unit::Seconds,
        ours: ours / ticks,
        beside: "The same in Rust",
        theirs: theirs / ticks,
        target,
    })
}

/// Arena, and copies of its match in namespaces of their own. Comments, blank lines and views,
/// which cost next to nothing until something is drawn, are not counted.
fn long_game() -> anyhow::Result<Vec<String>> {
    let arena = bundled::source("arena").context("arena is not bundled")?;
    let (_, rest) = arena.split_once("// ---- State").context("arena has no state section")?;
    let (rules, _) = rest.split_once("// ---- Views").context("arena has no views section")?;
    let lines =
        rules.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")).count();
    let copies = (1..LINES.div_ceil(lines)).map(|copy| format!("namespace Copy{copy}; //{rules}"));
    Ok([arena.to_owned()].into_iter().chain(copies).collect())
}

fn compiling(scale: Scale) -> anyhow::Result<Row> {
    let texts = long_game()?;
    let (ours, _) = best_of(3, || start(&compile(&texts)?))?;
    let (game, trace) = workload::bots(16, Scale { ticks: TEN_MINUTES, ..scale })?;
    let (theirs, ()) = best_of(3, || Ok(Playback::new(game.open()?, &trace)?.run_until(Tick(TEN_MINUTES))?))?;
    let what = "Compiling and starting a 2,000-line game".into();
    Ok(Row {
        what,
        unit: Unit::Seconds,
        ours,
        beside: "Replaying ten minutes of crowd",
        theirs,
        target: Some(1.0),
    })
}
