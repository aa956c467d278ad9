//! Walking a folder of the user's files, in an order that is the same on every machine.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// What marks the root of a repository, in Git, Jujutsu, Mercurial, Subversion, Plastic and Perforce.
pub(crate) const ROOT_MARKS: [&str; 6] = [".git", ".jj", ".hg", ".svn", ".plastic", ".p4config"];

/// The files under a game's folder. Hidden ones are left out, as editors and macOS leave hidden
/// copies beside the real ones.
pub(crate) fn source_candidates(folder: &Path) -> walkdir::Result<Vec<PathBuf>> {
    files(WalkDir::new(folder), |entry| is_hidden(entry.path()))
}

/// The files under a folder of traces, with links followed. Only a repository's own store is left
/// out, which holds the traces of other commits.
pub fn trace_candidates(folder: &Path) -> walkdir::Result<Vec<PathBuf>> {
    files(WalkDir::new(folder).follow_links(true), |entry| {
        ROOT_MARKS.iter().any(|mark| entry.file_name() == *mark)
    })
}

/// Whether a file's name begins with a dot.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn files(walk: WalkDir, left_out: impl Fn(&DirEntry) -> bool) -> walkdir::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in
        walk.sort_by_file_name().into_iter().filter_entry(|entry| entry.depth() == 0 || !left_out(entry))
    {
        match entry {
            // An editor's lock is a hidden link that leads nowhere.
            Err(error) if error.path().is_some_and(|path| is_hidden(path) && !path.exists()) => {}
            entry => files.extend(Some(entry?.into_path()).filter(|path| path.is_file())),
        }
    }
    Ok(files)
}
