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
const MINUTE: usize = 3600;

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let horde = Workload::new("1,000 bodies", 8, 1000, true, Scale { ticks: scale.ticks / 10, ..scale });
    let party = Workload::party(scale);
    Ok(vec![
        row("duel", &Workload::duel(scale), 0, Some(0.5))?,
        row("party", &party, 0, Some(0.5))?,
        row("party, with a body spawned or gone on every tick", &party, 1, Some(0.5))?,
        row(horde.name, &horde, 0, Some(0.5))?,
    ])
}

/// Each side's time for a tick, less that of the game with no recorder.
/// `flicker` bodies are missing from the state on every other tick.
fn row(name: &str, workload: &Workload, flicker: usize, target: Option<f64>) -> anyhow::Result<Row> {
    let shown = |tick: u64| workload.bodies - flicker * usize::from(tick.is_multiple_of(2));
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("match.ron.zst");
    let [mut bare, mut ours, mut theirs] = <[BestTimes; 3]>::default();
    for _ in 0..RUNS {
        bare.play(workload, |_, _, _| Ok(()))?;

        let mut recorder = Recording::new(workload.name, 60).replace_existing().create(&path)?;
        let world = ours.play(workload, |tick, inputs, world| {
            recorder.tick(inputs, &world.bodies[..shown(tick)]);
            Ok(())
        })?;
        recorder.finish()?;
        let trace = Trace::open(&path)?.body;
        let by_hand = workload.trace().body;
        ensure!(trace.inputs == by_hand.inputs, "the recording lost inputs");
        let tick = by_hand.ticks.end - 1;
        let last = [(tick, checksum(&world.bodies[..shown(tick.0)])?)].into_iter().collect();
        ensure!(trace.checksums.len() == workload.ticks().len(), "the recording lost checksums");
        ensure!(trace.checksums.compare(&last).agreed == 1, "the last checksum is not the last state's");

        let mut recorder = tickwise::Recorder::create(folder.path().join("match.rec"), Default::default())?;
        let record = |tick, inputs: &[Input], world: &World| {
            Ok(recorder.record_tick_typed(tick, inputs, &SerdeProbe::new(&world.bodies[..shown(tick)]))?)
        };
        theirs.play(workload, record)?;
        recorder.finish()?;
    }
    let [bare, ours, theirs] =
        [bare, ours, theirs].map(|best| best.0.iter().sum::<f64>() / workload.ticks().len() as f64);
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

/// The shortest time that each minute of a match has taken, so that other programs count for little.
#[derive(Default)]
struct BestTimes(Vec<f64>);

impl BestTimes {
    /// Plays the match, and returns its last state.
    fn play(
        &mut self,
        workload: &Workload,
        mut record: impl FnMut(u64, &[Input], &World) -> anyhow::Result<()>,
    ) -> anyhow::Result<World> {
        let mut world = World::new(workload.bodies);
        let mut ticks = (0..).zip(workload.ticks());
        self.0.resize(workload.ticks().len().div_ceil(MINUTE), f64::INFINITY);
        for best in &mut self.0 {
            let start = Instant::now();
            for (tick, inputs) in ticks.by_ref().take(MINUTE) {
                world.step(inputs.iter().copied());
                record(tick, inputs, std::hint::black_box(&world))?;
            }
            *best = best.min(start.elapsed().as_secs_f64());
        }
        Ok(world)
    }
}
