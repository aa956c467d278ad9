//! The rows that each integration measures in its own engine, with its `bench.sh`, and Rapier's.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

use crate::measure::{Row, Unit};
use crate::workload::Scale;

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let folders = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../integrations"))?;
    let mut folders = folders.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    folders.sort();
    let mut rows = Vec::new();
    for folder in folders.iter().filter(|folder| folder.join("bench.sh").is_file()) {
        rows.extend(rows_of(folder, scale)?);
    }
    Ok(rows)
}

pub fn rapier(scale: Scale) -> anyhow::Result<Vec<Row>> {
    rows_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("rapier"), scale)
}

fn rows_of(folder: &Path, scale: Scale) -> anyhow::Result<Vec<Row>> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let measured = run(&folder.join("bench.sh"), scale).and_then(|lines| read_rows(&name, &lines));
    measured.with_context(|| format!("{name}/bench.sh"))
}

fn run(script: &Path, scale: Scale) -> anyhow::Result<String> {
    let output = Command::new(script)
        .env("NETINPUT_REPLAY", std::env::current_exe()?.with_file_name("netinput-replay"))
        .env("NETINPUT_BENCH_SEED", scale.seed.to_string())
        .env("NETINPUT_BENCH_TICKS", scale.ticks.to_string())
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "it failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// Each line is what was measured, our seconds and the baseline's, with tabs between.
fn read_rows(integration: &str, lines: &str) -> anyhow::Result<Vec<Row>> {
    let (beside, target) = match integration {
        "bevy" => ("The frame with bevy_ggrs's own checksums", 1.1),
        "rapier" => ("Serializing it with bincode", 1.0),
        "c" => ("The Rust recorder", 1.2),
        _ => ("The game stepping and hashing alone", 1.25),
    };
    let read_row = |line: &str| {
        let [what, ours, theirs] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
        let ours = ours.parse().ok()?;
        let theirs = theirs.parse().ok()?;
        Some(Row { what: what.into(), unit: Unit::Seconds, ours, beside, theirs, target: Some(target) })
    };
    ensure!(!lines.is_empty(), "it printed no row");
    lines.lines().map(|line| read_row(line).with_context(|| format!("{line:?} is no row"))).collect()
}
