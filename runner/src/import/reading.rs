//! One pass over a log's lines.

use std::ops::Range;

use netinput_formats::log::{JsonError, Line, LineReader, Lines, OnInput, is_cut_short};

use super::error::OpenError;
use crate::progress::{Progress, Watcher};

/// What a JSON value costs to read and to store beyond its bytes, in bytes of text.
const VALUE_COST: u64 = 6;
/// Bytes of text between two reports of progress.
const REPORT_BYTES: usize = 1 << 20;

/// The progress of opening a recording, of which `share` has been read.
pub(super) fn reading_progress(share: f32) -> Progress<'static> {
    Progress { stage: "reading", done: (share * 100.0) as u64, total: 100 }
}

/// What a pass does with a log's lines.
pub(super) trait Pass {
    /// Reads one line, and gives any further work that it asked for, in bytes of text.
    fn take(&mut self, line: LineText<'_, '_>) -> Result<u64, JsonError>;
}

/// A line that has yet to be read.
pub(super) struct LineText<'a, 'r> {
    pub text: &'a str,
    pub number: u64,
    reader: &'r mut LineReader,
}

impl<'a> LineText<'a, '_> {
    pub fn read(self, on_input: OnInput<'_>) -> Result<Line<'a>, JsonError> {
        self.reader.read(self.text, on_input)
    }
}

/// What a pass found out about the file itself.
pub(super) struct Read {
    pub reader: LineReader,
    pub is_cut_short: bool,
}

/// Makes one pass, which is this `part` of the whole import.
pub(super) fn read(
    mut lines: Lines<'_>,
    pass: &mut impl Pass,
    part: Range<f32>,
    watcher: Watcher<'_>,
) -> Result<Read, OpenError> {
    let mut reader = LineReader::default();
    let mut unreported = 0;
    // The error for a line that stops too soon, which only the last may.
    let mut cut = None;
    while lines.advance()? {
        let ends_early =
            || JsonError::unfit(format_args!("{}: write each object on one line", JsonError::Ends));
        if let Some(error) = cut.take() {
            return Err(OpenError::Log(error));
        } else if lines.may_be_last()? && is_cut_short(lines.text()) {
            cut = Some(lines.error(ends_early()));
            continue;
        }
        let line = LineText { text: lines.text(), number: lines.number(), reader: &mut reader };
        let work = pass.take(line).map_err(|error| match error {
            JsonError::Ends => lines.error(ends_early()),
            JsonError::Syntax { .. } if lines.text().contains("}\r{") => {
                lines.error("its lines end in a carriage return alone: end each with a line feed")
            }
            other => lines.error(other),
        })?;
        lines.charge(work + reader.values as u64 * VALUE_COST)?;
        unreported += lines.text().len();
        if unreported >= REPORT_BYTES {
            unreported = 0;
            watcher.report(reading_progress(part.start + lines.fraction_read() * (part.end - part.start)))?;
        }
    }
    Ok(Read { reader, is_cut_short: cut.is_some() || lines.is_cut() })
}
