//! `run`: makes a trace from a script.

use std::path::PathBuf;

use anyhow::Context as _;
use netinput_formats::script::Script;
use netinput_formats::text::counted;
use netinput_runner::live::play_script;

use super::context::{Context, Output, shown};
use super::game_args::GameArgs;
use super::{Exit, console};

/// Makes a trace from a script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netinput-replay run taps.ron --game game.purr -o taps.ron.zst")]
pub struct Args {
    /// The script, in RON
    script: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    args.output.check(context.inputs([&args.script], &args.game))?;
    let script = Script::open(&args.script)
        .with_context(|| format!("cannot read the script {}", shown(&args.script)))?;
    let game = context.game_without_trace(&args.game)?.game;
    let played =
        play_script(&script, &*game).with_context(|| format!("cannot play {}", shown(&args.script)))?;
    played.warnings.iter().for_each(console::warn);
    args.output.save(&played.trace)?;
    console::say(format_args!("Wrote {}: {}.", shown(&args.output.path), counted(script.ticks, "tick")))?;
    Ok(Exit::Ok)
}
