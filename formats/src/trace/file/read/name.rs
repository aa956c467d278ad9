//! Telling a trace from other files.

use std::io::Read;
use std::path::Path;

/// Whether a file's name is that of a trace, in any letter case.
pub fn is_trace_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    // A browser saves a second copy as `trace.ron (1).zst`. Hidden files are editors' and macOS's.
    !name.starts_with('.') && (name.ends_with(".ron") || name.ends_with(".zst") && name.contains(".ron"))
}

/// Whether a file begins as a trace does, compressed or not, or as Git LFS's stand-in for any file.
pub fn starts_like_a_trace(file: impl Read) -> std::io::Result<bool> {
    let mut head = Vec::new();
    file.take(4096).read_to_end(&mut head)?;
    if head.starts_with(&zstd::zstd_safe::MAGICNUMBER.to_le_bytes())
        || head.starts_with(b"version https://git-lfs")
    {
        return Ok(true);
    }
    // This drops white space, a byte-order mark and the zeros of UTF-16.
    let text: String = head.into_iter().filter(u8::is_ascii_graphic).map(char::from).collect();
    let starts_like_ron = ["(", "//", "/*", "#!["].iter().any(|start| text.starts_with(start));
    Ok(starts_like_ron && text.contains("format:") && text.contains("header:("))
}
