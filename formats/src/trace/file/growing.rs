//! A file that is written for a long time, while other programs may delete or replace it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::output::{self, Existing, WriteError};

/// An open file that can outlive its name. It never writes over what another program has put there.
pub(super) struct GrowingFile {
    /// The name that was asked for.
    wanted: PathBuf,
    /// The name that the file was last seen under.
    path: PathBuf,
    file: File,
    length: u64,
}

impl GrowingFile {
    /// Takes over `file`, which is at `path` and is open for reading and writing.
    pub fn new(path: &Path, file: File) -> io::Result<Self> {
        // The game may change its working directory before the recording ends.
        let path = std::path::absolute(path)?;
        Ok(Self { wanted: path.clone(), path, length: file.metadata()?.len(), file })
    }

    /// Adds what `content` writes.
    pub fn append(&mut self, content: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), WriteError> {
        self.check_length()?;
        let written = content(&mut self.file).and_then(|()| self.file.stream_position());
        self.length = written.map_err(|cause| WriteError::io(&self.path, cause))?;
        Ok(())
    }

    /// Waits until what was added would outlive a power cut.
    pub fn sync(&mut self) -> Result<(), WriteError> {
        // Play goes on into the open file. A name is tried for again each time, and `finish` reports it.
        let _ = self.keep_named();
        self.file.sync_data().map_err(|cause| WriteError::io(&self.path, cause))
    }

    /// Puts what `repack` writes in the file's place. Success means that it is under the wanted name.
    pub fn finish(mut self, repack: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        self.sync()?;
        self.keep_named()?;
        let path = self.path.clone();
        let outcome = self.outcome();
        let mut open = Some(self);
        // The file is already whole, so a disk with no room for the smaller copy loses nothing.
        let _ = output::write(&path, Existing::Replace, |out| {
            repack(out)?;
            // Windows cannot replace a file that is open.
            let closed = open.take_if(|growing| growing.is_named() && growing.check_length().is_ok());
            closed.map(drop).ok_or_else(|| io::Error::other("the file was taken away meanwhile"))
        });
        let Some(mut growing) = open else { return outcome };
        growing.keep_named()?;
        growing.outcome()
    }

    fn outcome(&self) -> Result<(), WriteError> {
        if self.path == self.wanted {
            Ok(())
        } else {
            Err(WriteError::Replaced { path: self.wanted.clone(), kept: self.path.clone() })
        }
    }

    /// `cp` and a shell's `>` write into the very file, and so destroy what was recorded.
    fn check_length(&self) -> Result<(), WriteError> {
        let found = self.file.metadata().map_err(|cause| WriteError::io(&self.path, cause))?;
        if found.len() == self.length {
            return Ok(());
        }
        let cause = io::Error::other("another program wrote into the file");
        Err(WriteError::Lost { path: self.path.clone(), cause })
    }

    fn is_named(&self) -> bool {
        let compare =
            || io::Result::Ok(Handle::from_path(&self.path)? == Handle::from_file(self.file.try_clone()?)?);
        // Opening a pipe would wait for its other end.
        self.path.is_file() && compare().unwrap_or(false)
    }

    /// Copies a file that has lost its name back to it, or beside whatever has that name now.
    fn keep_named(&mut self) -> Result<(), WriteError> {
        self.check_length()?;
        if self.is_named() {
            return Ok(());
        }
        let path = free_name(&self.wanted);
        let mut copy = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            self.file.rewind()?;
            let copied =
                output::write(&path, Existing::Refuse, |out| io::copy(&mut self.file, out).map(drop));
            self.file.seek(io::SeekFrom::End(0))?;
            copied.map_err(io::Error::other)
        };
        self.file = copy().map_err(|cause| WriteError::Lost { path: self.wanted.clone(), cause })?;
        self.path = path;
        Ok(())
    }
}

/// `wanted` if nothing has that name, and otherwise `recovered-1-NAME` or a later number.
fn free_name(wanted: &Path) -> PathBuf {
    let mut path = wanted.to_owned();
    let mut number = 0;
    while path.symlink_metadata().is_ok() {
        number += 1;
        let mut name = OsString::from(format!("recovered-{number}-"));
        name.extend(wanted.file_name());
        path.set_file_name(name);
    }
    path
}
