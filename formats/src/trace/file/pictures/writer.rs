//! Adding pictures to their file as they are taken, and copying them with their trace.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use super::super::growing::GrowingFile;
use super::reader::{Pictures, PicturesError};
use super::record::{self, Picture, path_beside};
use crate::output::{self, Existing, WriteError};
use crate::trace::recorded_match::Trace;

const SYNC_EVERY: Duration = Duration::from_secs(1);

/// The pictures file of a recording in progress. Like its trace, it is put back if it is deleted.
pub struct PictureWriter {
    file: GrowingFile,
    synced: Instant,
}

impl PictureWriter {
    /// Creates the file beside `trace`, whose header has the number `recording`.
    pub fn create(trace: &Path, recording: u64, existing: Existing) -> Result<Self, WriteError> {
        let path = path_beside(trace);
        let file = output::write(&path, existing, |out| out.write_all(&record::start(recording)))?;
        let file = GrowingFile::new(&path, file).map_err(|cause| WriteError::io(&path, cause))?;
        Ok(Self { file, synced: Instant::now() })
    }

    /// Adds a picture, which outlives the process once this has returned.
    pub fn append(&mut self, picture: &Picture) -> Result<(), WriteError> {
        self.file.append(|file| file.write_all(&picture.to_record()))?;
        if self.synced.elapsed() >= SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    /// Waits until the pictures so far would outlive a power cut.
    pub fn sync(&mut self) -> Result<(), WriteError> {
        self.synced = Instant::now();
        self.file.sync()
    }
}

/// Copies the pictures of the trace that was read from `from`, if it has any, to go with it at `to`.
pub fn copy(trace: &Trace, from: &Path, to: &Path, existing: Existing) -> Result<(), WriteError> {
    let path = path_beside(to);
    match Pictures::of(trace, from) {
        Ok(pictures) => output::write(&path, existing, |out| pictures.write(out)).map(drop),
        Err(PicturesError::Io(cause)) => Err(WriteError::io(&path, cause)),
        Err(_) => Ok(()),
    }
}
