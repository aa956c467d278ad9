//! The processor time that a newcomer's first build takes, beside that of 0.1.0.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use wait4::Wait4;

use crate::measure::{Row, Unit};
use crate::workload::Scale;

const RELEASED: &str = "0eb0e97";
/// What `scripts/run.sh` builds, in both versions.
const BUILD: &str = "build --quiet --locked --release -p netinput -p netinput-replay";

/// Both build at once, so that a busy spell of the machine falls on both.
pub fn rows(_: Scale) -> anyhow::Result<Vec<Row>> {
    let (ours, theirs) = std::thread::scope(|scope| {
        let theirs = scope.spawn(|| build_time(RELEASED));
        (build_time("HEAD"), theirs.join())
    });
    Ok(vec![Row {
        what: "Processor time of the first build".into(),
        unit: Unit::Seconds,
        ours: ours?,
        beside: "That of 0.1.0",
        theirs: theirs.ok().context("the other build's thread panicked")??,
        target: Some(0.6),
    }])
}

/// The processor's seconds for building a commit, in a clean clone.
fn build_time(commit: &str) -> anyhow::Result<f64> {
    let clone = tempfile::tempdir()?;
    let run = |command: &mut Command| {
        let used = command.current_dir(&clone).env_remove("CARGO_TARGET_DIR").spawn()?.wait4()?;
        ensure!(used.status.success(), "{command:?} failed for {commit}");
        Ok((used.rusage.utime + used.rusage.stime).as_secs_f64())
    };
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    run(Command::new("git").args(["clone", "--quiet"]).arg(project).arg("."))?;
    run(Command::new("git").args(["checkout", "--quiet", "--detach", commit]))?;
    run(Command::new("cargo").args(["fetch", "--quiet", "--locked"]))?;
    run(Command::new("cargo").args(BUILD.split(' ')))
}
