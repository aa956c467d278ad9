//! `report`: a file to attach to a bug report.

use std::path::PathBuf;

use anyhow::Context as _;
use netinput_analysis::bug_report::{ATTACHMENT_BYTES, BugReport, LeaveOut};
use netinput_analysis::desync;
use netinput_formats::report;
use netinput_runner::import::Holding;

use super::context::{Context, Output, open_trace, shown};
use super::game_args::GameArgs;
use super::{Exit, console, diff, progress};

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
    /// Include a playtest's pictures of the game's window
    #[arg(long)]
    pictures: bool,
    #[command(flatten)]
    leave_out: LeaveOutArgs,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Clone, Copy, clap::Args)]
struct LeaveOutArgs {
    /// Leave out a declared game's source
    #[arg(long = "no-source")]
    source: bool,
    /// Leave out the device events, and the local settings that they were sampled with
    #[arg(long = "no-events")]
    events: bool,
    /// Leave out the stored states
    #[arg(long = "no-states")]
    states: bool,
    /// Leave out the markers and their notes
    #[arg(long = "no-notes")]
    notes: bool,
    /// Leave out the set-up and the state that the match resumes from, which a replay needs
    #[arg(long = "no-setup")]
    setup: bool,
    /// Leave out the commands that players sent, which a replay needs
    #[arg(long = "no-commands")]
    commands: bool,
    /// Leave out the rollback history, late arrivals and stalls
    #[arg(long = "no-network")]
    network: bool,
    /// Leave out the traces' file names, the build id, the operating system and the processor
    #[arg(long = "no-origin")]
    origin: bool,
    /// Leave out the players' own ids, such as account numbers, so that they go by their slots
    #[arg(long = "no-player-ids")]
    player_ids: bool,
    /// Keep a part even if it names your home folder or the working directory
    #[arg(long)]
    keep_paths: bool,
}

impl From<LeaveOutArgs> for LeaveOut {
    fn from(args: LeaveOutArgs) -> Self {
        let LeaveOutArgs {
            source,
            events,
            states,
            notes,
            setup,
            commands,
            network,
            origin,
            player_ids,
            keep_paths,
        } = args;
        Self { source, events, states, notes, setup, commands, network, origin, player_ids, keep_paths }
    }
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    args.output.check(context.inputs(&args.traces, &args.game))?;
    let mut traces = Vec::new();
    for given in &args.traces {
        for path in report::traces_in(given).with_context(|| shown(given))? {
            traces.push((open_trace(&path, Holding::Paged)?, path));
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
        && let Ok(verdict) = diff::compare_traces([(a, a_path), (b, b_path)], &args.game, context)
    {
        verdicts.insert(0, verdict);
    }
    let mut report = BugReport::new(args.leave_out.into());
    for (trace, path) in traces {
        report.add_trace(&path, trace);
        if args.pictures
            && let Err(error) = report.add_pictures(&path)
        {
            console::warn(format_args!("{} goes in without pictures: {error}", shown(&path)));
        }
    }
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
