//! `--headless`: verifies traces and folders of them, as CI does.

mod annotations;
mod junit;
mod one;
pub(super) mod selection;
mod update;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use netinput_analysis::parallel::{cores, in_parallel};
use netinput_formats::output::Existing;
use netinput_formats::text::{counted, printable};
use one::{Checked, Checker};
use selection::Shard;

use super::context::Context;
use super::{Exit, console, progress};
use crate::cli::against_args::AgainstArgs;
use crate::cli::game_args::GameArgs;

#[derive(clap::Args)]
pub struct Args {
    /// A trace to open in the window; with --headless, traces, reports and folders to verify
    #[arg(value_name = "TRACE", required = true)]
    pub traces: Vec<PathBuf>,
    /// Verify the traces instead of opening the window
    #[arg(long)]
    pub headless: bool,
    /// Print a line of JSON for each trace
    #[arg(long, requires = "headless")]
    json: bool,
    /// Write the results as JUnit XML too
    #[arg(long, value_name = "FILE", requires = "headless")]
    junit: Option<PathBuf>,
    /// Replace the JUnit file if it is there
    #[arg(long, requires = "headless")]
    force: bool,
    /// How many traces to verify at once [default: the number of cores]
    #[arg(long, value_name = "N", requires = "headless")]
    jobs: Option<NonZeroUsize>,
    /// Verify only this share of the traces, counting from 1
    #[arg(long, value_name = "I/N", requires = "headless")]
    shard: Option<Shard>,
    #[command(flatten)]
    update: update::UpdateFlags,
    /// Verify one trace for another process, and print all that it needs to report on it
    #[arg(long, hide = true, requires = "headless")]
    worker: bool,
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    pub against: AgainstArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let existing = Existing::forced(args.force);
    let chooser = context.chooser(&args.game);
    if let Some(path) = &args.junit {
        let inputs = args.against.with_files(&chooser, context.inputs(&args.traces, &args.game));
        junit::check(path, existing, inputs)?;
    }
    let checker =
        Checker { context, flags: &args.game, against: &args.against, chooser, update: &args.update };
    if args.worker {
        console::say(format_args!(
            "\n{}{}",
            one::WORKER_PREFIX,
            serde_json::to_string(&checker.check(&args.traces[0]))?
        ))?;
        return Ok(Exit::Ok);
    }
    let traces = selection::select(&args.traces, args.shard)?;
    let bar = progress::bar(traces.len() as u64).with_message("Verifying");
    let mut results = Vec::new();
    in_parallel(
        traces.iter(),
        args.jobs.unwrap_or_else(cores),
        |path| if traces.len() > 1 { checker.check_apart(path) } else { checker.check(path) },
        |checked: Checked| {
            bar.suspend(|| print(&checked, args.json, traces.len() > 1))?;
            bar.inc(1);
            results.push(checked);
            anyhow::Ok(())
        },
    )?;
    drop(bar);

    if results.len() > 1 {
        let summary = summary(&results);
        if args.json { console::aside(summary) } else { console::say(summary)? }
    }
    args.junit.iter().try_for_each(|path| junit::write(&results, path, existing))?;
    Ok(results.iter().map(|checked| checked.exit).max().unwrap_or(Exit::Error))
}

fn print(checked: &Checked, json: bool, in_batch: bool) -> anyhow::Result<()> {
    annotations::annotate(checked);
    if checked.exit == Exit::Error {
        console::error(format_args!("{}: {}", printable(&checked.trace), checked.headline));
    }
    match (json, checked.exit) {
        (true, _) => console::say(&checked.json),
        (false, Exit::Error) => Ok(()),
        (false, Exit::Ok) if in_batch => console::say(&checked.brief),
        (false, _) => console::say(&checked.text),
    }
}

/// The failures, grouped so that one fault in 300 traces reads as one fault, and the counts.
fn summary(results: &[Checked]) -> String {
    let mut groups: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for checked in results {
        checked.fault.iter().for_each(|fault| groups.entry(fault).or_default().push(&checked.trace));
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, traces)| std::cmp::Reverse(traces.len()));
    let mut lines = vec![String::new()];
    for (fault, traces) in groups {
        lines.push(format!("{}: {fault}", counted(traces.len() as u64, "trace")));
        lines.extend(traces.iter().take(3).map(|trace| format!("  {}", printable(trace))));
        lines.extend(traces.len().checked_sub(4).map(|more| format!("  and {} more", more + 1)));
    }
    let count = |exit| results.iter().filter(|checked| checked.exit == exit).count() as u64;
    let updated = match results.iter().filter(|checked| checked.updated).count() {
        0 => String::new(),
        updated => format!(" ({updated} updated)"),
    };
    let [all, desyncs, errors] =
        [(results.len() as u64, "trace"), (count(Exit::Desync), "desync"), (count(Exit::Error), "error")]
            .map(|(count, noun)| counted(count, noun));
    let cut_short = match results.iter().filter(|checked| checked.cut_short).count() {
        0 => String::new(),
        count => format!("; {count} cut short"),
    };
    lines.push(format!("{all}: {} ok{updated}, {desyncs}, {errors}{cut_short}", count(Exit::Ok)));
    lines.join("\n")
}
