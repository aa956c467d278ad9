//! Finding where two peers' files part, from the files on.

use anyhow::{Context, ensure};
use netinput_analysis::desync::diff;
use netinput_formats::Tick;
use netinput_formats::trace::Trace;
use tickwise::compare::{Outcome, first_divergence};

use super::traces::tickwise_recording;
use crate::measure::{Row, Unit, best_of};
use crate::workload::{Scale, Workload};

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    [row(Workload::duel(scale), Some(0.25)), row(Workload::party(scale), Some(0.5))].into_iter().collect()
}

/// The peers part on the last tick but one, so that both tools must read everything.
fn row(mut workload: Workload, target: Option<f64>) -> anyhow::Result<Row> {
    let folder = tempfile::tempdir()?;
    let [ours, theirs] =
        ["ron.zst", "rec"].map(|kind| ["a", "b"].map(|peer| folder.path().join(format!("{peer}.{kind}"))));
    let parting = workload.ticks().len().checked_sub(2).context("the match is too short")?;
    for (ours, theirs) in ours.iter().zip(&theirs) {
        workload.trace().save(ours, Default::default())?;
        std::fs::write(theirs, tickwise_recording(&workload)?)?;
        workload.inputs[parting * workload.players].walk.x += 0.5;
    }
    let (ours, verdict) = best_of(7, || {
        let [a, b] = std::thread::scope(|scope| {
            let b = scope.spawn(|| Trace::open(&ours[1]));
            [Trace::open(&ours[0]), b.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
        });
        Ok(diff(&a?, &b?)?)
    })?;
    let (theirs, report) = best_of(7, || Ok(first_divergence(&theirs[0], &theirs[1])?))?;
    let parting = parting as u64;
    ensure!(verdict.desync().is_some_and(|desync| desync.tick == Tick(parting)), "netinput said: {verdict}");
    ensure!(
        matches!(&report.outcome, Outcome::Diverged(at) if at.tick == parting),
        "Tickwise said: {report}"
    );
    let what = format!("Comparing two traces, {}", workload.name);
    Ok(Row { what, unit: Unit::Seconds, ours, beside: "Tickwise", theirs, target })
}
