//! The flag that names a second build of the game.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use netinput_formats::trace::Header;
use netinput_runner::choice::{ChoiceError, Chooser, Chosen};

/// The build to run in step with the chosen game, as the command line says it.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
pub struct AgainstArgs {
    /// Run the build that this shell command starts in step with the game, and compare the two on every tick
    #[arg(id = "against", long = "against", value_name = "COMMAND", help_heading = super::game_args::HEADING)]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    pub command: Option<String>,
}

impl AgainstArgs {
    /// The second build, if one was named: to replay a trace with, or to play a new match.
    ///
    /// # Errors
    ///
    /// If its process does not start.
    pub fn second_build(
        &self,
        chooser: &Chooser,
        trace: Option<&Header>,
    ) -> Result<Option<Chosen>, ChoiceError> {
        self.command.as_ref().map(|command| chooser.second_build(command, trace)).transpose()
    }

    /// A command's other `inputs`, and the files that the second build may be made of.
    pub fn with_files(&self, chooser: &Chooser, mut inputs: Vec<PathBuf>) -> Vec<PathBuf> {
        inputs.extend(self.command.iter().flat_map(|command| chooser.second_build_files(command)));
        inputs
    }

    /// The same flag as an argument, to hand to the window or to a parallel job.
    pub fn to_args(&self) -> Option<String> {
        self.command.as_ref().map(|command| format!("--against={command}"))
    }
}
