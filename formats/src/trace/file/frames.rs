//! The text of a trace file, a checked zstd frame at a time.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use zstd::zstd_safe::{self, DCtx};

use super::TraceError;
use crate::limits;

const MAGIC: [u8; 4] = zstd_safe::MAGICNUMBER.to_le_bytes();
/// A hand-made file is one frame, which is held whole until its checksum has been checked.
const FRAME_BYTES: u64 = 1 << 30;

pub(super) struct Frames<R> {
    file: R,
    size: u64,
    /// The bytes that it takes on disk: fewer than its size, if an archive has compressed it again.
    pub stored: u64,
    compressed: bool,
    context: DCtx<'static>,
    /// Bytes of text that the file may still expand to.
    allowance: u64,
    /// Whether the file ended inside a frame.
    pub cut: bool,
}

impl<R: BufRead + Seek> Frames<R> {
    pub fn new(mut file: R, in_archive: Option<u64>) -> Result<Self, TraceError> {
        let size = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let start = file.fill_buf()?;
        if start.is_empty() {
            return Err(TraceError::Empty);
        } else if start.starts_with(b"version https://git-lfs") {
            return Err(TraceError::LfsPointer);
        } else if size > limits::TRACE_BYTES {
            return Err(TraceError::TooLarge(format!("the limit is {} MiB", limits::TRACE_BYTES >> 20)));
        }
        let compressed = start.starts_with(&MAGIC) || MAGIC.starts_with(start);
        let stored = in_archive.unwrap_or(size);
        let allowance = limits::expanded(stored);
        Ok(Self { file, size, stored, compressed, context: DCtx::create(), allowance, cut: false })
    }

    /// How much of the file has been read, from 0 to 1.
    pub fn fraction_read(&mut self) -> f32 {
        self.file.stream_position().map_or(0.0, |position| position as f32 / self.size as f32)
    }

    /// The next frame's text. None at the end of the file, or at a cut.
    pub fn next(&mut self) -> Result<Option<Vec<u8>>, TraceError> {
        if self.cut || self.file.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let mut text = Vec::new();
        if !self.compressed {
            self.file.read_to_end(&mut text)?;
            return Ok(Some(encoding_rs::UTF_8.decode(&text).0.into_owned().into_bytes()));
        }
        let start = self.file.stream_position()?;
        let limit = self.allowance.min(FRAME_BYTES);
        let frame =
            zstd::stream::read::Decoder::with_context(&mut self.file, &mut self.context).single_frame();
        let decoded = frame.take(limit + 1).read_to_end(&mut text);
        match decoded {
            Ok(length) if length as u64 > limit => Err(TraceError::expands(self.stored)),
            Ok(length) => {
                self.allowance -= length as u64;
                Ok(Some(text))
            }
            Err(fault) if fault.raw_os_error().is_some() => Err(fault.into()),
            Err(_) if self.is_cut_at(start)? => {
                self.cut = true;
                Ok(None)
            }
            Err(fault) => Err(TraceError::Damaged(format!("the frame at byte {start} is bad ({fault})"))),
        }
    }

    /// Whether the bad frame at `start` is only unfinished. Damage to a length can make a frame
    /// seem so too, but then whole frames follow it.
    fn is_cut_at(&mut self, start: u64) -> io::Result<bool> {
        let mut rest = Vec::new();
        self.file.seek(SeekFrom::Start(start))?;
        self.file.read_to_end(&mut rest)?;
        // A power cut can leave the file longer than what reached the disk, filled with zeros.
        let zeros = rest.iter().rev().take_while(|&&byte| byte == 0).count();
        let written = &rest[..rest.len() - if zeros > 8 || zeros == rest.len() { zeros } else { 0 }];
        if written.len() < MAGIC.len() {
            return Ok(MAGIC.starts_with(written));
        }
        let decoded = zstd::stream::read::Decoder::with_buffer(written)?.single_frame();
        let ends_early = io::copy(&mut decoded.take(FRAME_BYTES), &mut io::sink())
            .is_err_and(|fault| fault.kind() == io::ErrorKind::UnexpectedEof);
        let mut later =
            (1..written.len()).map(|at| &written[at..]).filter(|rest| rest.starts_with(&MAGIC)).take(64);
        Ok(ends_early && !later.any(|frame| zstd_safe::find_frame_compressed_size(frame).is_ok()))
    }
}
