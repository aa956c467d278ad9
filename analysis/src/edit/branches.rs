//! Named versions of a trace. Each is a whole trace, in a folder beside the one that it came from.

use std::path::{Path, PathBuf};

use netinput_formats::text::printable;

const FOLDER_ENDING: &str = "branches";
const FILE_ENDING: &str = ".ron.zst";
const LONGEST_NAME: usize = 60;

/// Where a trace's branches are kept: those of `match.ron.zst` are in `match.ron.zst.branches/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branches {
    trunk: PathBuf,
}

/// A name that no file could have on every system.
#[derive(Debug, thiserror::Error)]
#[error(
    "`{}` cannot be a branch's name: use up to {LONGEST_NAME} letters, digits, spaces, `-` and `_`",
    printable(.0)
)]
pub struct BadBranchName(String);

impl Branches {
    /// The branches of a trace, or those that it is one of.
    pub fn of(trace: &Path) -> Self {
        let folder =
            trace.parent().filter(|folder| folder.extension().is_some_and(|end| end == FOLDER_ENDING));
        Self { trunk: folder.map_or(trace.into(), |folder| folder.with_extension("")) }
    }

    /// The trace that they all came from.
    pub fn trunk(&self) -> &Path {
        &self.trunk
    }

    /// The folder that holds them, which is there once one has been kept.
    pub fn folder(&self) -> PathBuf {
        self.trunk.with_added_extension(FOLDER_ENDING)
    }

    /// The file of the branch with this name.
    ///
    /// # Errors
    ///
    /// If the name is empty, long, or has a character that a file's name may not.
    pub fn file(&self, name: &str) -> Result<PathBuf, BadBranchName> {
        let name = name.trim();
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter));
        match is_plain && (1..=LONGEST_NAME).contains(&name.chars().count()) {
            true => Ok(self.folder().join(format!("{name}{FILE_ENDING}"))),
            false => Err(BadBranchName(name.into())),
        }
    }

    /// Each branch's name and file, by name.
    pub fn list(&self) -> Vec<(String, PathBuf)> {
        let named =
            |file: PathBuf| Some((file.file_name()?.to_str()?.strip_suffix(FILE_ENDING)?.to_owned(), file));
        let entries = self.folder().read_dir().into_iter().flatten().flatten();
        let mut branches: Vec<_> = entries.filter_map(|entry| named(entry.path())).collect();
        branches.sort();
        branches
    }
}
