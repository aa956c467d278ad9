//! The commands that replay a match many times, each beside a plain replay of it.

use anyhow::Context;

use crate::commands::{self, Case, Game};
use crate::measure::{Row, Unit};
use crate::workload::Scale;

const PLAIN: &str = "--headless";

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let case = |name, game, players, ticks| Case { name, game, players, ticks, seed: scale.seed };
    let crowd = case("16 players", Game::Arena, 16, scale.ticks / 6);
    let herd = case("a fault late in an hour", Game::Herd { entities: 10, fields: 3 }, 4, scale.ticks);
    let mut rows = Vec::new();
    for (case, command, target) in [(crowd, "simulate", 15.0), (herd, "shrink", 20.0)] {
        let costs = commands::costs(&case, |job| job == PLAIN || job.starts_with(command))?;
        let ((_, plain), jobs) = costs.split_first().context("nothing was run")?;
        rows.extend(jobs.iter().map(|(job, cost)| Row {
            what: format!("`{command}`{}, {}", &job[command.len()..], case.name),
            unit: Unit::Seconds,
            ours: cost.seconds,
            beside: "A plain replay",
            theirs: plain.seconds,
            target: Some(target),
        }));
    }
    Ok(rows)
}
