//! `import`: makes a trace from a JSON Lines log.

use std::path::PathBuf;

use anyhow::Context as _;
use netinput_formats::text::counted;
use netinput_runner::import::{Opened, import, rounding_note};

use super::context::{Output, shown};
use super::{Exit, console, progress};

/// Makes a trace from a JSON Lines log
///
/// Every command takes a log as it is. A trace is much smaller, and quicker to open.
#[derive(clap::Args)]
#[command(after_help = r#"A log is a header, then a line for each tick that runs:
  {"game":"duel","tick_rate":60}
  {"tick":0,"inputs":{"0":{"jump":false}},"checksum":"9f2c01d4","state":{"hp":100}}

Example:
  netinput-replay import match.jsonl -o match.ron.zst"#)]
pub struct Args {
    /// The log, which may be compressed with gzip or zstd
    log: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    args.output.check(vec![args.log.clone()])?;
    let imported = import(&args.log, progress::NOTED);
    let Opened { trace, notes } = imported.with_context(|| format!("cannot import {}", shown(&args.log)))?;
    args.output.save(&trace)?;
    let body = &trace.body;
    notes.into_iter().chain(rounding_note(&trace)).for_each(console::warn);
    if body.checksums.is_empty() {
        console::warn("the log has no checksums and no states: the trace can be viewed, but not verified");
    }
    console::say(format_args!(
        "Wrote {}: {}, {}, {}{}.",
        shown(&args.output.path),
        counted(body.tick_count(), "tick"),
        counted(trace.players().len() as u64, "player"),
        counted(body.checksums.len() as u64, "checksum"),
        if trace.header.game.hashed_states { " worked out from its states" } else { "" },
    ))?;
    Ok(Exit::Ok)
}
