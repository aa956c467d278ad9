//! Telling a trace from other files without reading it.

use std::path::Path;

/// Whether a file's name is that of a trace, in any letter case.
pub fn is_trace_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    // A browser saves a second copy as `trace.ron (1).zst`. Hidden files are editors' and macOS's.
    !name.starts_with('.') && (name.ends_with(".ron") || name.ends_with(".zst") && name.contains(".ron"))
}
