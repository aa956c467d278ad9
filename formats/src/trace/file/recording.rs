//! A trace file that is written as play goes on.

use std::io::{self, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use super::encoder::{Encoder, Packing};
use super::growing::GrowingFile;
use super::packer::Packer;
use crate::output::{self, Existing, WriteError};
use crate::trace::body::Body;
use crate::trace::header::Header;

/// The finished copy stays in memory up to this size, which is hours of two players.
const COPY_IN_MEMORY_BYTES: usize = 4 << 20;

/// A trace file that grows a chunk at a time, and can be read after each.
///
/// Its calls wait for the disk. A game loop uses [`TraceWriter`](super::TraceWriter), which does not.
pub struct TraceFile {
    file: GrowingFile,
    encoder: Encoder,
    /// The same trace in longer frames, which replaces the file at the end. None once there was no room for it.
    finished_copy: Option<Packer<SpooledTempFile>>,
}

impl TraceFile {
    /// Creates the file with its header in it.
    pub fn create(path: &Path, header: Header, existing: Existing) -> Result<Self, WriteError> {
        Self::holding(path, header, None, existing)
    }

    pub(super) fn holding(
        path: &Path,
        header: Header,
        first: Option<Body>,
        existing: Existing,
    ) -> Result<Self, WriteError> {
        let failed = |cause| WriteError::io(path, cause);
        let packing = Packing::for_path(path);
        let growing = if packing == Packing::Text { Packing::Text } else { Packing::Quick };
        let mut encoder = Encoder::new(header.clone(), growing).map_err(failed)?;
        let file = output::write(path, existing, |out| {
            encoder.head(false, out)?;
            first.iter().try_for_each(|body| write_frame(body, &mut encoder, out))
        })?;
        let finished_copy = Packer::new(header, packing, SpooledTempFile::new(COPY_IN_MEMORY_BYTES)).ok();
        let mut recording =
            Self { file: GrowingFile::new(path, file).map_err(failed)?, encoder, finished_copy };
        first.into_iter().for_each(|body| recording.add_to_copy(body));
        Ok(recording)
    }

    /// Adds the next ticks. Once it returns, they outlive this process.
    pub fn append(&mut self, body: Body) -> Result<(), WriteError> {
        self.file.append(|out| write_frame(&body, &mut self.encoder, out))?;
        self.add_to_copy(body);
        Ok(())
    }

    /// Waits until what was added would outlive a power cut too. A file that was deleted is put back.
    pub fn sync(&mut self) -> Result<(), WriteError> {
        self.file.sync()
    }

    /// Marks the recording as complete, and replaces it with a copy in longer frames.
    ///
    /// # Errors
    ///
    /// It fails unless the whole recording is under its name. [`WriteError::Replaced`] says where else it is.
    pub fn finish(mut self) -> Result<(), WriteError> {
        self.file.append(|out| self.encoder.tail(out))?;
        self.file.finish(|out| {
            let mut copy = self.finished_copy.ok_or(io::ErrorKind::StorageFull)?.finish()?;
            copy.rewind()?;
            io::copy(&mut copy, out).map(drop)
        })
    }

    fn add_to_copy(&mut self, body: Body) {
        self.finished_copy.take_if(|copy| copy.append(body).is_err());
    }
}

fn write_frame(body: &Body, encoder: &mut Encoder, out: &mut impl Write) -> io::Result<()> {
    encoder.chunk(body.clone(), out)?;
    for (_, text) in body.states.self_contained().map_err(io::Error::other)?.texts() {
        encoder.add(&text(), out)?;
    }
    encoder.end_frame(out)
}
