//! `diff`: where two peers' traces part.

use std::path::PathBuf;

use netinput_analysis::desync::{Check, Verdict, diff_watched};
use netinput_runner::import::Holding;

use super::Exit;
use super::context::{Context, open_trace};
use super::game_args::GameArgs;
use super::progress::watched;
use super::search::conclude;

/// Finds where two peers' traces part. It needs no game
///
/// Given a game by a flag, or built into this program, it also replays both traces to find the cause.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  netinput-replay diff host.ron.zst guest.ron.zst\n  netinput-replay diff bug.zip"
)]
pub struct Args {
    /// One peer's trace, whose values are the expected ones, or a report that holds both
    a: PathBuf,
    /// The other's
    b: Option<PathBuf>,
    /// Print the verdict as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    conclude(compare(args, context), &args.a, args.json)
}

fn compare(args: &Args, context: &Context) -> anyhow::Result<Verdict> {
    let paths = match &args.b {
        Some(b) => vec![args.a.clone(), b.clone()],
        None => netinput_formats::report::traces_in(&args.a)?,
    };
    let [first, second] = &paths[..] else {
        anyhow::bail!("diff takes two traces, or one report that holds two")
    };
    let [a, b] = std::thread::scope(|scope| {
        let b = scope.spawn(|| open_trace(second, Holding::Paged));
        [open_trace(first, Holding::Paged), b.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
    });
    let a = a?;
    let b = b?;
    let built_in = context.built_in.as_ref().is_some_and(|game| game.identity().name == a.header.game.name);
    let at_hand = built_in || args.game.ask_for_a_game();
    let chooser = context.chooser(&args.game);
    let ignored = chooser.ignored(&a.header)?;
    let chosen = at_hand.then(|| chooser.for_trace(&a.header)).transpose()?;
    let game = chosen.as_ref().map(|chosen| &*chosen.game);
    let verdict = watched(|| false, |watcher| diff_watched(&a, &b, game, &ignored, watcher))?;
    let check = Check::Diff { other: second.to_string_lossy().into() };
    let game_source = chosen.map(|chosen| chosen.description);
    Ok(context.named(Verdict { check, game_source, ..verdict }, first, &args.game))
}
