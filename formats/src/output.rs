//! Writing a file whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// What to do when the file is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Existing {
    /// Fail, and leave it as it is.
    #[default]
    Refuse,
    /// Replace it, in one step.
    Replace,
}

impl Existing {
    /// `Replace` if the user gave `--force`.
    pub fn forced(force: bool) -> Self {
        if force { Self::Replace } else { Self::Refuse }
    }

    /// Fails now as writing `path` would, before any long work is done.
    pub fn check(self, path: &Path) -> Result<(), WriteError> {
        match path.metadata() {
            Ok(found) if !found.is_file() => {
                Err(WriteError::io(path, io::Error::other("it is not a plain file")))
            }
            Ok(_) if self == Self::Refuse => Err(WriteError::Exists(path.into())),
            _ => Ok(()),
        }
    }
}

/// A file that could not be written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// It is there, and replacing it was not asked for.
    #[error("{} already exists: choose another name, or replace it with --force", .0.display())]
    Exists(PathBuf),
    /// The system refused, as when the disk is full.
    #[error("cannot write {}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Another file took a recording's name, and is left as it is. The recording is whole.
    #[error("{} was replaced while it was being recorded. The recording is in {}", path.display(), kept.display())]
    Replaced {
        /// The name that was asked for.
        path: PathBuf,
        /// Where the recording is.
        kept: PathBuf,
    },
    /// A recording's file was written over, or was deleted and could not be put back.
    #[error("the recording to {} is lost: {cause}", path.display())]
    Lost {
        /// The file.
        path: PathBuf,
        /// What happened to it.
        cause: io::Error,
    },
}

impl WriteError {
    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        Self::Io { path: path.into(), cause }
    }
}

/// Writes beside `path` and then renames, so that nobody ever sees half of the file.
///
/// Returns the file, still open at its end.
pub fn write(
    path: &Path,
    existing: Existing,
    content: impl FnOnce(&mut BufWriter<&mut File>) -> io::Result<()>,
) -> Result<File, WriteError> {
    existing.check(path)?;
    let attempt = || {
        // A link is written through, not replaced.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        let mut draft =
            tempfile::Builder::new().prefix(".netinput-").make_in(folder, |draft| File::create_new(draft))?;
        if let Ok(replaced) = target.metadata() {
            // A private file stays private. Some file systems have no permissions to keep.
            let _ = draft.as_file().set_permissions(replaced.permissions());
        }
        let mut out = BufWriter::new(draft.as_file_mut());
        content(&mut out)?;
        out.flush()?;
        drop(out);
        draft.as_file().sync_data()?;
        let kept = match existing {
            Existing::Refuse => draft.persist_noclobber(&target),
            Existing::Replace => draft.persist(&target),
        };
        kept.map_err(|refused| refused.error)
    };
    attempt().map_err(|cause| WriteError::io(path, cause))
}
