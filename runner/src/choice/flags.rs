//! What a user has chosen about the game to run.

use std::path::PathBuf;

use crate::process::Timeout;

/// Which game to run, and how. Each field is named for the flag that sets it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameFlags {
    /// A declared game's file or folder, or a bundled game's name.
    pub game: Option<PathBuf>,
    /// A shell command that starts the game.
    pub exec: Option<String>,
    /// Whether to run the copy of the game inside the trace.
    pub embedded: bool,
    /// The paths to leave out of every comparison of states.
    pub ignore: Vec<String>,
    /// How long a game's process may go without answering.
    pub timeout: Option<Timeout>,
    /// How long a game's process may take to start.
    pub start_timeout: Option<Timeout>,
    /// Whether to run one match after another in the same process.
    pub reuse_process: bool,
    /// Whether to copy what a game's process prints to stderr.
    pub show_game_output: bool,
}
