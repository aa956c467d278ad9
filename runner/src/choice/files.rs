//! The files that choosing and starting a game may read.

use std::path::{Path, PathBuf};

use super::Chooser;
use super::project::{Entry, PROJECT_FILE};
use crate::folder::source_candidates;
use crate::game::is_source_file;

impl Chooser {
    /// What the flags and `netinput.ron` name, and that file itself. Some of the paths may lead nowhere.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        files.extend(self.flags.game.iter().flat_map(|game| sources(self.here.join(game))));
        files.extend(self.flags.exec.iter().flat_map(|command| words_as_paths(command, &self.here)));
        if let Ok(Some(project)) = self.project() {
            files.push(project.folder.join(PROJECT_FILE));
            for entry in project.games.values() {
                match entry {
                    Entry::Game(path) => files.extend(sources(project.folder.join(path))),
                    Entry::Exec { command, .. } => files.extend(words_as_paths(command, &project.folder)),
                    Entry::Embedded => {}
                }
            }
        }
        files
    }

    /// What the command of a [second build](Self::second_build) may name.
    pub fn second_build_files(&self, command: &str) -> Vec<PathBuf> {
        words_as_paths(command, &self.here)
    }
}

fn sources(game: PathBuf) -> Vec<PathBuf> {
    if !game.is_dir() {
        return vec![game];
    }
    source_candidates(&game).unwrap_or_default().into_iter().filter(|file| is_source_file(file)).collect()
}

/// Each word of a shell command, since any of them can be the game's program or script.
pub(super) fn words_as_paths(command: &str, folder: &Path) -> Vec<PathBuf> {
    // To cmd.exe a backslash is part of a path, and escapes nothing.
    let command = command.replace(std::path::MAIN_SEPARATOR, "/");
    shlex::Shlex::new(&command).map(|word| folder.join(word)).collect()
}
