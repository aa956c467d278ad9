//! How each command grows with its job, and a folder with the jobs that share it.

use crate::commands::{self, Case, Cost, Game};
use crate::measure::{Row, Unit};
use crate::workload::Scale;

/// The command that grows the most in time, and the one that does in memory.
pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let costs = |ticks| {
        commands::costs(&Case { name: "", game: Game::Arena, players: 4, ticks, seed: scale.seed }, |_| true)
    };
    let whole = costs(scale.ticks)?;
    let tenth = costs(scale.ticks / 10)?;
    let worst = |label: &str, unit, of: fn(&Cost) -> f64| {
        let rows = whole.iter().zip(&tenth).map(|((name, whole), (_, tenth))| Row {
            what: format!("Growth in {label}, worst command (`{name}`)"),
            unit,
            ours: of(whole),
            beside: "A tenth of the job",
            theirs: of(tenth),
            target: Some(12.0),
        });
        rows.max_by(|a, b| (a.ours / a.theirs).total_cmp(&(b.ours / b.theirs)))
    };
    let rows =
        [worst("time", Unit::Seconds, |cost| cost.seconds), worst("memory", Unit::Bytes, |cost| cost.bytes)];
    Ok(rows.into_iter().flatten().collect())
}

/// Three hundred traces of a minute each, verified with two jobs and with one.
pub fn folder(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let project = tempfile::tempdir()?;
    let case = |seed| Case { name: "", game: Game::Arena, players: 4, ticks: scale.ticks / 60, seed };
    case(0).write_files(project.path())?;
    std::fs::create_dir(project.path().join("traces"))?;
    for number in 0..300 {
        std::fs::write(project.path().join("script.ron"), case(scale.seed + number).script())?;
        commands::run(
            project.path(),
            &format!("run script.ron --game game.purr -o traces/{number}.ron.zst"),
            0,
        )?;
    }
    let time = |jobs| {
        let runs =
            (0..3).map(|_| commands::run(project.path(), &format!("traces --headless --jobs {jobs}"), 0));
        runs.map(|cost| cost.map(|cost| cost.seconds))
            .try_fold(f64::INFINITY, |best, next| next.map(|next| best.min(next)))
    };
    let what = "Verifying a folder of 300 traces, two jobs".into();
    Ok(vec![Row {
        what,
        unit: Unit::Seconds,
        ours: time(2)?,
        beside: "One job",
        theirs: time(1)?,
        target: Some(1.0 / 1.8),
    }])
}
