//! How many crates a game links to record.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::ensure;

use crate::measure::{Row, Unit};
use crate::workload::Scale;

pub fn rows(_: Scale) -> anyhow::Result<Vec<Row>> {
    let listing = "tree --locked -p netinput-recorder --edges normal --prefix none --no-dedupe";
    let output =
        Command::new("cargo").args(listing.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR")).output()?;
    ensure!(output.status.success(), "cargo tree failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(vec![Row {
        what: "Crates that a game links to record, macros included".into(),
        unit: Unit::Count,
        ours: str::from_utf8(&output.stdout)?.lines().collect::<BTreeSet<_>>().len() as f64,
        beside: "The limit",
        theirs: 30.0,
        target: Some(1.0),
    }])
}
