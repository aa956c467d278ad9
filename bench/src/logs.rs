//! The logs that an engine would write of war, and of any workload.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use fastrand::Rng;
use serde::Serialize;

use crate::workload::{Scale, Workload};

const UNITS: usize = 250;

#[derive(Serialize)]
struct Unit {
    id: usize,
    x: f32,
    y: f32,
    hp: u8,
    order: &'static str,
}

/// Four players and 250 units, of which a tenth change on each tick, with a state on every tick.
pub fn write_war(path: &Path, scale: Scale) -> anyhow::Result<()> {
    let mut rng = Rng::with_seed(scale.seed);
    let unit = |id| Unit { id, x: rng.f32() * 500.0, y: rng.f32() * 500.0, hp: 100, order: "hold" };
    let mut units: Vec<Unit> = (0..UNITS).map(unit).collect();
    write(path, &Workload::new("war", 4, 0, false, scale), |_, out| {
        for _ in 0..UNITS / 10 {
            let unit = &mut units[rng.usize(..UNITS)];
            match rng.u8(..10) {
                0 => unit.order = ["hold", "move", "attack"][rng.usize(..3)],
                1..3 => unit.hp = unit.hp.checked_sub(rng.u8(1..10)).unwrap_or(100),
                _ => {
                    unit.x += rng.f32() - 0.5;
                    unit.y += rng.f32() - 0.5;
                }
            }
        }
        Ok(write!(out, r#""state":{{"units":{}}}"#, serde_json::to_string(&units)?)?)
    })
}

/// A workload's inputs, with a made-up checksum on every tick.
pub fn write_inputs(path: &Path, workload: &Workload) -> anyhow::Result<()> {
    write(path, workload, |tick, out| Ok(write!(out, r#""checksum":{}"#, tick * 2_654_435_761)?))
}

/// `result` writes each line's last entry.
fn write(
    path: &Path,
    workload: &Workload,
    mut result: impl FnMut(u64, &mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    writeln!(out, r#"{{"game":"{}","tick_rate":60}}"#, workload.name)?;
    for (tick, inputs) in (0..).zip(workload.ticks()) {
        let inputs: std::collections::BTreeMap<_, _> = inputs.iter().enumerate().collect();
        write!(out, r#"{{"tick":{tick},"inputs":{},"#, serde_json::to_string(&inputs)?)?;
        result(tick, &mut out)?;
        writeln!(out, "}}")?;
    }
    Ok(out.flush()?)
}
