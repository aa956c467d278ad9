//! `report`: a file to attach to a bug report.

use std::path::PathBuf;

use anyhow::Context as _;
use netinput_analysis::bug_report::{ATTACHMENT_BYTES, BugReport, LeaveOut};
use netinput_analysis::desync;
use netinput_formats::report;
use netinput_runner::choice::GameFlags;

use super::context::{Context, Output, open_trace, shown};
use super::{Exit, console, progress};

/// Packs traces into a .zip to attach to a bug report, and prints a summary to paste
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  netinput-replay report peer-a.ron.zst peer-b.ron.zst -o bug.zip --no-notes"
)]
pub struct Args {
    /// The traces
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    leave_out: LeaveOut,
    #[command(flatten)]
    game: GameFlags,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    args.output.check(context.inputs(&args.traces, &args.game))?;
    let mut traces = Vec::new();
    for given in &args.traces {
        for path in report::traces_in(given).with_context(|| shown(given))? {
            traces.push((open_trace(&path)?, path));
        }
    }
    let mut verdicts = Vec::new();
    for (trace, path) in &traces {
        let Some(chosen) = context.game_if_at_hand(&args.game, &trace.header)? else { continue };
        match desync::verify_watched(trace, &*chosen.game, progress::NOTED) {
            Ok(verdict) => verdicts.push(context.named(verdict, path, &args.game)),
            Err(error) => console::warn(format_args!("{} goes in without a verdict: {error}", shown(path))),
        }
    }
    if let [(a, a_path), (b, b_path)] = &traces[..]
        && let Ok(verdict) = desync::diff_watched(
            a,
            b,
            None,
            &context.chooser(&args.game).ignored(&a.header)?,
            progress::NOTED,
        )
    {
        let check = desync::Check::Diff { other: b_path.to_string_lossy().into() };
        verdicts.insert(0, desync::Verdict { check, ..context.named(verdict, a_path, &args.game) });
    }
    let mut report = BugReport::new(args.leave_out);
    traces.into_iter().for_each(|(trace, path)| report.add_trace(&path, trace));
    verdicts.into_iter().for_each(|verdict| report.add_verdict(verdict));
    let size = report.save(&args.output.path, args.output.existing())?;
    console::say(report.summary().trim_end())?;
    console::aside(format_args!(
        "\nWrote {} ({} KB). Attach it, and paste the summary.",
        shown(&args.output.path),
        size.div_ceil(1000)
    ));
    if size > ATTACHMENT_BYTES {
        console::warn(
            "GitHub takes attachments of up to 25 MB. Shrink the trace, or use --no-events or --no-states",
        );
    }
    Ok(Exit::Ok)
}
