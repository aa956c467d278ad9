//! `synctest`: rolls back on every tick and compares.

use netinput_analysis::desync::{DEFAULT_DISTANCE, synctest};
use netinput_formats::limits;

use super::Exit;
use super::context::Context;
use super::search::HuntArgs;

/// Rolls back on every tick, to find state that a load does not restore
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netinput-replay synctest match.ron.zst --distance 7")]
pub struct Args {
    /// How many ticks each rollback goes back
    #[arg(long, value_name = "N", default_value_t = DEFAULT_DISTANCE)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::ROLLBACK)))]
    distance: u32,
    #[command(flatten)]
    hunt: HuntArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    args.hunt.run("synctest", context, |trace, game, watcher| synctest(trace, game, args.distance, watcher))
}
