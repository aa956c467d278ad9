//! Why no game was chosen.

use std::path::PathBuf;
use std::sync::Arc;

use netinput_formats::text::printable;

use crate::game::{GameError, LoadError};

/// Why no game was chosen. Every message is safe to print.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ChoiceError {
    /// Nothing says how to run the trace's game, and the trace has no copy of it.
    /// Whatever needs no game can still be done.
    #[error(
        "the game `{}` is not at hand{}: start it with --exec COMMAND, name it with --game FILE, or list it in netinput.ron",
        printable(game),
        built_in.as_ref().map_or(String::new(), |name| format!(" (this program's game is `{}`)", printable(name)))
    )]
    NotAtHand {
        /// The name of the trace's game.
        game: String,
        /// The other game that this program has.
        built_in: Option<String>,
    },
    /// There is no trace, and nothing else says which game is meant.
    #[error("no game was named: give --game FILE or --exec COMMAND")]
    NotNamed,
    /// The copy in the trace was asked for, and there is none.
    #[error("the trace holds no copy of the game `{}`: only a declared game travels in its trace", printable(.0))]
    NoCopy(String),
    /// `netinput.ron` cannot be read.
    #[error("cannot read {}: {}", file.display(), printable(fault))]
    Project {
        /// The path of `netinput.ron`.
        file: PathBuf,
        /// What is wrong with it, and where.
        fault: String,
    },
    /// `netinput.ron` does not list the trace's game.
    #[error(
        "{} does not list the game `{}`{}: add it, or give --game, --exec or --embedded",
        file.display(), printable(game), printable(hint)
    )]
    NotListed {
        /// The path of `netinput.ron`.
        file: PathBuf,
        /// The name of the trace's game.
        game: String,
        /// The nearest name that it does list, as an ending for the message.
        hint: String,
    },
    /// A chooser that [asks first](super::Chooser::asking_first) would have to run a command.
    #[error("{} wants to run `{}`", .0.file.display(), printable(&.0.command))]
    NeedsApproval(ProjectCommand),
    /// A declared game cannot be read or compiled.
    #[error(transparent)]
    Load(Arc<LoadError>),
    /// A game's process did not start.
    #[error(transparent)]
    Start(#[from] GameError),
}

impl ChoiceError {
    /// Whether the game is merely absent, rather than named and broken.
    pub fn is_not_at_hand(&self) -> bool {
        matches!(self, Self::NotAtHand { .. } | Self::NotNamed)
    }
}

/// A command that a `netinput.ron` gives.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProjectCommand {
    /// The file, in whose folder the command runs.
    pub file: PathBuf,
    /// The shell command.
    pub command: String,
}
