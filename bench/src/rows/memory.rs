//! The memory that the commands which go through a trace once take for ten hours, beside one.

use crate::commands::{self, Case, Game};
use crate::measure::{Row, Unit};
use crate::workload::Scale;

const JOBS: [&str; 4] = ["import", "info", "diff", "--headless"];

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let game = Game::Herd { entities: 16, fields: 3 };
    let costs = |ticks| {
        let case = Case { name: "", game, players: 16, ticks, seed: scale.seed };
        commands::costs(&case, |job| JOBS.contains(&job))
    };
    let both = costs(10 * scale.ticks)?.into_iter().zip(costs(scale.ticks)?);
    let rows = both.map(|((job, long), (_, short))| Row {
        what: format!("Memory of `{job}`, ten hours of 16 players"),
        unit: Unit::Bytes,
        ours: long.bytes,
        beside: "One hour",
        theirs: short.bytes,
        target: Some(1.5),
    });
    Ok(rows.collect())
}
