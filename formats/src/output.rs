//! Writing a file whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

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

/// Writes a file with no name beside `path` and then names it, so that nobody ever sees half of the
/// file, and a process that is stopped on the way leaves nothing behind.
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
        let mut unnamed = tempfile::tempfile_in(target.parent().unwrap_or(&target))?;
        let mut out = BufWriter::new(&mut unnamed);
        content(&mut out)?;
        out.flush()?;
        drop(out);
        let draft = named_draft(unnamed, &target)?;
        let kept = match existing {
            Existing::Refuse => draft.persist_noclobber(&target),
            Existing::Replace => draft.persist(&target),
        };
        let file = kept.map_err(|refused| refused.error)?;
        Ok(if cfg!(windows) { reopened(&target).unwrap_or(file) } else { file })
    };
    attempt().map_err(|cause| WriteError::io(path, cause))
}

/// Under Wine and Proton, a file that was renamed while open is no longer known to be the one at its path.
fn reopened(path: &Path) -> io::Result<File> {
    let mut file = File::options().read(true).write(true).open(path)?;
    file.seek(io::SeekFrom::End(0))?;
    Ok(file)
}

/// Gives a finished file a name beside `target`, since only a rename replaces a file in one step.
fn named_draft(mut unnamed: File, target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    let mut names = tempfile::Builder::new();
    names.prefix("netinput-").suffix(".part");
    let keep_permissions = |draft: &File| {
        if let Ok(replaced) = target.metadata() {
            // A private file stays private. Some file systems have no permissions to keep.
            let _ = draft.set_permissions(replaced.permissions());
        }
    };
    #[cfg(target_os = "linux")]
    {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};
        keep_permissions(&unnamed);
        unnamed.sync_data()?;
        let open_file = format!("/proc/self/fd/{}", unnamed.as_raw_fd());
        let link = |name: &Path| {
            let same = unnamed.try_clone()?;
            linkat(CWD, &open_file, CWD, name, AtFlags::SYMLINK_FOLLOW)?;
            Ok(same)
        };
        if let Ok(linked) = names.make_in(folder, link) {
            return Ok(linked);
        }
    }
    // Other systems, and some of Linux's file systems, cannot name an open file.
    let mut copy = names.make_in(folder, |name| File::create_new(name))?;
    keep_permissions(copy.as_file());
    unnamed.rewind()?;
    io::copy(&mut unnamed, copy.as_file_mut())?;
    copy.as_file().sync_data()?;
    Ok(copy)
}
