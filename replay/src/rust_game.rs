//! The two one-line ways to run a Rust game: as a command line, and as a test.

use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;

use netinput_analysis::desync;
use netinput_formats::text::{counted, printable};
use netinput_runner::choice::{Chooser, GameFlags};
use netinput_runner::game::rust::{RustGame, source};
use netinput_runner::import::{self, Holding};

use crate::cli;

/// Fields that a failed test names for each trace.
const FIELDS: usize = 5;

/// The whole `netinput-replay` command line, with the game built in. Return it from `main`.
///
/// The program starts itself again, with other arguments, for each experiment that needs a fresh
/// process. So whatever else `main` does must be left for arguments of its own.
pub fn main<G: RustGame>() -> ExitCode {
    cli::main_with(source::<G>())
}

/// Verifies every trace under a folder, for a `#[test]`. Cargo runs those in the package's folder.
/// It leaves out the parts of the state that `ignore` in `netinput.ron` lists.
///
/// # Panics
///
/// If a trace has a desync, cannot be read or is another game's, or if there is no trace. The
/// message gives each desync's tick and fields. It gives no cause: that takes fresh processes,
/// which [`main`] can start and a test cannot.
#[track_caller]
pub fn verify_traces<G: RustGame>(folder: impl AsRef<Path>) {
    let traces = match cli::traces_at(folder.as_ref()) {
        Ok(traces) => traces,
        Err(error) => panic!("{error:#}"),
    };
    let chooser = Chooser::new(GameFlags::default(), Some(source::<G>()));
    let failure = |path: &Path| {
        let fault = fault::<G>(path, &chooser).unwrap_or_else(|error| Some(format!("{error:#}")))?;
        Some(format!("{}: {fault}", printable(&path.to_string_lossy())))
    };
    let failures: Vec<String> = traces.iter().filter_map(|path| failure(path)).collect();
    let all = counted(traces.len() as u64, "trace");
    assert!(failures.is_empty(), "{} of {all} failed\n{}", failures.len(), failures.join("\n"));
}

fn fault<G: RustGame>(path: &Path, chooser: &Chooser) -> anyhow::Result<Option<String>> {
    let trace = import::open(path, Holding::Paged)?.trace;
    let name = &trace.header.game.name;
    anyhow::ensure!(name == G::NAME, "it is a trace of `{}`, not of `{}`", printable(name), G::NAME);
    let verdict = desync::verify(&trace, &*chooser.for_trace(&trace.header)?.game)?;
    let Some(desync) = verdict.desync() else { return Ok(None) };
    let mut text = format!("desync at tick {}\n", desync.tick);
    desync.fields.iter().take(FIELDS).try_for_each(|field| writeln!(text, "  {field}"))?;
    text +=
        "  For the cause, give this trace and --headless to the program that calls `netinput_replay::main`.";
    Ok(Some(text))
}
