//! The size of a trace, and the time to load it.

use anyhow::ensure;
use netinput_formats::trace::Trace;
use serde::{Deserialize, Serialize};
use tickwise::serde_probe::SerdeProbe;

use crate::measure::{Row, Unit, best_of};
use crate::workload::{self, Input, Scale, Workload, World};

/// The obvious way to store a match in RON.
#[derive(Serialize, Deserialize)]
struct TickRecord {
    tick: u64,
    inputs: Vec<Input>,
    checksum: u64,
}

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (workload, size_target, load_target) in
        [(Workload::duel(scale), 0.5, 0.1), (Workload::party(scale), 0.7, 0.25)]
    {
        let name = workload.name;
        let trace = workload.trace();
        let bytes = trace.to_bytes()?;
        rows.push(Row {
            what: format!("Trace size, {name}"),
            unit: Unit::Bytes,
            ours: bytes.len() as f64,
            beside: "Tickwise, after zstd -9",
            theirs: zstd::encode_all(&*tickwise_recording(&workload)?, 9)?.len() as f64,
            target: Some(size_target),
        });

        let (ours, loaded) = best_of(5, || Ok(Trace::from_bytes(&bytes)?))?;
        ensure!(loaded == trace, "the trace did not come back as it was written");
        let plain = struct_per_tick(&workload)?;
        let (theirs, records) =
            best_of(2, || Ok(ron::de::from_bytes::<Vec<TickRecord>>(&zstd::decode_all(&*plain)?)?))?;
        ensure!(
            records.iter().flat_map(|record| &record.inputs).eq(&workload.inputs),
            "the baseline lost inputs"
        );
        let what = format!("Loading a trace, {name}");
        let beside = "A RON struct per tick, with zstd";
        rows.push(Row { what, unit: Unit::Seconds, ours, beside, theirs, target: Some(load_target) });
    }
    let load = |ticks| {
        let bytes = workload::bots(16, Scale { ticks, ..scale })?.1.to_bytes()?;
        best_of(3, || Ok(Trace::from_bytes(&bytes)?.body.tick_count()))
    };
    let ours = load(scale.ticks)?.0;
    let theirs = load(scale.ticks / 10)?.0;
    let what = "Loading a trace, crowd".into();
    let beside = "A tenth of it";
    rows.push(Row { what, unit: Unit::Seconds, ours, beside, theirs, target: Some(12.0) });
    Ok(rows)
}

/// The workload as Tickwise records it, with its default settings and its serde layer.
pub fn tickwise_recording(workload: &Workload) -> anyhow::Result<Vec<u8>> {
    let mut recorder = tickwise::Recorder::new(Vec::new(), tickwise::RecorderConfig::default())?;
    let mut world = World::new(workload.bodies);
    for (tick, inputs) in (0..).zip(workload.ticks()) {
        world.step(inputs.iter().copied());
        recorder.record_tick_typed(tick, &inputs, &SerdeProbe::new(&world))?;
    }
    Ok(recorder.finish()?)
}

fn struct_per_tick(workload: &Workload) -> anyhow::Result<Vec<u8>> {
    let mut world = World::new(workload.bodies);
    let mut bytes = Vec::new();
    let record = |(tick, inputs): (u64, &[Input])| {
        world.step(inputs.iter().copied());
        TickRecord { tick, inputs: inputs.to_vec(), checksum: world.checksum(&mut bytes) }
    };
    let records: Vec<_> = (0..).zip(workload.ticks()).map(record).collect();
    Ok(zstd::encode_all(ron::to_string(&records)?.as_bytes(), 3)?)
}
