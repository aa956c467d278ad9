//! `import`: makes a trace from a JSON Lines log.

use std::path::PathBuf;

use anyhow::Context as _;
use netinput_formats::log;
use netinput_formats::text::counted;

use super::context::{Output, shown};
use super::{Exit, console};

/// Makes a trace from a JSON Lines log
#[derive(clap::Args)]
#[command(after_help = r#"A log is a header, then a line for each confirmed tick:
  {"game":"duel","tick_rate":60}
  {"tick":0,"inputs":{"0":{"jump":false}},"checksum":"9f2c01d4","state":{"hp":100}}

Example:
  netinput-replay import match.jsonl -o match.ron.zst"#)]
pub struct Args {
    /// The log
    log: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    args.output.check(vec![args.log.clone()])?;
    let trace = log::open(&args.log).with_context(|| format!("cannot import {}", shown(&args.log)))?;
    args.output.save(&trace)?;
    let body = &trace.body;
    if !trace.complete {
        console::warn(format_args!(
            "the log's last line is cut short, so the trace ends at tick {}",
            body.ticks.end - 1
        ));
    }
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
