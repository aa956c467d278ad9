//! `conform`: checks an adapter against the protocol.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use netinput_runner::import::Holding;
use netinput_runner::process::conform::{Checked, Shortfall, conform};
use netinput_runner::process::{Launch, Timeout};

use super::context::open_trace;
use super::{Exit, console};

/// Checks an adapter against the protocol, and says what it lacks or gets wrong
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netinput-replay conform --exec \"node game.js\" match.jsonl")]
pub struct Args {
    /// The shell command that starts the game, or the adapter's echo game
    #[arg(long, value_name = "COMMAND")]
    exec: String,
    /// A log or a trace of that game, with which to check its saves and loads
    log: Option<PathBuf>,
    /// Leave this part of the state, such as `camera`, out of every comparison of states
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    ignore: Vec<String>,
    /// How long the game may go without answering [default: 30]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<Timeout>,
    /// How long the game may take to start [default: 120]
    #[arg(long, value_name = "SECONDS")]
    start_timeout: Option<Timeout>,
    /// Copy what the game prints to stderr
    #[arg(long)]
    show_game_output: bool,
}

/// How many checks ended each way.
#[derive(Default)]
struct Tally {
    passed: u32,
    failed: u32,
    skipped: u32,
}

impl Tally {
    /// Counts a check, and gives its lines of the report.
    fn add(&mut self, name: &str, checked: &Checked) -> String {
        let (count, word, detail) = match checked {
            Ok(()) => (&mut self.passed, "ok", String::new()),
            Err(Shortfall::Failed(fault)) => (&mut self.failed, "FAILED", format!(": {fault}")),
            Err(Shortfall::Skipped(reason)) => (&mut self.skipped, "skipped", format!(": {reason}")),
        };
        *count += 1;
        format!("{word:<8}{name}{}", detail.replace('\n', "\n        "))
    }
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let log = args.log.as_ref().map(|path| open_trace(path, Holding::Paged)).transpose()?;
    let mut launch = Launch::shell(&args.exec, ".".as_ref());
    launch.timeout = args.timeout.unwrap_or(launch.timeout);
    launch.start_timeout = args.start_timeout.unwrap_or(launch.start_timeout);
    launch.show_output = args.show_game_output;
    let mut tally = Tally::default();
    let mut printed = Ok(());
    conform(&launch, log.as_ref(), &args.ignore.iter().collect(), &mut |name, checked| {
        let lines = tally.add(name, checked);
        if printed.is_ok() {
            printed = console::say(lines);
        }
    })?;
    printed?;
    let Tally { passed, failed, skipped } = tally;
    console::say(format_args!("\n{passed} passed, {failed} failed, {skipped} skipped"))?;
    Ok(if failed == 0 { Exit::Ok } else { Exit::Desync })
}
