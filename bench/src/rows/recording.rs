//! What recording costs the game's own thread, checksum included.

use std::time::Instant;

use anyhow::ensure;
use netinput_formats::trace::Trace;
use netinput_recorder::Recording;
use netinput_recorder::bridge::checksum;
use tickwise::serde_probe::SerdeProbe;

use crate::measure::{Row, Unit};
use crate::workload::{Input, Scale, Workload, World};

const RUNS: usize = 7;

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let horde = Workload::new("1,000 bodies", 8, 1000, true, Scale { ticks: scale.ticks / 10, ..scale });
    let party = Workload::party(scale);
    Ok(vec![
        row("duel", &Workload::duel(scale), 0, Some(0.5))?,
        row("party", &party, 0, Some(0.5))?,
        row("party, with a body spawned or gone on every tick", &party, 1, None)?,
        row(horde.name, &horde, 0, None)?,
    ])
}

/// Each side's best run, less the best run of the game with no recorder.
/// `flicker` bodies are missing from the state on every other tick.
fn row(name: &str, workload: &Workload, flicker: usize, target: Option<f64>) -> anyhow::Result<Row> {
    let shown = |tick: u64| workload.bodies - flicker * usize::from(tick.is_multiple_of(2));
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("match.ron.zst");
    let [mut bare, mut ours, mut theirs] = [f64::INFINITY; 3];
    for _ in 0..RUNS {
        bare = bare.min(play(workload, |_, _, _| Ok(()))?.0);

        let mut recorder = Recording::new(workload.name, 60).replace_existing().create(&path)?;
        let (seconds, world) = play(workload, |tick, inputs, world| {
            recorder.tick(inputs, &world.bodies[..shown(tick)]);
            Ok(())
        })?;
        recorder.finish()?;
        ours = ours.min(seconds);
        let (trace, by_hand) = (Trace::open(&path)?.body, workload.trace().body);
        ensure!(trace.inputs == by_hand.inputs, "the recording lost inputs");
        let tick = by_hand.ticks.end - 1;
        let last = [(tick, checksum(&world.bodies[..shown(tick.0)])?)].into_iter().collect();
        ensure!(trace.checksums.len() == workload.ticks().len(), "the recording lost checksums");
        ensure!(trace.checksums.compare(&last).agreed == 1, "the last checksum is not the last state's");

        let mut recorder = tickwise::Recorder::create(folder.path().join("match.rec"), Default::default())?;
        let record = |tick, inputs: &[Input], world: &World| {
            Ok(recorder.record_tick_typed(tick, inputs, &SerdeProbe::new(&world.bodies[..shown(tick)]))?)
        };
        theirs = theirs.min(play(workload, record)?.0);
        recorder.finish()?;
    }
    let what = format!("Recording a tick, {name}");
    Ok(Row {
        what,
        unit: Unit::Seconds,
        ours: ours - bare,
        beside: "Tickwise",
        theirs: theirs - bare,
        target,
    })
}

/// Plays the match. Returns the seconds that a tick took, and the last state.
fn play(
    workload: &Workload,
    mut record: impl FnMut(u64, &[Input], &World) -> anyhow::Result<()>,
) -> anyhow::Result<(f64, World)> {
    let mut world = World::new(workload.bodies);
    let start = Instant::now();
    for (tick, inputs) in (0..).zip(workload.ticks()) {
        world.step(inputs.iter().copied());
        record(tick, inputs, std::hint::black_box(&world))?;
    }
    Ok((start.elapsed().as_secs_f64() / workload.ticks().len() as f64, world))
}
