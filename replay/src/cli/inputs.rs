//! `inputs`: every joined player's input on every tick.

use std::path::PathBuf;

use netinput_analysis::listing::{Format, ListingError, write_inputs};
use netinput_runner::choice::GameFlags;
use netinput_runner::game::{Game, InputsOnly};
use netinput_runner::pipeline::Stage;

use super::context::{Context, open_trace};
use super::{Exit, console};

/// Prints every joined player's input on every tick
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netinput-replay inputs trace.ron.zst --stage sent --format json")]
pub struct Args {
    /// The trace
    trace: PathBuf,
    /// How far along the pipeline
    #[arg(long, value_enum, default_value_t)]
    stage: Stage,
    /// How to write it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    game: GameFlags,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let trace = open_trace(&args.trace)?;
    let mut game: Box<dyn Game> = match context.game_if_at_hand(&args.game, &trace.header)? {
        Some(chosen) => chosen.game.open()?,
        None => {
            if args.stage == Stage::Sanitized {
                console::warn("the game is not at hand, so these inputs have not been through its Sanitize");
            }
            Box::new(InputsOnly(trace.header.interface()))
        }
    };
    match write_inputs(&trace, &mut *game, args.stage, args.format, std::io::stdout().lock()) {
        Err(ListingError::Io(error)) => console::written(Err(error))?,
        other => other?,
    }
    Ok(Exit::Ok)
}
