//! `inputs`: every joined player's input on every tick, or the raw device events.

use std::path::PathBuf;

use netinput_analysis::device_events::write_events;
use netinput_analysis::listing::{Format, ListingError, write_inputs};
use netinput_runner::game::{Game, InputsOnly};
use netinput_runner::import::Holding;
use netinput_runner::pipeline::Stage;

use super::context::{Context, open_trace};
use super::game_args::GameArgs;
use super::named_values::one_of;
use super::{Exit, console};

/// The devices come before every stage of the pipeline, and are none of them.
const STAGES: &[(&str, Option<Stage>, &str)] = &[
    ("devices", None, "The raw device events: a row for each, and not for each tick"),
    ("sent", Some(Stage::Sent), "As `Sample` or the network gave it"),
    ("repaired", Some(Stage::Repaired), "With NaNs, infinities and bad enums replaced"),
    ("bounded", Some(Stage::Bounded), "Within the declared bounds"),
    ("sanitized", Some(Stage::Sanitized), "After the game's `Sanitize`: what the match reads"),
];
const FORMATS: &[(&str, Format, &str)] = &[
    ("csv", Format::Csv, "A header, then a row for each tick and player"),
    ("json", Format::Json, "A line for each tick and player, with the buttons that went down and up"),
];

/// Prints every joined player's input on every tick
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netinput-replay inputs trace.ron.zst --stage sent --format json")]
pub struct Args {
    /// The trace
    trace: PathBuf,
    /// How far along the pipeline
    // The full path keeps clap from taking the flag for an optional one.
    #[arg(long, value_parser = one_of(STAGES), default_value = "sanitized")]
    stage: std::option::Option<Stage>,
    /// How to write it
    #[arg(long, value_parser = one_of(FORMATS), default_value = "csv")]
    format: Format,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let trace = open_trace(&args.trace, Holding::Paged)?;
    let Some(stage) = args.stage else {
        if trace.body.events.iter().all(|events| events.is_empty()) {
            console::warn("this trace has no device events");
        }
        console::written(write_events(&trace, args.format, std::io::stdout().lock()))?;
        return Ok(Exit::Ok);
    };
    let mut game: Box<dyn Game> = match context.game_if_at_hand(&args.game, &trace.header)? {
        Some(chosen) => chosen.game.open()?,
        None => {
            if stage == Stage::Sanitized {
                console::warn("the game is not at hand, so these inputs have not been through its Sanitize");
            }
            Box::new(InputsOnly(trace.header.interface()))
        }
    };
    match write_inputs(&trace, &mut *game, stage, args.format, std::io::stdout().lock()) {
        Err(ListingError::Io(error)) => console::written(Err(error))?,
        other => other?,
    }
    Ok(Exit::Ok)
}
