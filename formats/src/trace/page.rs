//! Compressed bytes that are kept in memory, or in a temporary file once a trace is long.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

/// Bytes that a trace holds in memory before any of it goes to a file.
const IN_MEMORY_BYTES: usize = 16 << 20;
/// The least share of a trace that is taken to stand for all of it.
const LEAST_SAMPLE: f32 = 1.0 / 16.0;
const COMPRESSION_LEVEL: i32 = 1;

/// Some bytes that are not needed at the moment.
#[derive(Clone)]
pub(super) struct Page {
    home: Home,
    /// The number of bytes before compression.
    length: usize,
}

#[derive(Clone)]
enum Home {
    Memory(Arc<[u8]>),
    File { file: Arc<Mutex<File>>, offset: u64, length: usize },
}

impl Page {
    pub fn new(bytes: &[u8]) -> Self {
        let packed = zstd::bulk::compress(bytes, COMPRESSION_LEVEL).expect("zstd compresses any bytes");
        Self { home: Home::Memory(packed.into()), length: bytes.len() }
    }

    /// The bytes that the page was made of.
    ///
    /// The file has no name, so nothing else can change it. A disk that fails to give a page back
    /// is treated as memory that fails would be, since no result could be trusted after it.
    pub fn read(&self) -> Vec<u8> {
        self.try_read().expect("netinput's own temporary file could not be read back")
    }

    /// How much memory the page takes.
    pub fn memory(&self) -> usize {
        match &self.home {
            Home::Memory(packed) => packed.len(),
            Home::File { .. } => 0,
        }
    }

    fn try_read(&self) -> io::Result<Vec<u8>> {
        match &self.home {
            Home::Memory(packed) => zstd::bulk::decompress(packed, self.length),
            Home::File { file, offset, length } => {
                let mut packed = vec![0; *length];
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(*offset))?;
                file.read_exact(&mut packed)?;
                drop(file);
                zstd::bulk::decompress(&packed, self.length)
            }
        }
    }
}

/// The temporary file that [`Body::page_out`](super::Body::page_out) moves a long trace to.
///
/// The file is made when it is first needed, has no name, and goes with the last trace that uses it.
#[derive(Default)]
pub struct Pager {
    file: Option<Arc<Mutex<File>>>,
    started: bool,
    /// The share of the trace that is still to come, if that is known.
    share_left: f32,
}

impl Pager {
    /// Whether a trace has grown long enough to be paged.
    pub fn has_started(&self) -> bool {
        self.started
    }

    /// Says how much of the trace has come, from 0 to 1. One that is on course to need paging then
    /// starts at once, and so never takes that much memory.
    pub fn has_seen(&mut self, share: f32) {
        self.share_left = 1.0 - share.clamp(LEAST_SAMPLE, 1.0);
    }

    /// Whether a trace that takes this much memory is long enough to be paged, or ever was.
    pub(super) fn is_needed(&mut self, memory: impl FnOnce() -> usize) -> bool {
        if !self.started && memory() as f32 > IN_MEMORY_BYTES as f32 * (1.0 - self.share_left) {
            self.started = true;
            self.file = tempfile::tempfile().ok().map(|file| Arc::new(Mutex::new(file)));
        }
        self.started
    }

    /// Moves a page to the file. With no room for it there, it stays in memory.
    pub(super) fn store(&mut self, page: &mut Page) {
        let (Some(file), Home::Memory(packed)) = (&self.file, &page.home) else { return };
        let append = || {
            let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
            let offset = file.seek(SeekFrom::End(0))?;
            file.write_all(packed).map(|()| offset)
        };
        match append() {
            Ok(offset) => page.home = Home::File { file: Arc::clone(file), offset, length: packed.len() },
            Err(_) => self.file = None,
        }
    }
}
