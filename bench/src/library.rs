//! The library's slow calls, on each size and shape of match.

use std::path::Path;

use anyhow::ensure;
use netinput_analysis::desync::{self, Builds, Verdict};
use netinput_analysis::explore::{Settings, Start, explore};
use netinput_formats::trace::Trace;
use netinput_runner::game::load_declared;
use netinput_runner::process::{Launch, Program};
use netinput_runner::progress::UNWATCHED;

use crate::commands;
use crate::measure::{Unit, best_of};
use crate::workload::Scale;

const CALLS: [&str; 5] = ["Trace::open", "verify", "synctest", "against", "explore, 1,000 stretches"];

/// Prints a table with a row for each call, and a column for each case.
pub fn print_table(scale: Scale) -> anyhow::Result<()> {
    commands::print_recorded("Call", CALLS, scale, |_, folder| {
        Ok(times(folder)?.map(|seconds| Unit::Seconds.show(seconds)).into())
    })
}

fn times(folder: &Path) -> anyhow::Result<[f64; CALLS.len()]> {
    let game = load_declared(&folder.join("game.purr"))?;
    let (opening, trace) = best_of(1, || Ok(Trace::open(&folder.join("t.ron.zst"))?))?;
    let verifying = time_to_pass(|| Ok(desync::verify(&trace, &*game)?))?;
    let sync_testing = time_to_pass(|| Ok(desync::synctest(&trace, &*game, 7, UNWATCHED)?.verdict))?;
    let comparing = time_to_pass(|| {
        let program = Program::start(Launch::shell(&commands::second_build(folder)?, folder))?;
        let builds = Builds { first: &*game, second: &*program.source(Some(&trace.header))? };
        Ok(desync::against(&trace, builds, UNWATCHED)?)
    })?;
    let starts = [Start { trace, game, second: None }];
    let settings =
        Settings { stretches: Some(1000), time: std::time::Duration::from_secs(600), ..Settings::default() };
    let (exploring, explored) = best_of(1, || Ok(explore(&starts, &settings, UNWATCHED)?))?;
    ensure!(explored.finding.is_none(), "`explore` found a fault in a sound game");
    Ok([opening, verifying, sync_testing, comparing, exploring])
}

fn time_to_pass(check: impl FnMut() -> anyhow::Result<Verdict>) -> anyhow::Result<f64> {
    let (seconds, verdict) = best_of(1, check)?;
    ensure!(verdict.is_ok(), "{verdict}");
    Ok(seconds)
}
