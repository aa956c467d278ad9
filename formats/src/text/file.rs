//! Reading a file that a person or an engine wrote.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

/// Reads a file that a person wrote. A byte-order mark is honoured and CRLF becomes LF.
pub fn read(path: &Path, limit: u64) -> io::Result<String> {
    let bytes = read_whole(File::open(path)?, limit)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"))
}

/// Reads a whole file, refusing one of more than `limit` bytes.
pub(crate) fn read_whole(file: File, limit: u64) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    if size > limit {
        return Err(too_large(limit));
    }
    // A pipe or a device reports no size.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

/// The lines of a file that is too long to hold, decoded as [`read`] does.
pub(crate) fn lines(path: &Path, limit: u64) -> io::Result<impl Iterator<Item = io::Result<String>>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large(limit));
    }
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let decoded = decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(file);
    let mut text = io::BufReader::with_capacity(1 << 16, decoded).take(limit + 1);
    Ok(std::iter::from_fn(move || {
        let line = text.by_ref().lines().next()?;
        Some(if text.limit() == 0 { Err(too_large(limit)) } else { line })
    }))
}

fn too_large(limit: u64) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {} MiB", limit >> 20))
}
