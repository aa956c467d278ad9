//! `sweep`: tries many links and keeps the first that desyncs.

use netinput_analysis::desync::{DEFAULT_SEEDS, sweep};

use super::Exit;
use super::context::Context;
use super::search::HuntArgs;

/// Plays a trace over many simulated links, and keeps the first that desyncs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netinput-replay sweep match.ron.zst --seeds 200 -o found.ron.zst")]
pub struct Args {
    /// How many links to try
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEEDS, value_parser = clap::value_parser!(u32).range(1..))]
    seeds: u32,
    #[command(flatten)]
    hunt: HuntArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    args.hunt.run("sweep", context, |trace, game, watcher| sweep(trace, game, args.seeds, watcher))
}
