//! Walking a folder of the user's files.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// Whether a walk goes into the folders that symbolic links lead to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Links {
    Follow,
    Leave,
}

/// The wanted files under a folder, in an order that is the same on every machine.
///
/// Hidden files and folders are left out, as editors and macOS leave hidden copies beside the real ones.
pub(crate) fn files_under(
    folder: &Path,
    links: Links,
    wanted: impl Fn(&Path) -> bool,
) -> walkdir::Result<Vec<PathBuf>> {
    let shown =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).follow_links(links == Links::Follow).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(shown) {
        let path = entry?.into_path();
        if path.is_file() && wanted(&path) {
            files.push(path);
        }
    }
    Ok(files)
}
