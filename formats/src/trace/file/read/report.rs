//! A bug report: traces and a summary in a `.zip`, since issue trackers refuse `.zst` and `.ron`.
//!
//! A trace inside one has a path as if the archive were a folder. Nothing is unpacked to disk.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::error::TraceError;
use super::name::{is_trace_name, starts_like_a_trace};
use crate::limits;

/// The name of the summary inside a report.
const SUMMARY: &str = "summary.md";

type Archive = ZipArchive<BufReader<File>>;

/// Writes a report from a summary and each trace's name and bytes.
pub fn write(out: impl Write + Seek, summary: &str, traces: &[(String, Vec<u8>)]) -> io::Result<()> {
    write_with(out, summary, traces, Vec::new())
}

/// A file of a report that is too large to hold in memory: its name, and what writes it.
pub type Attachment<'a> = (String, Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>);

/// [`write()`], with attachments after the traces.
pub fn write_with(
    out: impl Write + Seek,
    summary: &str,
    traces: &[(String, Vec<u8>)],
    attachments: Vec<Attachment<'_>>,
) -> io::Result<()> {
    let mut archive = ZipWriter::new(out);
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let traces = traces.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
    for (name, bytes) in [(SUMMARY, summary.as_bytes())].into_iter().chain(traces) {
        archive.start_file(name, options)?;
        archive.write_all(bytes)?;
    }
    for (name, content) in attachments {
        archive.start_file(name, options.large_file(true))?;
        content(&mut archive)?;
    }
    archive.finish()?;
    Ok(())
}

/// Where a report has the bytes of its attachments with this extension. Any other file has none.
pub(crate) fn attachments(path: &Path, extension: &str) -> Vec<Range<u64>> {
    let Ok(Some(mut archive)) = open(path) else { return Vec::new() };
    let is_wanted = |name: &String| Path::new(name).extension().is_some_and(|end| end == extension);
    let names: Vec<_> = archive.file_names().flatten().map(String::from).filter(is_wanted).collect();
    let place = |name: &String| {
        let entry =
            archive.by_name(name).ok().filter(|entry| entry.compression() == CompressionMethod::Stored)?;
        entry.data_start().map(|start| start..start.saturating_add(entry.size()))
    };
    names.iter().filter_map(place).collect()
}

/// The paths of the traces in a report, or just `path` if it is not one.
pub fn traces_in(path: &Path) -> Result<Vec<PathBuf>, TraceError> {
    Ok(match open(path)? {
        Some(mut archive) => trace_names(&mut archive)?.iter().map(|name| path.join(name)).collect(),
        None => vec![path.into()],
    })
}

/// One trace of a report.
pub(super) struct Extracted {
    pub bytes: Vec<u8>,
    /// How many of the report's bytes it takes.
    pub stored: u64,
    /// Its share of the memory that the report's traces may take when all of them are open.
    pub memory: u64,
}

/// The trace that a path to or into a report means. None for any other path.
pub(super) fn extract(path: &Path) -> Result<Option<Extracted>, TraceError> {
    let Some(file) = path.ancestors().find(|file| file.is_file()) else { return Ok(None) };
    let Some(mut archive) = open(file)? else { return Ok(None) };
    let names = trace_names(&mut archive)?;
    let name = names.iter().find(|name| file == path || file.join(name) == path);
    let name =
        name.ok_or_else(|| TraceError::Archive(format!("the report has only {}", names.join(", "))))?;
    let mut bytes = Vec::new();
    let entry = archive.by_name(name).map_err(broken)?;
    let stored = entry.compressed_size().min(file.metadata()?.len());
    let allowed = limits::expanded(stored).min(limits::REPORT_TRACE_BYTES);
    entry.take(allowed + 1).read_to_end(&mut bytes).map_err(broken)?;
    if bytes.len() as u64 > limits::REPORT_TRACE_BYTES {
        let limit = limits::REPORT_TRACE_BYTES >> 20;
        return Err(TraceError::TooLarge(format!("the limit inside a report is {limit} MiB")));
    } else if bytes.len() as u64 > allowed {
        return Err(TraceError::expands(stored));
    }
    let shared = limits::trace_memory(file.metadata()?.len()).saturating_mul(2) / names.len() as u64;
    Ok(Some(Extracted { bytes, stored, memory: limits::trace_memory(stored).min(shared) }))
}

fn open(path: &Path) -> Result<Option<Archive>, TraceError> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut file = File::open(path)?;
    let mut start = [0; 2];
    if file.read(&mut start)? < start.len() || start != *b"PK" {
        return Ok(None);
    }
    let archive = ZipArchive::new(BufReader::new(file)).map_err(broken)?;
    if archive.len() > limits::REPORT_FILES {
        return Err(TraceError::TooLarge(format!("a report may hold {} files", limits::REPORT_FILES)));
    }
    Ok(Some(archive))
}

fn trace_names(archive: &mut Archive) -> Result<Vec<String>, TraceError> {
    // A name that climbs out of the archive would, joined to its path, mean a file on this machine.
    let inside = |name: &Path| name.components().all(|part| matches!(part, std::path::Component::Normal(_)));
    let mut names: Vec<_> = archive.file_names().flatten().map(String::from).collect();
    let mut holds_a_trace =
        |name: &str| archive.by_name(name).is_ok_and(|file| starts_like_a_trace(file).unwrap_or(true));
    names.retain(|name| inside(name.as_ref()) && (is_trace_name(name.as_ref()) || holds_a_trace(name)));
    if names.is_empty() {
        Err(TraceError::Archive("the archive has no trace in it".into()))
    } else {
        Ok(names)
    }
}

fn broken(fault: impl std::fmt::Display) -> TraceError {
    TraceError::Archive(format!("the archive is damaged: {fault}"))
}
