//! Reading the source file that a probe names. The name may come from a stranger's trace.

use std::path::{Component, Path, PathBuf};

use netinput_formats::{limits, text};

use crate::folder::{ROOT_MARKS, is_hidden};

/// The text of a file in the project that `here` is in: its repository, or else that folder.
///
/// The name is tried from `here` and from each parent in the project. Nothing outside the project is
/// read, through a link either, and no hidden file. A home folder is no project.
pub fn read(here: &Path, file: &str) -> Option<String> {
    let here = Path::new(".").join(here).canonicalize().ok()?;
    let holds_home = |folder: &Path| {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder))
    };
    let folders: Vec<&Path> = here.ancestors().take_while(|folder| !holds_home(folder)).collect();
    let is_root = |folder: &&Path| ROOT_MARKS.iter().any(|mark| folder.join(mark).exists());
    let folders = folders.get(..=folders.iter().position(is_root).unwrap_or(0))?;
    let root = folders.last()?;
    let relative = PathBuf::from(file.strip_prefix("res://").unwrap_or(file).replace('\\', "/"));
    // Even looking a path up can reach another machine, as a share's does on Windows.
    if relative.components().any(|part| matches!(part, Component::Prefix(_) | Component::RootDir)) {
        return None;
    }
    folders.iter().find_map(|folder| {
        let path = folder.join(&relative).canonicalize().ok()?;
        let is_shown = !path.strip_prefix(root).ok()?.ancestors().any(is_hidden) && path.is_file();
        is_shown.then(|| text::read(&path, limits::SOURCE_BYTES).ok())?
    })
}
