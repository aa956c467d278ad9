//! The one way to open a recording: a trace, a report or a log, known by its content.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use netinput_formats::limits;
use netinput_formats::log::LogFile;
use netinput_formats::trace::{Change, Trace, TraceError, TraceReader};

use super::error::OpenError;
use super::log::{Opened, to_trace};
use super::reading::reading_progress;
use crate::progress::{UNWATCHED, Watcher};

/// Where a long trace is kept once it is open. A long log is always paged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    /// In memory, for work that goes to and fro in it.
    Whole,
    /// Mostly in a temporary file, for work that goes through it from start to end.
    Paged,
}

/// Opens a trace, a report or a log, whatever it is called.
///
/// `bug.zip` is the first trace in that report, and `bug.zip/b.ron.zst` is the one of that name.
pub fn open(path: &Path, holding: Holding) -> Result<Opened, OpenError> {
    open_watched(path, holding, UNWATCHED)
}

/// [`open`], with progress and a way to cancel.
pub fn open_watched(path: &Path, holding: Holding, watcher: Watcher<'_>) -> Result<Opened, OpenError> {
    open_previewed(path, holding, watcher, |_, _| {})
}

/// [`open_watched`], which gives `preview` a trace's ticks so far, and their share of the file,
/// again and again while the rest is still to read.
pub fn open_previewed(
    path: &Path,
    holding: Holding,
    watcher: Watcher<'_>,
    preview: impl FnMut(&Trace, f32),
) -> Result<Opened, OpenError> {
    if path.exists() && !path.is_file() && !path.is_dir() {
        let copy = seekable(path)?;
        return match LogFile::new(&copy)?.looks_like_a_log() {
            true => read_log(copy, holding, watcher),
            false => read_trace(TraceReader::new(BufReader::new(copy))?, holding, watcher, preview),
        };
    } else if is_log(path) {
        return read_log(File::open(path)?, holding, watcher);
    }
    match TraceReader::open(path) {
        // A file that is named as a log is read as one, so that the error says what it lacks as a log.
        Err(TraceError::Foreign) if is_log_name(path) => read_log(File::open(path)?, holding, watcher),
        reader => read_trace(reader?, holding, watcher, preview),
    }
}

/// Makes a trace from a file that must be a log.
pub fn import(path: &Path, watcher: Watcher<'_>) -> Result<Opened, OpenError> {
    to_trace(LogFile::new(seekable(path)?)?, watcher)
}

/// Fails if the start of a file shows that it is no recording.
pub fn check(path: &Path) -> Result<(), OpenError> {
    Ok(if is_log(path) { Ok(()) } else { TraceReader::open(path).map(drop) }?)
}

/// Whether a file's content is that of a log.
pub fn is_log(path: &Path) -> bool {
    path.is_file() && File::open(path).and_then(LogFile::new).is_ok_and(|mut log| log.looks_like_a_log())
}

/// Whether a file is named as JSON Lines are, compressed or not and in any letter case.
pub fn is_log_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let plain = [".gz", ".zst"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name);
    plain.ends_with(".jsonl") || plain.ends_with(".ndjson")
}

/// The file, or a temporary copy of what comes through a pipe.
fn seekable(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.is_file() {
        return Ok(file);
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut file.take(limits::LOG_BYTES + 1), &mut copy)?;
    Ok(copy)
}

/// A log's trace is always paged, so one that would not fit is refused before its columns are read whole.
fn read_log(file: File, holding: Holding, watcher: Watcher<'_>) -> Result<Opened, OpenError> {
    let stored = file.metadata()?.len();
    let opened = to_trace(LogFile::new(file)?, watcher)?;
    let changes: usize = opened.trace.body.inputs.columns().map(|(_, _, column)| column.len()).sum();
    let most = limits::trace_memory(stored);
    if holding == Holding::Whole && (limits::WORKING_COPIES * changes * size_of::<Change>()) as u64 > most {
        return Err(TraceError::takes_memory(stored, most).into());
    }
    Ok(opened)
}

fn read_trace(
    reader: TraceReader<impl io::BufRead + Seek>,
    holding: Holding,
    watcher: Watcher<'_>,
    mut preview: impl FnMut(&Trace, f32),
) -> Result<Opened, OpenError> {
    let mut reader = if holding == Holding::Paged { reader.paged() } else { reader };

    while reader.read_some()? {
        let done = reader.fraction_read();
        if done < 1.0 && reader.so_far().body.tick_count() > 0 {
            preview(reader.so_far(), done);
        }
        watcher.report(reading_progress(done))?;
    }
    Ok(Opened { trace: reader.read_all()?, notes: Vec::new() })
}
