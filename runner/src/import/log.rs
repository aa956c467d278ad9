//! A whole log as a trace.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;

use netinput_formats::Tick;
use netinput_formats::log::LogFile;
use netinput_formats::trace::{TickProbes, Trace};

use super::error::OpenError;
use super::feed::SecondPass;
use super::outline::FirstPass;
use super::reading::read;
use crate::progress::{UNWATCHED, Watcher};

/// How much of an import's time its first pass takes.
const FIRST_SHARE: f32 = 0.3;

/// A recording, from whatever kind of file.
#[derive(Debug)]
pub struct Opened {
    /// The recorded match.
    pub trace: Trace,
    /// What a log had that the trace does not, in sentences that are safe to print.
    pub notes: Vec<String>,
}

/// Makes a trace from the bytes of a log, compressed or not.
pub fn from_bytes(log: &[u8]) -> Result<Opened, OpenError> {
    to_trace(LogFile::new(Cursor::new(log))?, UNWATCHED)
}

/// Reads a log again for the probes that lead up to a tick, which the trace of a long one may have left out.
pub fn probes_leading_up_to(
    log: &Path,
    tick: Tick,
    watcher: Watcher<'_>,
) -> Result<Vec<TickProbes>, OpenError> {
    Ok(convert(LogFile::new(File::open(log)?)?, Some(tick), watcher)?.trace.body.probes)
}

pub(super) fn to_trace(log: LogFile<impl Read + Seek>, watcher: Watcher<'_>) -> Result<Opened, OpenError> {
    convert(log, None, watcher)
}

fn convert(
    mut log: LogFile<impl Read + Seek>,
    probed_tick: Option<Tick>,
    watcher: Watcher<'_>,
) -> Result<Opened, OpenError> {
    let mut notes = Vec::new();
    let mut first = FirstPass::default();
    let found = read(log.lines()?, &mut first, 0.0..FIRST_SHARE, watcher)?;
    let outline = first.finish(&found, &mut notes)?;
    let mut second = SecondPass::new(&outline, log.stored_bytes());
    probed_tick.into_iter().for_each(|tick| second.probes.mark(tick));
    read(log.lines()?, &mut second, FIRST_SHARE..1.0, watcher)?;
    let body = second.finish(&mut notes)?;
    Ok(Opened { trace: Trace { header: outline.header, body, complete: !found.is_cut_short }, notes })
}
