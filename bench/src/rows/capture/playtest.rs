//! How exactly a playtest is played back, and what its pictures cost.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use netinput_formats::trace::Trace;
use netinput_formats::trace::pictures::{Pictures, path_beside};

use super::display::{OwnedProcess, VirtualDisplay};
use super::scene::{Motion, Scene};
use crate::measure::{Row, Unit};
use crate::workload::Scale;

const PRESSES: u32 = 1000;
const WITH_PICTURES: Duration = Duration::from_secs(40);
const WITHOUT_PICTURES: Duration = Duration::from_secs(10);
/// Time for a program to take the focus, and to read what it was sent.
const SETTLE: Duration = Duration::from_secs(1);

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let mut rows = playback_rows(scale.seed)?;
    for (motion, name) in
        [(Motion::Sprites, "sprites on a still background"), (Motion::Scrolling, "all of it scrolling")]
    {
        rows.extend(picture_rows(motion, name, scale.seed)?);
    }
    Ok(rows)
}

/// Records keys and clicks in xev under Openbox, and plays them into a fresh xev.
fn playback_rows(seed: u64) -> anyhow::Result<Vec<Row>> {
    let display = VirtualDisplay::open()?;
    let folder = tempfile::tempdir()?;
    let [trace, first, second] =
        ["trace.ron.zst", "first.txt", "second.txt"].map(|name| folder.path().join(name));
    let _manager = start(display.command("openbox").env("HOME", folder.path()))?;
    sleep(SETTLE);
    let program = xev(&display, &first)?;
    let recorder = record(&display, &trace, &[])?;
    display.press_at_random(PRESSES, seed)?;
    sleep(SETTLE);
    recorder.finish()?;
    drop(program);

    let _program = xev(&display, &second)?;
    let played = display.netinput()?.arg("play").arg(&trace).args(["--window", "Game", "--yes"]).status()?;
    ensure!(played.success(), "netinput play did not play to the end");
    sleep(SETTLE);
    let original = printed(&first)?;
    let again = printed(&second)?;
    ensure!(original.len() == 2 * PRESSES as usize, "xev saw {} events", original.len());
    let pairs = original.iter().zip(&again);
    let wrong = pairs.clone().filter(|(a, b)| a.0 != b.0).count() + original.len().abs_diff(again.len());
    // The two runs begin at different times, so each delay is counted from the median one.
    let mut delays: Vec<i64> = pairs.map(|(a, b)| b.1 - a.1).collect();
    delays.sort_unstable();
    let median = *delays.get(delays.len() / 2).context("nothing was played")?;
    let mut errors: Vec<u64> = delays.iter().map(|delay| delay.abs_diff(median)).collect();
    errors.sort_unstable();
    Ok(vec![
        Row {
            what: "Events that differ when played back".into(),
            unit: Unit::Count,
            ours: wrong as f64,
            beside: "Recorded",
            theirs: original.len() as f64,
            target: Some(0.0),
        },
        Row {
            what: "Time error of recording and playing back, 99th percentile".into(),
            unit: Unit::Seconds,
            ours: errors[errors.len() * 99 / 100] as f64 / 1000.0,
            beside: "The limit",
            theirs: 0.005,
            target: Some(1.0),
        },
    ])
}

/// The cost is all of the recorder's processor time, and what the X server takes more than without it.
fn picture_rows(motion: Motion, name: &str, seed: u64) -> anyhow::Result<[Row; 3]> {
    let display = VirtualDisplay::open()?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("trace.ron.zst");
    let mut scene = Scene::show(&display, motion, seed)?;
    let mut load = |length, processes: &[&OwnedProcess]| {
        let spent = || processes.iter().map(|process| process.processor_time()).sum::<anyhow::Result<f64>>();
        let before = spent()?;
        let began = Instant::now();
        scene.run(length)?;
        anyhow::Ok((spent()? - before) / began.elapsed().as_secs_f64())
    };
    let alone = load(WITHOUT_PICTURES, &[&display.xvfb])?;
    let recorder = record(&display, &path, &["--pictures"])?;
    let recorded = load(WITH_PICTURES, &[&display.xvfb, &recorder])?;
    recorder.finish()?;

    let pictures = Pictures::of(&Trace::open(&path)?, &path)?;
    ensure!(pictures.len() > 1, "no pictures were taken");
    let seconds = pictures.read(pictures.len() - 1)?.time.seconds() - pictures.read(0)?.time.seconds();
    let bytes = path_beside(&path).metadata()?.len() as f64;
    let row = |what, unit, ours, beside, theirs, target| Row {
        what: format!("Pictures of 1280×720, {name}: {what}"),
        unit,
        ours,
        beside,
        theirs,
        target: Some(target),
    };
    Ok([
        row("processor time a second", Unit::Seconds, recorded - alone, "One core", 1.0, 0.15),
        row("an hour", Unit::Bytes, bytes / seconds * 3600.0, "The limit", 500e6, 1.0),
        row(
            "time between two",
            Unit::Seconds,
            seconds / (pictures.len() - 1) as f64,
            "Ten a second",
            0.1,
            1.0,
        ),
    ])
}

fn start(command: &mut Command) -> anyhow::Result<OwnedProcess> {
    let program = command.get_program().display().to_string();
    Ok(OwnedProcess(command.stdin(Stdio::null()).spawn().with_context(|| format!("cannot start {program}"))?))
}

fn record(display: &VirtualDisplay, path: &Path, flags: &[&str]) -> anyhow::Result<OwnedProcess> {
    let mut recorder =
        start(display.netinput()?.args(["record", "--window", "Game", "-o"]).arg(path).args(flags))?;
    while !path.exists() {
        ensure!(recorder.0.try_wait()?.is_none(), "netinput stopped before it recorded");
        sleep(Duration::from_millis(20));
    }
    Ok(recorder)
}

fn xev(display: &VirtualDisplay, log: &Path) -> anyhow::Result<OwnedProcess> {
    let flags = ["-name", "Game", "-geometry", "800x600+0+0", "-event", "keyboard", "-event", "button"];
    let program = start(display.command("xev").args(flags).stdout(File::create(log)?))?;
    sleep(SETTLE);
    Ok(program)
}

/// Each press and release that xev printed, with its place if it is a button's, and the X server's time in milliseconds.
fn printed(log: &Path) -> anyhow::Result<Vec<(String, i64)>> {
    let parse = |event: &str| {
        let field = |name, end| Some(event.split_once(name)?.1.split_once(end)?.0);
        let kind = event.split_whitespace().next()?;
        let what = match kind {
            "KeyPress" | "KeyRelease" => field("keycode ", ' ')?.into(),
            "ButtonPress" | "ButtonRelease" => format!("{} at {}", field("button ", ',')?, field("(", ')')?),
            _ => return None,
        };
        Some((format!("{kind} {what}"), field("time ", ',')?.parse().ok()?))
    };
    Ok(std::fs::read_to_string(log)?.split("\n\n").filter_map(parse).collect())
}
