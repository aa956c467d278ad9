//! Following a game as it is worked on: naming it by a file or a command, and what to watch.

use std::path::{Path, PathBuf};

use netinput_formats::text::printable;

use super::files::words_as_paths;
use super::{Chooser, GameFlags};
use crate::game::{bundled, is_source_file};
use crate::shell::Shell;

/// The endings of files that an interpreter or an engine is given to run.
const SCRIPT_ENDINGS: [&str; 14] =
    ["py", "js", "mjs", "cjs", "ts", "gd", "pck", "dll", "exe", "jar", "lua", "rb", "sh", "wasm"];

/// A file that was named as a game, and is not one.
#[derive(Debug, thiserror::Error)]
#[error("{} is neither a declared game nor a program: give the command that runs it", printable(&.0.to_string_lossy()))]
pub struct NotAGame(PathBuf);

impl GameFlags {
    /// The same flags for the game that a user has named: a declared game's file or folder, a bundled
    /// game, a program's file, or else a shell command.
    ///
    /// # Errors
    ///
    /// If it is a file that can be neither compiled nor run.
    pub fn for_game(&self, named: &Path) -> Result<Self, NotAGame> {
        let flags = Self { game: None, exec: None, embedded: false, ..self.clone() };
        let text = named.to_string_lossy();
        Ok(match Self::is_command(named) {
            true => Self { exec: Some(text.into()), ..flags },
            false if is_source_file(named) || !named.is_file() => Self { game: Some(named.into()), ..flags },
            false if is_program(named) => Self { exec: Some(Shell::SYSTEM.program(&text)), ..flags },
            false => return Err(NotAGame(named.into())),
        })
    }

    /// Whether [`GameFlags::for_game`] takes this for a shell command, and not for a file.
    pub fn is_command(named: &Path) -> bool {
        let text = named.to_string_lossy();
        let is_missing_source = is_source_file(named) && !text.contains(' ');
        !named.exists() && bundled::source(&text).is_none() && !is_missing_source
    }
}

impl Chooser {
    /// The files and folders of the games that it has tried so far, whether or not they loaded.
    /// A change to one of them is a new version of the game.
    pub fn game_files(&self) -> Vec<PathBuf> {
        let sources = self.sources.keys().into_iter().filter(|source| source.exists());
        let launches = self.programs.keys();
        let commands = launches.iter().filter_map(|launch| launch.shell_line());
        // A line of several commands may build the game, and watching what it writes would never end.
        let single = commands.filter(|(line, _)| !line.contains(['&', ';', '|', '\n']));
        let words = single.flat_map(|(line, folder)| words_as_paths(line, folder));
        sources.chain(words.filter(|word| word.is_file() && (is_program(word) || is_script(word)))).collect()
    }
}

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|end| endings.iter().any(|ending| end.eq_ignore_ascii_case(ending)))
}

fn is_script(file: &Path) -> bool {
    has_ending(file, &SCRIPT_ENDINGS)
}

#[cfg(unix)]
fn is_program(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt as _;
    file.metadata().is_ok_and(|facts| facts.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_program(file: &Path) -> bool {
    has_ending(file, &["exe", "bat", "cmd", "com"])
}
