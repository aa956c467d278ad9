//! Noticing when a game's files are saved or built again.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use netinput_runner::game::is_source_file;
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

/// Watches some files, and the source files under some folders, until it is dropped.
pub(super) struct FileWatch {
    changed: Arc<AtomicBool>,
    _watcher: RecommendedWatcher,
}

impl FileWatch {
    /// Starts watching. The window draws a frame at each change.
    pub fn new(paths: &[PathBuf], ctx: &egui::Context) -> anyhow::Result<Self> {
        let paths: Vec<PathBuf> = paths.iter().map(|path| path.canonicalize()).collect::<io::Result<_>>()?;
        let changed = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&changed);
        let watched = paths.clone();
        let ctx = ctx.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let in_game = |file: &PathBuf| {
                watched.iter().any(|path| file == path || file.starts_with(path) && is_source_file(file))
            };
            if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(in_game)) {
                flag.store(true, Ordering::Relaxed);
                ctx.request_repaint();
            }
        })?;
        for path in &paths {
            // Editors and linkers put a new file in place of the old, so it is the folder that is watched.
            match path.parent().filter(|_| path.is_file()) {
                Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive)?,
                None => watcher.watch(path, RecursiveMode::Recursive)?,
            }
        }
        Ok(Self { changed, _watcher: watcher })
    }

    /// Whether anything has changed since this was last asked.
    pub fn take_change(&self) -> bool {
        self.changed.swap(false, Ordering::Relaxed)
    }
}
