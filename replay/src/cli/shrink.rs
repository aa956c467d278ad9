//! `shrink`: the smallest trace that fails the same way.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use netinput_analysis::desync::{Builds, Extent, Shrunk, shrink, shrink_against};
use netinput_runner::import::Holding;

use super::against_args::AgainstArgs;
use super::context::{Context, Output, open_trace, shown};
use super::game_args::GameArgs;
use super::progress::watched;
use super::{Exit, console};

/// Writes the smallest trace that fails the same way
///
/// It drops ticks, players, presses, commands and rollbacks. Ctrl+C stops it and keeps the best so far.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netinput-replay shrink bad.ron.zst -o small.ron.zst")]
pub struct Args {
    /// A trace that fails
    trace: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    against: AgainstArgs,
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let chooser = context.chooser(&args.game);
    args.output.check(args.against.with_files(&chooser, context.inputs([&args.trace], &args.game)))?;
    let trace = open_trace(&args.trace, Holding::Whole)?;
    let chosen = chooser.for_trace(&trace.header)?;
    let second = args.against.second_build(&chooser, Some(&trace.header))?;
    super::stop_signals::on_stop(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Exit::Error as i32);
        }
        console::aside("stopping, to write the best trace so far");
    })?;
    let stopped = || INTERRUPTED.load(Ordering::Relaxed);
    let Shrunk { trace, mut verdict, extent, before, after, .. } =
        watched(stopped, |watcher| match &second {
            Some(second) => {
                shrink_against(&trace, Builds { first: &*chosen.game, second: &*second.game }, watcher)
            }
            None => shrink(&trace, &*chosen.game, watcher),
        })?;
    args.output.save(&trace)?;
    let extent = match extent {
        Extent::Minimal => "",
        Extent::Stalled => "\nThe fault needs much of the match, so not every press was tried on its own.",
        Extent::Interrupted => "\nShrinking was interrupted. To carry on, shrink the new trace.",
        Extent::TailOnly if after == before => {
            "\nNothing could be cut: it takes the whole recording to show this fault."
        }
        Extent::TailOnly => {
            "\nOnly the tail was cut: it takes the recording to show this fault, and other inputs would void it."
        }
    };
    console::say(format_args!("Wrote {}: {after}\n  from {before}{extent}", shown(&args.output.path)))?;
    verdict.game_source = Some(chosen.description);
    verdict.against.clone_from(&args.against.command);
    console::say(context.named(verdict, &args.output.path, &args.game))?;
    Ok(Exit::Ok)
}
