//! What commands share: the program that they run in, and how they name, open and write files.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use netinput_analysis::desync::{Invocation, Verdict};
use netinput_formats::output::{Existing, WriteError};
use netinput_formats::text::printable;
use netinput_formats::trace::{Header, Trace};
use netinput_runner::choice::{Chooser, Chosen};
use netinput_runner::game::SharedGame;
use netinput_runner::import::{self, Holding, Opened};
use netinput_runner::overwrite;

use super::game_args::GameArgs;
use super::{console, limits_flag, progress};

/// The program that the command line is running in.
pub struct Context {
    /// The name to repeat in a suggested command.
    pub program: String,
    pub built_in: Option<SharedGame>,
}

impl Context {
    pub fn new(built_in: Option<SharedGame>) -> Self {
        let called = built_in.as_ref().and(std::env::args_os().next());
        let program =
            called.map_or_else(|| Invocation::default().program, |name| name.to_string_lossy().into());
        Self { program, built_in }
    }

    pub fn chooser(&self, flags: &GameArgs) -> Chooser {
        Chooser::new(flags.flags(), self.built_in.clone())
    }

    /// The files that a command reads: those that it was `given`, and its game's.
    pub fn inputs<'a>(&self, given: impl IntoIterator<Item = &'a PathBuf>, flags: &GameArgs) -> Vec<PathBuf> {
        given.into_iter().cloned().chain(self.chooser(flags).files()).collect()
    }

    /// The game to replay a trace with.
    pub fn game_for(&self, flags: &GameArgs, header: &Header) -> anyhow::Result<Chosen> {
        Ok(self.chooser(flags).for_trace(header)?)
    }

    /// The same, for a command that can do without.
    pub fn game_if_at_hand(&self, flags: &GameArgs, header: &Header) -> anyhow::Result<Option<Chosen>> {
        match self.chooser(flags).for_trace(header) {
            Err(error) if error.is_not_at_hand() => Ok(None),
            chosen => Ok(Some(chosen?)),
        }
    }

    /// The game for a new match, with its compiler's warnings printed.
    pub fn game_without_trace(&self, flags: &GameArgs) -> anyhow::Result<Chosen> {
        let chosen = self.chooser(flags).without_trace()?;
        chosen.game.warnings().iter().for_each(console::aside);
        Ok(chosen)
    }

    /// Whether the game is the one built into this program.
    pub fn runs_built_in(&self, flags: &GameArgs) -> bool {
        self.built_in.is_some() && flags.game.is_none() && flags.exec.is_none() && !flags.embedded
    }

    /// Gives a verdict its trace's name, and what its suggested command must repeat.
    pub fn named(&self, verdict: Verdict, trace: &Path, flags: &GameArgs) -> Verdict {
        Verdict { trace: trace.to_string_lossy().into(), invocation: self.invocation(flags), ..verdict }
    }

    /// What a suggested command must repeat.
    pub fn invocation(&self, flags: &GameArgs) -> Invocation {
        let words = flags.to_args().into_iter().map(|word| word.to_string_lossy().into());
        let game_arguments = words.chain(limits_flag::argument()).collect();
        Invocation { program: self.program.clone(), game_arguments }
    }
}

/// The file that a command must write.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Output {
    /// The file to write
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub path: PathBuf,
    /// Replace the file if it is there
    #[arg(long)]
    pub force: bool,
}

impl Output {
    pub fn existing(&self) -> Existing {
        Existing::forced(self.force)
    }

    /// Fails now as saving would, before any long work is done, or if the file is one of the `inputs`.
    pub fn check(&self, inputs: Vec<PathBuf>) -> Result<(), overwrite::OverwriteError> {
        overwrite::check(&self.path, self.existing(), inputs)
    }

    pub fn save(&self, trace: &Trace) -> Result<(), WriteError> {
        trace.save(&self.path, self.existing())
    }
}

/// A path that is safe to print.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}

/// Opens a trace, a report or a log, naming it in any error and warning of what a log's trace lacks.
pub fn open_trace(path: &Path, holding: Holding) -> anyhow::Result<Trace> {
    let opened = import::open_watched(path, holding, progress::NOTED);
    let Opened { trace, notes } = opened.with_context(|| shown(path))?;
    notes.iter().for_each(|note| console::warn(format_args!("{}: {note}", shown(path))));
    Ok(trace)
}
