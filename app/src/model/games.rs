//! Finding the game that replays a trace.

use std::path::PathBuf;

use netinput_formats::trace::Header;
use netinput_runner::IgnoredPaths;
use netinput_runner::choice::{ChoiceError, Chooser, Chosen, GameFlags, ProjectCommand};

/// What decides which game a trace is replayed in.
#[derive(Clone, Debug, Default)]
pub struct Games {
    /// What the command line said.
    pub(crate) flags: GameFlags,
    /// Where `netinput.ron` and a trace's game are looked for, if not in the working directory.
    pub(crate) folder: PathBuf,
    /// The game of the command line's trace. Its flags are not meant for a trace of any other.
    pub(super) flagged: Option<String>,
    pub(super) approved: Vec<ProjectCommand>,
}

/// The command of a second build, as the user gave it on the command line or in a dialog.
#[derive(Clone, Debug)]
pub(crate) struct SecondBuild {
    pub command: String,
    /// The game whose traces it is for. None until the command line's trace has been read.
    pub game: Option<String>,
}

/// What came of looking for a trace's game.
pub(super) struct FoundGame {
    pub chosen: Result<Chosen, ChoiceError>,
    /// The files that it is made from, even if it did not load.
    pub files: Vec<PathBuf>,
}

impl Games {
    /// The game for a trace. It is slow: call it in a job.
    pub(super) fn choose(&self, header: &Header) -> FoundGame {
        let chooser = self.chooser(header);
        FoundGame { chosen: chooser.for_trace(header), files: chooser.game_files() }
    }

    /// What is left out of comparisons of a trace's states. It reads a file: call it in a job.
    pub fn ignored(&self, header: &Header) -> Result<IgnoredPaths, ChoiceError> {
        self.chooser(header).ignored(header)
    }

    /// The build that one of the user's own commands starts. It is slow: call it in a job.
    pub fn second_build(&self, command: &str, header: &Header) -> Result<Chosen, ChoiceError> {
        self.chooser(header).second_build(command, Some(header))
    }

    fn chooser(&self, header: &Header) -> Chooser {
        let mut flags = self.flags.clone();
        if self.flagged.as_ref() != Some(&header.game.name) {
            flags.game = None;
            flags.exec = None;
            flags.embedded = false;
        }
        // A new chooser each time sees the files as they are now.
        let chooser = Chooser::new(flags, None).in_folder(&self.folder).asking_first();
        self.approved.iter().for_each(|command| chooser.approve(command.clone()));
        chooser
    }
}
