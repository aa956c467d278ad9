//! Text that people write, and text from a file that is shown to people.

use std::borrow::Cow;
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

/// Escapes what a terminal would obey, so that text from a trace stays text on one line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let obeyed = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(obeyed) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if obeyed(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

/// What is wrong with some RON, in words for whoever wrote the file.
pub(crate) fn ron_fault(fault: &ron::Error) -> String {
    match fault {
        ron::Error::ExceededRecursionLimit => "it is nested deeper than the limit".into(),
        other => other.to_string(),
    }
}

/// The candidate that `name` most looks like a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let allowed = (name.chars().count() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 4 * allowed)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// An ending for an error about an unknown name: the nearest known one, or nothing.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, candidates).map_or_else(String::new, |near| format!(" (did you mean `{near}`?)"))
}

/// A number with its noun, such as `1 tick` or `3 presses`.
pub fn counted(count: u64, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}
