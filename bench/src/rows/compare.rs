//! Finding where two peers' files part, from the files on.

use anyhow::{Context, ensure};
use netinput_analysis::desync::diff;
use netinput_analysis::netcode::{Mode, Preset, Settings, simulate};
use netinput_formats::trace::{History, Trace};
use netinput_formats::{PlayerId, Tick};
use tickwise::compare::{Outcome, first_divergence};

use super::traces::tickwise_recording;
use crate::measure::{Row, Unit, best_of};
use crate::workload::{Scale, Workload};

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    Ok(vec![
        row(Workload::duel(scale), None, Some(0.25))?,
        row(Workload::party(scale), None, Some(0.5))?,
        row(Workload::party(scale), Some(Preset::Wifi), None)?,
    ])
}

/// What a peer saves, loads and guesses when it plays a trace's inputs over a link.
fn history(trace: &Trace, peer: PlayerId, link: Preset) -> anyhow::Result<History> {
    let settings = Settings { keep: [peer].into_iter().collect(), ..Settings::new(Mode::Rollback) };
    let outcome = simulate(trace, None, &settings.with_link(link.link()))?;
    let history = outcome.peer(peer).and_then(|peer| peer.history.clone());
    history.filter(|history| history.deepest() > 0).context("nothing rolled back")
}

/// The peers part on the last tick but one, so that both tools must read everything.
/// With a `link`, our traces also hold each peer's rollbacks, which Tickwise does not record.
fn row(mut workload: Workload, link: Option<Preset>, target: Option<f64>) -> anyhow::Result<Row> {
    let folder = tempfile::tempdir()?;
    let [ours, theirs] =
        ["ron.zst", "rec"].map(|kind| ["a", "b"].map(|peer| folder.path().join(format!("{peer}.{kind}"))));
    let parting = workload.ticks().len().checked_sub(2).context("the match is too short")?;
    for (peer, (ours, theirs)) in PlayerId::all().zip(ours.iter().zip(&theirs)) {
        let mut trace = workload.trace();
        if let Some(link) = link {
            trace.body.history = history(&trace, peer, link)?;
        }
        trace.save(ours, Default::default())?;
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
    let rollbacks = link.map(|link| format!(", with the rollbacks of {}", link.label())).unwrap_or_default();
    let what = format!("Comparing two traces, {}{rollbacks}", workload.name);
    Ok(Row { what, unit: Unit::Seconds, ours, beside: "Tickwise", theirs, target })
}
