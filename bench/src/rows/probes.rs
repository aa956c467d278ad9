//! What a probe costs the game.

use std::hint::black_box;

use anyhow::ensure;
use netinput_formats::trace::Trace;
use netinput_recorder::{Recording, probe};

use crate::measure::{Row, Unit, best_of};
use crate::workload::Scale;

const RUNS: usize = 7;
const PROBES_IN_A_TICK: usize = 20;
/// The most that a probe may add to a loop when nobody asks, in seconds.
const ALLOWED: f64 = 2e-9;

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let ticks = scale.ticks as usize;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("match.ron.zst");
    let empty = time_of_a_turn(ticks, |_| {}, || {})?;
    let unasked = time_of_a_turn(ticks, |turn| probe("roll", &turn), || {})?;

    let mut recorder = Recording::new("dice", 60).create(&path)?;
    let recorded = time_of_a_turn(ticks, |_| {}, || recorder.tick(&[true], &0))?;
    let kept = time_of_a_turn(ticks, |turn| probe("roll", &turn), || recorder.tick(&[true], &0))?;
    recorder.finish()?;
    let last = Trace::open(&path)?.body.probes.pop();
    ensure!(last.is_some_and(|tick| tick.probes.len() == PROBES_IN_A_TICK), "the recording lost probes");

    let row = |what: &str, ours, beside, theirs, target| Row {
        what: what.into(),
        unit: Unit::Seconds,
        ours,
        beside,
        theirs,
        target,
    };
    Ok(vec![
        row("A probe that nobody asked for", unasked, "An empty loop", empty, Some(1.0 + ALLOWED / empty)),
        row(
            "A probe of a number, kept in the black box",
            kept,
            "The recorded loop without it",
            recorded,
            None,
        ),
    ])
}

/// The time for one turn of a loop that does nothing else.
fn time_of_a_turn(ticks: usize, turn: impl Fn(usize), mut end_tick: impl FnMut()) -> anyhow::Result<f64> {
    let (time, ()) = best_of(RUNS, || {
        for _ in 0..ticks {
            (0..PROBES_IN_A_TICK).for_each(|number| turn(black_box(number)));
            end_tick();
        }
        Ok(())
    })?;
    Ok(time / (ticks * PROBES_IN_A_TICK) as f64)
}
