//! `diff`: where two peers' traces part.

use std::path::{Path, PathBuf};

use netinput_analysis::desync::{Check, Desync, Verdict, diff_watched};
use netinput_formats::trace::Trace;
use netinput_runner::choice::{Chosen, Origin};
use netinput_runner::import::Holding;

use super::Exit;
use super::context::{Context, open_trace};
use super::game_args::GameArgs;
use super::logged_probes::add_missing;
use super::progress::watched;
use super::search::conclude;

/// Finds where two peers' traces part. It needs no game
///
/// Given a game by a flag, by netinput.ron or built into this program, it also replays both traces to find the cause.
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
    let mut a = a?;
    let mut b = b?;
    let verdict = compare_traces([(&a, first), (&b, second)], &args.game, context)?;
    if !(add_missing(&verdict, &mut a, first)? | add_missing(&verdict, &mut b, second)?) {
        return Ok(verdict);
    }
    compare_traces([(&a, first), (&b, second)], &args.game, context)
}

/// Compares two traces, and replays them if their game is at hand.
pub fn compare_traces(
    [(a, first), (b, second)]: [(&Trace, &Path); 2],
    flags: &GameArgs,
    context: &Context,
) -> anyhow::Result<Verdict> {
    let chooser = context.chooser(flags);
    let ignored = chooser.ignored(&a.header)?;
    let compare = |chosen: Option<Chosen>| {
        let game = chosen.as_ref().map(|chosen| &*chosen.game);
        let verdict = watched(|| false, |watcher| diff_watched(a, b, game, &ignored, watcher))?;
        anyhow::Ok(Verdict { game_source: chosen.map(|chosen| chosen.description), ..verdict })
    };
    let built_in = context.built_in.as_ref().is_some_and(|game| game.identity().name == a.header.game.name);
    let at_hand = built_in || flags.ask_for_a_game();
    let mut verdict = compare(at_hand.then(|| chooser.for_trace(&a.header)).transpose()?)?;
    // A game that netinput.ron lists may be slow to start, so it waits until there is a desync to explain.
    let carries_its_game = !a.header.game.source.is_empty();
    if !at_hand && !carries_its_game && verdict.desync().is_some_and(Desync::replay_may_tell_more) {
        match chooser.for_trace(&a.header) {
            Ok(chosen) if chosen.origin == Origin::Project => verdict = compare(Some(chosen))?,
            Err(error) if !error.is_not_at_hand() => {
                verdict.notes.push(format!("the game did not run: {error}"))
            }
            _ => {}
        }
    }
    let check = Check::Diff { other: second.to_string_lossy().into() };
    Ok(context.named(Verdict { check, ..verdict }, first, flags))
}
