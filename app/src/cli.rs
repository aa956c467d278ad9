//! The command line.

use std::io::Write as _;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context as _;
use clap::{Parser, Subcommand, ValueEnum, ValueHint};
use netinput_formats::output::Existing;
use netinput_formats::{Tick, TickRate};
use netinput_replay::cli::against_args::AgainstArgs;
use netinput_replay::cli::game_args::GameArgs;
use netinput_replay::cli::limits_flag;
use netinput_runner::{game, overwrite, playtest};

use crate::model::Tab;
use crate::{Launch, host, play, record};

const EXAMPLES: &str = "\
Examples:
  netinput                                   Play the bundled game and watch your input
  netinput my-game.purr                      Play your own; saving the file reloads it
  netinput --record playtest.ron.zst         Play and record at once
  netinput record -o t.ron.zst --window Tag  Record another program, whose title has Tag in it
  netinput play t.ron.zst --window Tag       Play its keys and mouse back into that program
  netinput playtest.ron.zst --tick 4021      Open a trace at a tick

Verify a trace without a window: netinput-replay playtest.ron.zst --headless";

/// A window for debugging controls, recording playtests and finding desyncs
#[derive(Parser)]
#[command(name = "netinput", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A trace, a report or a game to open
    #[arg(value_hint = ValueHint::AnyPath, conflicts_with = "record")]
    file: Option<PathBuf>,
    /// Another peer's trace, to find where the two part
    #[arg(value_hint = ValueHint::FilePath)]
    other: Option<PathBuf>,
    /// Put the cursor on this tick of the trace
    #[arg(long, value_name = "N", requires = "file")]
    tick: Option<u64>,
    /// Start on this tab
    #[arg(long)]
    tab: Option<Tab>,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    against: AgainstArgs,
    /// Record to this file from the start. Closing the window, Ctrl+C and SIGTERM finish it
    #[arg(long, value_name = "TRACE", value_hint = ValueHint::FilePath, conflicts_with_all = ["exec", "embedded"])]
    record: Option<PathBuf>,
    /// Replace TRACE if it exists
    #[arg(long, requires = "record")]
    force: bool,
    /// Start with this many bots [default: 2 when no file, game or recording is named, else 0]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=15))]
    bots: Option<u8>,
    /// Ticks a second in live play, from 1 to 1000, such as 59.94 [default: the game's, or 60]
    #[arg(long, value_name = "N")]
    tick_rate: Option<TickRate>,
    /// Switch to this theme
    #[arg(long)]
    theme: Option<Theme>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Record(record::Args),
    Play(play::Args),
    #[command(name = playtest::LISTEN, hide = true)]
    Listen,
    /// Print a completion script for a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Theme {
    Light,
    Dark,
    System,
}

/// Runs the command that the process was given. Any failure exits with 2.
pub fn main() -> ExitCode {
    let mut arguments = limits_flag::parse::<Arguments>();
    let done = |()| ExitCode::SUCCESS;
    let ran = match arguments.command.take() {
        Some(Command::Record(arguments)) => record::run(arguments).map(done),
        Some(Command::Play(arguments)) => play::run(&arguments),
        Some(Command::Listen) => netinput_capture::desktop::serve(),
        Some(Command::Completions { shell }) => print_completions(shell).map(done),
        #[cfg(windows)]
        None if host::double_click::hand_over() => Ok(ExitCode::SUCCESS),
        #[cfg(windows)]
        None => open_window(arguments).inspect_err(host::double_click::show_error).map(done),
        #[cfg(not(windows))]
        None => open_window(arguments).map(done),
    };
    match ran {
        Ok(code) => code,
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut limits_flag::command::<Arguments>(), "netinput", &mut script);
    match std::io::stdout().write_all(&script) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn open_window(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments { file, other, tick, tab, game, against, record, force, bots, tick_rate, theme, .. } =
        arguments;
    anyhow::ensure!(
        against.command.is_none() || file.is_some() && other.is_none(),
        "--against takes one trace, whose inputs both builds play"
    );
    let folders = directories::ProjectDirs::from("", "", "netinput").context("there is no home folder")?;
    let is_demo = file.is_none() && game == GameArgs::default() && record.is_none();
    let mut launch = Launch::new(folders.data_dir());
    launch.bots = bots.unwrap_or(if is_demo { 2 } else { 0 });
    launch.file = file;
    launch.other = other;
    launch.tick = tick.map(Tick);
    launch.flags = game.flags();
    launch.against = against.command;
    launch.tick_rate = tick_rate;
    launch.tab = tab;
    launch.gamepads = true;
    launch.theme = theme.map(|theme| match theme {
        Theme::Light => egui::ThemePreference::Light,
        Theme::Dark => egui::ThemePreference::Dark,
        Theme::System => egui::ThemePreference::System,
    });
    // Whoever asked for a recording must not play for an hour in a window that is making none.
    if let Some(path) = record {
        let existing = Existing::forced(force);
        overwrite::check(&path, existing, [launch.game_path()])?;
        launch.record = Some((game::load_declared(&launch.game_path())?, path, existing));
    }
    host::run(launch, folders.config_dir().join("window.ron"))
}
