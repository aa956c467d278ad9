//! The files that no output replaces, even with `--force`: those that a command reads.

use std::path::{Path, PathBuf};

use netinput_formats::output::{Existing, WriteError};
use netinput_formats::text::printable;

use crate::choice::PROJECT_FILE;
use crate::game::is_source_file;

/// Why a file will not be written.
#[derive(Debug, thiserror::Error)]
pub enum OverwriteError {
    /// It is an input of the command, by this name or another.
    #[error("{} is one of the inputs, which an output never replaces: choose another name", shown(.0))]
    Input(PathBuf),
    /// It is a game's source or a project file, which netinput only ever reads.
    #[error("{} is a file of a game, which an output never replaces: choose another name", shown(.0))]
    GameFile(PathBuf),
    /// Writing would fail for another reason.
    #[error(transparent)]
    Write(#[from] WriteError),
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}

/// Fails if writing `output` would fail, or would replace one of `inputs` or a file of a game.
///
/// Links are followed, and a trace inside a report stands for the report.
pub fn check(
    output: &Path,
    existing: Existing,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), OverwriteError> {
    if output.is_file() {
        let is_output = |input: &Path| {
            let file = input.ancestors().find(|file| file.is_file());
            file.is_some_and(|file| same_file::is_same_file(file, output).unwrap_or(false))
        };
        if inputs.into_iter().any(|input| is_output(input.as_ref())) {
            return Err(OverwriteError::Input(output.into()));
        }
        if is_game_file(output) || output.canonicalize().is_ok_and(|target| is_game_file(&target)) {
            return Err(OverwriteError::GameFile(output.into()));
        }
    }
    Ok(existing.check(output)?)
}

fn is_game_file(path: &Path) -> bool {
    is_source_file(path) || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PROJECT_FILE))
}
