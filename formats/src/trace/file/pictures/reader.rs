//! Finding a trace's pictures, and reading any one of them.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::super::read::report;
use super::record::{self, EXTENSION, HEAD_BYTES, Picture, START_BYTES, path_beside};
use crate::Micros;
use crate::trace::recorded_match::Trace;

/// The most pictures that may build on one whole picture. A recorder stays far below it.
const LONGEST_RUN: usize = 1000;

/// Why a trace's pictures cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum PicturesError {
    /// The trace was recorded without pictures.
    #[error("it was recorded without pictures")]
    NotTaken,
    /// No file beside the trace, or in its report, holds this recording's pictures.
    #[error("its pictures are not beside it. They are in a file whose name ends in .{EXTENSION}")]
    Missing,
    /// A picture is not as it was written.
    #[error("the picture at {0} is damaged")]
    Damaged(Micros),
    /// The system refused.
    #[error("its pictures cannot be read: {0}")]
    Io(#[from] io::Error),
}

/// The pictures of one recording, in time order. Only their places are held in memory.
#[derive(Debug)]
pub struct Pictures {
    file: Mutex<File>,
    recording: u64,
    entries: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    time: Micros,
    /// The place in the list of the whole picture that this one builds on.
    base: usize,
    bytes: Range<u64>,
}

impl Pictures {
    /// Opens the pictures of the trace that was read from `path`. They are in its report, or in any
    /// pictures file of its folder, so renaming or trimming the trace does not lose them.
    pub fn of(trace: &Trace, path: &Path) -> Result<Self, PicturesError> {
        let recording = trace.header.capture.pictures.ok_or(PicturesError::NotTaken)?;
        let holder = std::path::absolute(path.ancestors().find(|file| file.is_file()).unwrap_or(path))?;
        let inside = report::attachments(&holder, EXTENSION).into_iter().map(|bytes| (holder.clone(), bytes));
        let beside = files_beside(&holder).filter(|file| file.is_file()).map(|file| (file, 0..u64::MAX));
        for (path, bytes) in inside.chain(beside) {
            let Ok(mut file) = File::open(path) else { continue };
            let mut start = [0; START_BYTES];
            file.seek(SeekFrom::Start(bytes.start))?;
            if file.read_exact(&mut start).is_ok() && start[..] == record::start(recording) {
                let end = bytes.end.min(file.metadata()?.len());
                let entries = list(&file, bytes.start + START_BYTES as u64..end)?;
                return Ok(Self { file: Mutex::new(file), recording, entries });
            }
        }
        Err(PicturesError::Missing)
    }

    /// How many pictures there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there is none, as when the window never had the focus.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The last picture that was taken by this time. A window that stands still gets no new ones.
    pub fn index_at(&self, time: Micros) -> Option<usize> {
        self.entries.partition_point(|entry| entry.time <= time).checked_sub(1)
    }

    /// The whole picture that a picture builds on, which may be itself.
    pub fn base_of(&self, index: usize) -> usize {
        self.entries[index].base
    }

    /// Reads a picture, and checks it.
    pub fn read(&self, index: usize) -> Result<Picture, PicturesError> {
        let entry = &self.entries[index];
        Picture::from_record(&self.record(entry)?).ok_or(PicturesError::Damaged(entry.time))
    }

    /// Forgets the pictures outside a trace's ticks, and those that build on one from before them.
    pub fn keep_within(&mut self, trace: &Trace) {
        let [start, end] =
            [trace.ticks().start, trace.ticks().end].map(|t| trace.header.tick_rate.start_of(t));
        let first = self.entries.iter().position(|entry| self.entries[entry.base].time >= start);
        let first = first.unwrap_or(self.entries.len());
        self.entries.drain(..first);
        self.entries.retain(|entry| entry.time < end);
        self.entries.iter_mut().for_each(|entry| entry.base -= first);
    }

    /// Writes the pictures as a file of their own.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&record::start(self.recording))?;
        self.entries.iter().try_for_each(|entry| out.write_all(&self.record(entry)?))
    }

    fn record(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let mut record = vec![0; (entry.bytes.end - entry.bytes.start) as usize];
        file.seek(SeekFrom::Start(entry.bytes.start))?;
        file.read_exact(&mut record)?;
        Ok(record)
    }
}

fn files_beside(trace: &Path) -> impl Iterator<Item = PathBuf> {
    let folder = trace.parent().and_then(|folder| fs::read_dir(folder).ok());
    let files = folder.into_iter().flatten().flatten().map(|entry| entry.path());
    let is_pictures =
        |file: &PathBuf| file.extension().is_some_and(|end| end.eq_ignore_ascii_case(EXTENSION));
    [path_beside(trace)].into_iter().chain(files.filter(is_pictures))
}

/// Lists the records up to the first that is cut short, or that no recorder could have written.
fn list(file: &File, bytes: Range<u64>) -> io::Result<Vec<Entry>> {
    let mut file = BufReader::new(file);
    let mut entries: Vec<Entry> = Vec::new();
    let mut start = bytes.start;
    let mut head = [0; HEAD_BYTES];
    while start + HEAD_BYTES as u64 <= bytes.end {
        file.read_exact(&mut head)?;
        let Some((picture, length)) = Picture::from_head(&head) else { break };
        let end = start + HEAD_BYTES as u64 + u64::from(length);
        let last = entries.last();
        let base = if picture.is_whole { Some(entries.len()) } else { last.map(|last| last.base) };
        let Some(base) = base.filter(|base| entries.len() - base <= LONGEST_RUN) else { break };
        if end > bytes.end || last.is_some_and(|last| last.time > picture.time) {
            break;
        }
        entries.push(Entry { time: picture.time, base, bytes: start..end });
        file.seek_relative(length.into())?;
        start = end;
    }
    Ok(entries)
}
