//! The text of a trace file, a piece at a time. No text is given before its zstd frame has been checked.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use zstd::stream::raw::{Decoder, InBuffer, Operation, OutBuffer};
use zstd::zstd_safe;

use super::error::TraceError;
use crate::limits;

const MAGIC: [u8; 4] = zstd_safe::MAGICNUMBER.to_le_bytes();
/// The most text that is held at once. A longer frame, as in a file that was compressed by hand,
/// is decompressed twice: once to check it, and once to read it.
const PIECE_BYTES: usize = 8 << 20;
/// A bad frame with more than this after its start is not the last one of a recording that was cut.
const CUT_FRAME_BYTES: u64 = 2 * limits::CHUNK_BYTES as u64;

pub(super) struct Frames<R> {
    content: Stored<R>,
    size: u64,
    /// The bytes that it takes on disk: fewer than its size, if an archive has compressed it again.
    pub stored: u64,
    /// How many of its bytes have been read.
    position: u64,
    /// Bytes of text that the file may still expand to.
    allowance: u64,
    /// Whether the file ended inside a frame.
    pub cut: bool,
}

enum Stored<R> {
    Text(DecodeReaderBytes<R, Vec<u8>>),
    Compressed(Compressed<R>),
}

struct Compressed<R> {
    file: R,
    decoder: Decoder<'static>,
    /// Whether the last piece was part of a long frame that has more.
    in_checked_frame: bool,
}

impl<R: BufRead + Seek> Frames<R> {
    pub fn new(mut file: R, in_archive: Option<u64>) -> Result<Self, TraceError> {
        let size = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let start = file.fill_buf()?;
        let limit = limits::scaled(limits::TRACE_BYTES);
        if start.is_empty() {
            return Err(TraceError::Empty);
        } else if start.starts_with(b"version https://git-lfs") {
            return Err(TraceError::LfsPointer);
        } else if size > limit {
            let fault = format!("the limit is {} MiB: {}", limit >> 20, limits::HOW_TO_RAISE);
            return Err(TraceError::TooLarge(fault));
        }
        let content = if start.starts_with(&MAGIC) || MAGIC.starts_with(start) {
            Stored::Compressed(Compressed { file, decoder: Decoder::new()?, in_checked_frame: false })
        } else {
            Stored::Text(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file))
        };
        let stored = in_archive.unwrap_or(size);
        Ok(Self { content, size, stored, position: 0, allowance: limits::expanded(stored), cut: false })
    }

    /// How much of the file has been read, from 0 to 1.
    pub fn fraction_read(&self) -> f32 {
        (self.position as f32 / self.size as f32).min(1.0)
    }

    /// Puts the next piece in `text`. False at the end of the file, or at a cut.
    pub fn next(&mut self, text: &mut Vec<u8>) -> Result<bool, TraceError> {
        text.clear();
        let compressed = match &mut self.content {
            Stored::Text(file) => {
                self.position += file.take(PIECE_BYTES as u64).read_to_end(text)? as u64;
                return Ok(!text.is_empty());
            }
            Stored::Compressed(compressed) => compressed,
        };
        if self.cut || !compressed.in_checked_frame && compressed.file.fill_buf()?.is_empty() {
            return Ok(false);
        }
        let start = self.position;
        match compressed.next(text, start, self.allowance) {
            Ok(length) => {
                self.allowance =
                    self.allowance.checked_sub(length).ok_or_else(|| TraceError::expands(self.stored))?;
                self.position = compressed.file.stream_position()?;
                Ok(true)
            }
            Err(fault) if fault.raw_os_error().is_some() => Err(fault.into()),
            Err(_)
                if self.size - start <= CUT_FRAME_BYTES
                    && is_cut_at(&mut compressed.file, start, self.allowance)? =>
            {
                text.clear();
                self.cut = true;
                Ok(false)
            }
            Err(fault) => Err(TraceError::Damaged(format!("the frame at byte {start} is bad ({fault})"))),
        }
    }
}

impl<R: BufRead + Seek> Compressed<R> {
    /// Gives the next piece. For a frame's first, returns the length of all the frame's text, or
    /// some length over the allowance.
    fn next(&mut self, text: &mut Vec<u8>, start: u64, allowance: u64) -> io::Result<u64> {
        let mut length = 0;
        if !self.in_checked_frame {
            let mut has_more = self.decompress(text)?;
            length = text.len() as u64;
            if !has_more {
                return Ok(length);
            }
            while has_more && length <= allowance {
                has_more = self.decompress(text)?;
                length += text.len() as u64;
            }
            self.decoder.reinit()?;
            self.file.seek(SeekFrom::Start(start))?;
        }
        self.in_checked_frame = self.decompress(text)?;
        Ok(length)
    }

    /// Fills `text` from the current frame, and returns whether the frame has more.
    fn decompress(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        text.clear();
        text.reserve(PIECE_BYTES);
        let mut out = OutBuffer::around(text);
        loop {
            let mut input = InBuffer::around(self.file.fill_buf()?);
            let is_at_end = input.src.is_empty();
            let frame_is_done = self.decoder.run(&mut input, &mut out)? == 0;
            let used = input.pos();
            self.file.consume(used);
            if frame_is_done || out.pos() == out.capacity() {
                return Ok(!frame_is_done);
            } else if is_at_end {
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "it is incomplete"));
            }
        }
    }
}

/// Whether the bad frame at `start` is only unfinished. Damage to a length can make a frame
/// seem so too, but then whole frames follow it.
fn is_cut_at(file: &mut (impl Read + Seek), start: u64, allowance: u64) -> io::Result<bool> {
    let mut rest = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut rest)?;
    // A power cut can leave the file longer than what reached the disk, filled with zeros.
    let zeros = rest.iter().rev().take_while(|&&byte| byte == 0).count();
    let written = &rest[..rest.len() - if zeros > 8 || zeros == rest.len() { zeros } else { 0 }];
    if written.len() < MAGIC.len() {
        return Ok(MAGIC.starts_with(written));
    }
    let decoded = zstd::stream::read::Decoder::with_buffer(written)?.single_frame();
    let ends_early = io::copy(&mut decoded.take(allowance), &mut io::sink())
        .is_err_and(|fault| fault.kind() == io::ErrorKind::UnexpectedEof);
    let mut later =
        (1..written.len()).map(|at| &written[at..]).filter(|rest| rest.starts_with(&MAGIC)).take(64);
    Ok(ends_early && !later.any(|frame| zstd_safe::find_frame_compressed_size(frame).is_ok()))
}
