//! The flags that every command which runs a game takes.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use netinput_runner::choice::GameFlags;
use netinput_runner::process::Timeout;

pub(super) const HEADING: &str = "Choosing the game";

/// Which game to run, as the command line says it.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
pub struct GameArgs {
    /// Run the declared game in this file or folder, or the bundled game of this name
    #[arg(help_heading = HEADING, long, value_name = "FILE", conflicts_with_all = ["exec", "embedded"])]
    pub game: Option<PathBuf>,
    /// Run the game that this shell command starts, over its stdin and stdout
    #[arg(help_heading = HEADING, long, value_name = "COMMAND", conflicts_with = "embedded")]
    pub exec: Option<String>,
    /// Run the copy of the game inside the trace
    #[arg(help_heading = HEADING, long)]
    pub embedded: bool,
    /// Leave this part of the state, such as `camera` or `ships[*].shake`, out of every comparison of states
    #[arg(help_heading = HEADING, long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    pub ignore: Vec<String>,
    /// How long a game's process may go without answering [default: 30]
    #[arg(help_heading = HEADING, long, value_name = "SECONDS")]
    pub timeout: Option<Timeout>,
    /// How long a game's process may take to start [default: 120]
    #[arg(help_heading = HEADING, long, value_name = "SECONDS")]
    pub start_timeout: Option<Timeout>,
    /// Run one match after another in the same process, for an engine that is slow to start
    #[arg(help_heading = HEADING, long)]
    pub reuse_process: bool,
    /// Copy what a game's process prints to stderr
    #[arg(help_heading = HEADING, long)]
    pub show_game_output: bool,
}

impl GameArgs {
    /// The same choices, for a [`Chooser`](netinput_runner::choice::Chooser).
    pub fn flags(&self) -> GameFlags {
        let Self { game, exec, embedded, ignore, timeout, start_timeout, reuse_process, show_game_output } =
            self.clone();
        GameFlags { game, exec, embedded, ignore, timeout, start_timeout, reuse_process, show_game_output }
    }

    /// Whether any of them is about running a game.
    pub fn ask_for_a_game(&self) -> bool {
        *self != Self { ignore: self.ignore.clone(), ..Self::default() }
    }

    /// The same flags as arguments, to hand to the window or to a parallel job.
    pub fn to_args(&self) -> Vec<OsString> {
        let seconds = |timeout: Option<Timeout>| timeout.map(|timeout| timeout.seconds().to_string().into());
        let valued: [(&str, Option<OsString>); 4] = [
            ("--game=", self.game.clone().map(Into::into)),
            ("--exec=", self.exec.clone().map(Into::into)),
            ("--timeout=", seconds(self.timeout)),
            ("--start-timeout=", seconds(self.start_timeout)),
        ];
        let switches = [
            ("--embedded", self.embedded),
            ("--reuse-process", self.reuse_process),
            ("--show-game-output", self.show_game_output),
        ];
        let valued =
            valued.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?].join("".as_ref())));
        let ignored = self.ignore.iter().map(|path| format!("--ignore={path}").into());
        valued
            .chain(ignored)
            .chain(switches.into_iter().filter(|switch| switch.1).map(|switch| switch.0.into()))
            .collect()
    }
}
