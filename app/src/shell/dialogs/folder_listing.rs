//! What a path that is being typed could go on to be, for a desktop with no file dialog.

use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};

use crate::model::FileKind;

/// A folder is read only this far, so that a huge one does not hold up typing.
const MOST_ENTRIES: usize = 20_000;

/// The folders and the files of some kind that begin with what has been typed.
#[derive(Default)]
pub(super) struct FolderListing {
    /// The typed text up to its last separator.
    folder: String,
    /// Folders first, each ending in a separator, and then files.
    pub names: Vec<String>,
}

/// A typed path as a shell would read it: a pasted one may be quoted, and `~` is the home folder.
pub(super) fn expanded(typed: &str) -> PathBuf {
    let typed = Path::new(unquoted(typed));
    let at_home = typed.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    at_home.unwrap_or_else(|| typed.into())
}

fn unquoted(typed: &str) -> &str {
    typed.trim().trim_matches(['"', '\''])
}

impl FolderListing {
    pub fn of(typed: &str, kind: FileKind) -> Self {
        let typed = unquoted(typed);
        let (folder, start) = typed.split_at(typed.rfind(is_separator).map_or(0, |at| at + 1));
        let start = start.to_lowercase();
        let entries = Path::new(".").join(expanded(folder)).read_dir().into_iter().flatten().flatten();
        let name = |entry: std::fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let is_hidden = name.starts_with('.') && !start.starts_with('.');
            if is_hidden || !name.to_lowercase().starts_with(&start) {
                return None;
            }
            match entry.path().is_dir() {
                true => Some(format!("{name}{MAIN_SEPARATOR}")),
                false => kind.includes(name.as_ref()).then_some(name),
            }
        };
        let mut names: Vec<String> = entries.take(MOST_ENTRIES).filter_map(name).collect();
        names.sort_by_cached_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
        Self { folder: folder.into(), names }
    }

    /// The typed text with its last part replaced by a name.
    pub fn with(&self, name: &str) -> String {
        format!("{}{name}", self.folder)
    }

    /// The folder above the one that is listed, to type.
    pub fn above(&self) -> Option<String> {
        let whole = Path::new(".").join(expanded(&self.folder));
        // On Windows a canonical path has a prefix that nobody would type.
        let whole = if cfg!(windows) { std::path::absolute(whole) } else { whole.canonicalize() };
        Some(whole.ok()?.parent()?.join("").to_str()?.into())
    }

    /// The typed text, carried on for as far as all the names agree. None if that adds nothing.
    pub fn completed(&self, typed: &str) -> Option<String> {
        let (first, others) = self.names.split_first()?;
        let is_shared = |&(at, letter): &(usize, char)| {
            others.iter().all(|other| other.get(at..).is_some_and(|rest| rest.starts_with(letter)))
        };
        let shared: String = first.char_indices().take_while(is_shared).map(|(_, letter)| letter).collect();
        let typed = unquoted(typed);
        Some(self.with(&shared)).filter(|completed| completed.len() >= typed.len() && completed != typed)
    }
}
