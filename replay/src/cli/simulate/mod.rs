//! `simulate`: plays a trace's inputs over a simulated link.

pub(super) mod flags;
mod report;

use std::path::PathBuf;

use flags::{LinkFlags, NETCODE, by_flag, find_player};
use netinput_analysis::findings::findings;
use netinput_analysis::netcode::{Outcome, Settings, simulate_watched};
use netinput_formats::PlayerSet;
use netinput_formats::output::Existing;
use netinput_formats::trace::Trace;
use netinput_runner::game::GameSource;
use netinput_runner::import::Holding;
use netinput_runner::overwrite;
use report::Report;

use super::context::{Context, open_trace, shown};
use super::{Exit, console, progress};
use crate::cli::game_args::GameArgs;

const EXAMPLES: &str = "\
Examples:
  netinput-replay simulate match.ron.zst --mode server --delay 120 --loss 5
  netinput-replay simulate match.ron.zst --mode rollback --link wifi --link 1:bad-mobile -o laggy.ron.zst
  netinput-replay simulate match.ron.zst --mode server --late 1:10-14

PLAYER is a player's id, as `info` lists them.
With no link flags the link is perfect. It exits 1 if a peer's match differs from the confirmed one.";

/// Plays a trace's inputs over a simulated link, and tells what became of every press
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// The trace
    trace: PathBuf,
    /// Write the match as it was finally confirmed, with arrivals and one peer's rollback history
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file if it is there
    #[arg(long, requires = "output")]
    force: bool,
    /// Whose rollback history to keep [default: a player who is not made late by hand]
    #[arg(long, value_name = "PLAYER")]
    peer: Option<String>,
    /// List every finding, not only the first few of each kind
    #[arg(long)]
    all: bool,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    links: LinkFlags,
    /// Ticks between sampling an input and the tick that it is for
    #[arg(help_heading = NETCODE, long, value_name = "TICKS", default_value_t = 0)]
    input_delay: u32,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let existing = Existing::forced(args.force);
    if let Some(path) = &args.output {
        overwrite::check(path, existing, context.inputs([&args.trace], &args.game))?;
    }
    let trace = open_trace(&args.trace, Holding::Whole)?;
    let mut settings = args.links.settings(&trace).map_err(by_flag)?;
    settings.input_delay = args.input_delay;
    let mut witness = settings.witness(trace.players());
    if let Some(id) = &args.peer {
        witness = find_player("peer", id, &trace).map_err(by_flag)?;
    }
    let chosen = context.game_if_at_hand(&args.game, &trace.header)?;
    if chosen.is_none() {
        console::warn(
            "the game is not at hand, so only its inputs are simulated: no match runs, and no checksum is made",
        );
    }
    let game = chosen.as_ref().map(|chosen| &*chosen.game);

    settings.keep = PlayerSet::from_iter([witness]);
    let mut outcome = watched(&trace, game, &settings)?;
    // The trace to write is that of the peer that went wrong, so that it reproduces the fault.
    if let Some(wrong) = outcome.disagreement.filter(|wrong| wrong.peer != witness && args.output.is_some()) {
        settings.keep = PlayerSet::from_iter([wrong.peer]);
        let again = watched(&trace, game, &settings)?;
        if again.disagreement.is_some() {
            outcome = again;
            witness = wrong.peer;
        }
    }
    let seen = outcome.trace_of(witness);
    let seen = seen.as_ref().unwrap_or(&outcome.confirmed);
    args.output.iter().try_for_each(|path| seen.save(path, existing))?;

    let report = Report {
        settings: &settings,
        outcome: &outcome,
        findings: findings(seen),
        game: chosen.as_ref().map(|chosen| chosen.description.as_str()),
        each: if args.all { usize::MAX } else { 5 },
    };
    if args.json {
        console::say_json(&report.json())?;
    } else {
        console::say(report.lines().join("\n"))?;
        if let Some(path) = &args.output {
            console::say(format_args!("\nWrote {}: {} ticks.", shown(path), seen.body.tick_count()))?;
        }
    }
    Ok(if outcome.disagreement.is_some() { Exit::Desync } else { Exit::Ok })
}

fn watched(trace: &Trace, game: Option<&dyn GameSource>, settings: &Settings) -> anyhow::Result<Outcome> {
    progress::watched(|| false, |watcher| simulate_watched(trace, game, settings, watcher)).map_err(by_flag)
}
