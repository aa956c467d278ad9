//! Recordings that have no name yet. They wait in the user's data folder until saved or deleted.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Context as _;
use netinput_formats::trace::{is_trace_name, pictures};

/// A recording in the data folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unnamed {
    /// The file.
    pub path: PathBuf,
    /// When it was last written.
    pub ended: SystemTime,
    /// The file's size.
    pub bytes: u64,
    /// Whether it is the backup of a trace's unsaved edits.
    pub is_edits: bool,
}

/// The file that makes a recording the backup of some edits.
pub(super) fn edits_file(recording: &Path) -> PathBuf {
    recording.with_extension("edits")
}

pub(super) fn delete(recording: &Path) -> io::Result<()> {
    let deleted = fs::remove_file(recording);
    let _ = fs::remove_file(edits_file(recording));
    let _ = fs::remove_file(pictures::path_beside(recording));
    deleted
}

/// Keeps other windows from offering a recording that is still being written.
#[derive(Debug)]
pub(crate) struct Claim {
    path: PathBuf,
    _locked: File,
}

impl Claim {
    /// The system lets go of the lock when its process dies, so a crash leaves the recording free.
    pub fn take(recording: &Path) -> io::Result<Self> {
        let path = recording.with_extension("lock");
        let file = File::options().create(true).append(true).read(true).open(&path)?;
        file.try_lock()?;
        Ok(Self { path, _locked: file })
    }

    fn is_taken(recording: &Path) -> bool {
        recording.with_extension("lock").exists()
            && Self::take(recording).is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// The folder of unnamed recordings.
#[derive(Debug)]
pub struct Recordings {
    folder: PathBuf,
    unnamed: Vec<Unnamed>,
    offered: bool,
}

impl Recordings {
    pub(crate) fn in_folder(folder: PathBuf) -> Self {
        let mut recordings = Self { folder, unnamed: Vec::new(), offered: true };
        recordings.refresh();
        recordings
    }

    /// The finished recordings, newest first.
    pub fn unnamed(&self) -> &[Unnamed] {
        &self.unnamed
    }

    /// Whether the Live tab draws attention to the recordings, as it does at the start and after a recording.
    pub fn is_offered(&self) -> bool {
        self.offered
    }

    /// Sets whether the Live tab draws attention to the unnamed recordings.
    pub fn set_offered(&mut self, offered: bool) {
        self.offered = offered;
    }

    /// Whether a file is in the folder.
    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.folder)
    }

    /// Looks at the folder again.
    pub fn refresh(&mut self) {
        let describe = |entry: fs::DirEntry| {
            let path = entry.path();
            let about = entry.metadata().ok()?;
            let finished = is_trace_name(&path) && !Claim::is_taken(&path);
            finished.then_some(Unnamed {
                is_edits: edits_file(&path).exists(),
                path,
                ended: about.modified().ok()?,
                bytes: about.len(),
            })
        };
        self.unnamed =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(describe).collect();
        self.unnamed.sort_by_key(|recording| std::cmp::Reverse(recording.ended));
    }

    /// A path for a new recording of a game.
    pub(super) fn claim(&self, game: &str) -> anyhow::Result<(PathBuf, Claim)> {
        let failed = || format!("cannot keep a recording in {}", self.folder.display());
        fs::create_dir_all(&self.folder).with_context(failed)?;
        // The game's name can come from a stranger's trace.
        let game: String = game.chars().map(|c| if c.is_alphanumeric() { c } else { '-' }).take(40).collect();
        let mut number = 0;
        loop {
            number += 1;
            let path = self.folder.join(format!("{game}-{number}.ron.zst"));
            match Claim::take(&path) {
                Ok(claim) if !path.exists() => return Ok((path, claim)),
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => {
                    return Err(error).with_context(failed);
                }
                _ => {}
            }
        }
    }
}
