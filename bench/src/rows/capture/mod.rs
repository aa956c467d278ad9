//! What the `netinput` program loses of injected events, and how well it times them.

mod display;
pub mod playtest;
mod scene;

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use netinput_formats::Micros;
use netinput_formats::devices::Control;
use netinput_formats::trace::Trace;

use crate::measure::{Row, Unit};
use crate::workload::Scale;
use display::{OwnedProcess, VirtualDisplay};

const KEY: Control = Control::named("keyboard.w");
const DELTA: Control = Control::named("mouse.delta.x");
const GAME: &str = "input Probe { bool key; float2 look; \
                    Sample() { key = Devices.keyboard.w.pressed; look = Devices.mouse.delta; } }";
const TAPS: u32 = 10_000;
const MOVES: u32 = 40_000;
/// Time for a program to take the focus, and to read what it was sent.
const SETTLE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
enum Route {
    Desktop,
    Window,
}

pub fn rows(_: Scale) -> anyhow::Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let probe = folder.path().join("probe.purr");
    std::fs::write(&probe, GAME)?;
    let mut rows = Vec::new();
    for (route, name, beside, limit) in [
        (Route::Desktop, "another program", "The limit off the window's thread", 0.002),
        (Route::Window, "the window", "One frame at 60 Hz", 1.0 / 60.0),
    ] {
        let ((), trace) = record(route, Some(&probe), |display| {
            display.tap(TAPS, Duration::from_micros(250))?;
            display.shake(MOVES, Duration::from_micros(125)).map(drop)
        })?;
        let taps = times_of(KEY, &trace).len() / 2;
        let moves = times_of(DELTA, &trace).len();
        for (what, found, sent) in [("Taps", taps, TAPS), ("Reports of an 8,000 Hz mouse", moves, MOVES)] {
            let what = format!("{what} lost or doubled, {name}");
            let ours = found.abs_diff(sent as usize) as f64;
            let theirs = sent.into();
            rows.push(Row { what, unit: Unit::Count, ours, beside: "Injected", theirs, target: Some(0.0) });
        }
        // The window is timed while it draws the bundled game.
        let (sent, trace) = record(route, None, |display| display.tap(1000, Duration::from_micros(4700)))?;
        let what = format!("Time error, 99th percentile, {name}");
        let ours = time_error(&sent, &trace)?;
        rows.push(Row { what, unit: Unit::Seconds, ours, beside, theirs: limit, target: Some(1.0) });
    }
    Ok(rows)
}

fn record<T>(
    route: Route,
    game: Option<&Path>,
    play: impl FnOnce(&VirtualDisplay) -> anyhow::Result<T>,
) -> anyhow::Result<(T, Trace)> {
    let display = VirtualDisplay::open()?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("trace.ron.zst");
    let mut command = display.netinput()?;
    if route == Route::Desktop {
        display.show_window("Game")?;
        command.args(["record", "--window", "Game", "-o"]).arg(&path);
    } else {
        command.arg("--record").arg(&path);
    }
    command.args(game.iter().flat_map(|game| [Path::new("--game"), game]));
    command.env("XDG_DATA_HOME", folder.path());
    let started = command.spawn().context("cannot start netinput: build it with `cargo build --release`")?;
    let mut netinput = OwnedProcess(started);
    while !(path.exists() && display.focus_window()?) {
        ensure!(netinput.0.try_wait()?.is_none(), "netinput stopped before it recorded");
        sleep(Duration::from_millis(20));
    }
    sleep(SETTLE);
    let played = play(&display)?;
    sleep(SETTLE);
    netinput.finish()?;
    Ok((played, Trace::open(&path)?))
}

fn times_of(control: Control, trace: &Trace) -> Vec<Micros> {
    let events = trace.body.events[0].iter().map(|latched| latched.event);
    events.filter(|event| event.control == control).map(|event| event.time).collect()
}

/// A trace's clock has its own zero, so each event's delay is counted from the shortest.
fn time_error(sent: &[Instant], trace: &Trace) -> anyhow::Result<f64> {
    let stored = times_of(KEY, trace);
    ensure!(stored.len() == sent.len(), "{} key events of {} were stored", stored.len(), sent.len());
    let delay = |(stored, at): (&Micros, &Instant)| stored.seconds() - (*at - sent[0]).as_secs_f64();
    let mut delays: Vec<f64> = stored.iter().zip(sent).map(delay).collect();
    delays.sort_by(f64::total_cmp);
    Ok(delays[delays.len() * 99 / 100] - delays[0])
}
