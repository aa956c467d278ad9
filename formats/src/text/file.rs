//! Reading a file that a person wrote.

use std::fs::File;
use std::io::{self, Read};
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

fn too_large(limit: u64) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {} MiB", limit >> 20))
}
