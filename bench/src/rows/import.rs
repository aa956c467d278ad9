//! Making a trace from a log: the time that it takes, and the size of a trace that is mostly states.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::ensure;
use netinput_formats::trace::Trace;

use crate::measure::{Row, Unit, best_of};
use crate::workload::{Scale, Workload};
use crate::{commands, logs};

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let scale = Scale { ticks: scale.ticks / 6, ..scale };
    let folder = tempfile::tempdir()?;
    let log = folder.path().join("log.jsonl");
    logs::write_inputs(&log, &Workload::new("party", 16, 0, true, scale))?;
    let crowded = time_row("16 players", &log, scale)?;
    logs::write_war(&log, scale)?;
    let war = time_row("war", &log, scale)?;

    let mut compressor = zstd::Encoder::new(Vec::new(), 9)?;
    compressor.long_distance_matching(true)?;
    compressor.window_log(27)?;
    std::io::copy(&mut File::open(&log)?, &mut compressor)?;
    let size = Row {
        what: "Trace size, war".into(),
        unit: Unit::Bytes,
        ours: log.with_extension("ron.zst").metadata()?.len() as f64,
        beside: "The log, after zstd -9 --long",
        theirs: compressor.finish()?.len() as f64,
        target: Some(0.5),
    };
    Ok(vec![size, war, crowded])
}

fn time_row(name: &str, log: &Path, scale: Scale) -> anyhow::Result<Row> {
    let folder = log.parent().unwrap_or(log);
    let ours = commands::quickest(folder, "import log.jsonl -o log.ron.zst --force", 0)?.seconds;
    let ticks = Trace::open(&log.with_extension("ron.zst"))?.body.tick_count();
    ensure!(ticks == scale.ticks, "the trace has {ticks} ticks");
    let (theirs, ()) = best_of(if ours < 1.0 { 3 } else { 1 }, || {
        for line in BufReader::new(File::open(log)?).lines() {
            std::hint::black_box(serde_json::from_str::<serde_json::Value>(&line?)?);
        }
        Ok(())
    })?;
    let beside = "Parsing each line into a `serde_json::Value`";
    Ok(Row {
        what: format!("`import`, {name}"),
        unit: Unit::Seconds,
        ours,
        beside,
        theirs,
        target: Some(1.0),
    })
}
