//! The `netinput-replay` command line, which a Rust game's own binary can have too.

pub mod against_args;
mod check;
mod conform;
mod console;
mod context;
mod debug;
mod diff;
mod exit;
mod explore;
pub mod game_args;
mod headless;
mod import;
mod info;
mod inputs;
pub mod limits_flag;
mod logged_probes;
mod named_values;
mod progress;
mod report;
mod run;
mod search;
mod serve;
mod shrink;
mod simulate;
mod state;
pub mod stop_signals;
mod sweep;
mod synctest;
mod tune;
mod window;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use context::Context;
use exit::Exit;
use netinput_runner::game::SharedGame;
use netinput_runner::process;

const EXAMPLES: &str = "\
Examples:
  netinput-replay trace.ron.zst --headless               Verify a trace against today's game
  netinput-replay traces --headless --junit results.xml  Verify a folder in CI
  netinput-replay traces --headless --against ./other    Compare two builds of the game
  netinput-replay diff a.ron.zst b.ron.zst               Find where two peers part
  netinput-replay shrink bad.ron.zst -o small.ron.zst    Keep only the inputs that matter
  netinput-replay run taps.ron --game arena -o t.ron.zst Make a trace from a script

Exit codes: 0 all is well, 1 a desync was found, 2 anything else.";

/// Replays netinput traces, simulates late inputs and finds desyncs
#[derive(Parser)]
#[command(name = "netinput-replay", version, after_help = EXAMPLES)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    replay: headless::Args,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Run(run::Args),
    Info(info::Args),
    Inputs(inputs::Args),
    State(state::Args),
    Simulate(Box<simulate::Args>),
    Tune(Box<tune::Args>),
    Diff(diff::Args),
    Synctest(synctest::Args),
    Sweep(sweep::Args),
    Explore(Box<explore::Args>),
    Shrink(shrink::Args),
    Debug(debug::Args),
    Report(report::Args),
    Import(import::Args),
    Serve(serve::Args),
    Conform(conform::Args),
    /// Prints a completion script for a shell
    #[command(after_help = "Example:\n  source <(netinput-replay completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the command line with this process's arguments.
pub fn main() -> ExitCode {
    run(&Context::new(None))
}

/// Runs the command line for a game that is built into this program.
pub fn main_with(game: SharedGame) -> ExitCode {
    run(&Context::new(Some(process::isolated(game))))
}

/// The traces that a file or a folder means to `--headless`.
pub(crate) fn traces_at(path: &std::path::Path) -> anyhow::Result<Vec<std::path::PathBuf>> {
    headless::selection::select(&[path.into()], None)
}

fn run(context: &Context) -> ExitCode {
    let Arguments { command, replay } = match serve::is_implied() {
        true => Arguments::parse_from([&context.program, "serve"]),
        false => limits_flag::parse(),
    };
    let waits_for_others = matches!(command, Some(Command::Serve(_) | Command::Debug(_)))
        || command.is_none() && !replay.headless;
    if !waits_for_others {
        progress::report_while_running();
    }
    let ended = match command {
        None if replay.headless => headless::run(&replay, context),
        None => window::open(&replay, context),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Run(args)) => run::run(&args, context),
        Some(Command::Info(args)) => info::run(&args, context),
        Some(Command::Inputs(args)) => inputs::run(&args, context),
        Some(Command::State(args)) => state::run(&args, context),
        Some(Command::Simulate(args)) => simulate::run(&args, context),
        Some(Command::Tune(args)) => tune::run(&args),
        Some(Command::Diff(args)) => diff::run(&args, context),
        Some(Command::Synctest(args)) => synctest::run(&args, context),
        Some(Command::Sweep(args)) => sweep::run(&args, context),
        Some(Command::Explore(args)) => explore::run(&args, context),
        Some(Command::Shrink(args)) => shrink::run(&args, context),
        Some(Command::Debug(args)) => debug::run(&args, context),
        Some(Command::Report(args)) => report::run(&args, context),
        Some(Command::Import(args)) => import::run(&args),
        Some(Command::Serve(args)) => serve::run(&args, context),
        Some(Command::Conform(args)) => conform::run(&args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut limits_flag::command::<Arguments>(),
                &context.program,
                &mut script,
            );
            console::say(String::from_utf8_lossy(&script).trim_end()).map(|()| Exit::Ok)
        }
    };
    ExitCode::from(ended.unwrap_or_else(|error| {
        console::failure(&error);
        Exit::Error
    }) as u8)
}
