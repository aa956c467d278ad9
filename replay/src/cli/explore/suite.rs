//! Adding the traces that reached new ground to a folder.

use std::path::Path;

use anyhow::Context as _;
use netinput_formats::output::Existing;
use netinput_formats::trace::Trace;

use crate::cli::context::shown;

/// Makes the folder, before any long work is done.
pub fn prepare(folder: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", shown(folder)))
}

/// Writes each trace under a name that comes from its content, so that several jobs can fill one folder
/// and nothing in it is replaced. Returns how many were not there yet.
pub fn write(folder: &Path, traces: &[Trace]) -> anyhow::Result<u64> {
    let mut added = 0;
    for trace in traces {
        let hash = xxhash_rust::xxh3::xxh3_64(&trace.to_bytes()?);
        let path = folder.join(format!("explored-{hash:016x}.ron.zst"));
        if path.symlink_metadata().is_err() {
            trace.save(&path, Existing::Refuse)?;
            added += 1;
        }
    }
    Ok(added)
}
