//! Telling a process's replies from whatever else it prints.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::sync::{Arc, Mutex, PoisonError};

use netinput_formats::limits;
use netinput_formats::text::printable;

use super::printed_errors::PrintedErrors;

const TAIL_LINES: usize = 20;
const TAIL_LINE_CHARS: usize = 300;

/// The last lines of one stream that were no replies, kept for an error message.
#[derive(Clone, Default)]
pub(super) struct Tail {
    lines: Arc<Mutex<VecDeque<String>>>,
    errors: PrintedErrors,
    echo: bool,
}

impl Tail {
    pub fn new(echo: bool, errors: PrintedErrors) -> Self {
        Self { echo, errors, ..Self::default() }
    }

    pub fn push(&self, line: &str) {
        let line = line.trim_end();
        if self.echo {
            let _ = std::io::Write::write_all(
                &mut std::io::stderr(),
                (shown(line, usize::MAX) + "\n").as_bytes(),
            );
        }
        if !line.is_empty() {
            let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
            if lines.len() == TAIL_LINES {
                lines.pop_front();
            }
            let line = excerpt(line);
            self.errors.hear(&line);
            lines.push_back(line);
        }
    }

    /// The lines under a heading, to end a message with. Nothing if there are none.
    pub fn section(&self, heading: &str) -> String {
        let lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        let heading = if lines.is_empty() { String::new() } else { format!("\n{heading}:") };
        lines.iter().fold(heading, |text, line| text + "\n  | " + line)
    }
}

/// The start of a line, safe to print.
pub(super) fn excerpt(line: &str) -> String {
    shown(line, TAIL_LINE_CHARS)
}

fn shown(line: &str, most: usize) -> String {
    let end = line.char_indices().nth(most).map_or(line.len(), |(end, _)| end);
    printable(&line[..end].replace('\t', "    ")).into_owned() + if end < line.len() { "…" } else { "" }
}

/// What came from a process's stdout.
pub(super) enum Heard {
    /// Whole replies, a line each.
    Replies(String),
    /// A line over [`limits::LINE_BYTES`].
    EndlessLine,
}

/// Reads stdout to its end, or until `heard` returns false.
pub(super) fn read_replies(stdout: impl Read, stray: &Tail, mut heard: impl FnMut(Heard) -> bool) {
    let mut stdout = BufReader::with_capacity(1 << 16, stdout);
    let mut bytes = Vec::new();
    let mut replies = String::new();
    while next_line(&mut stdout, limits::LINE_BYTES, &mut bytes) {
        if bytes.len() == limits::LINE_BYTES {
            heard(Heard::EndlessLine);
            return;
        }
        let line = String::from_utf8_lossy(&bytes);
        let (before, reply) = line.split_at(reply_start(&line).unwrap_or(line.len()));
        if !before.is_empty() {
            stray.push(before);
        }
        if !reply.is_empty() {
            replies.extend([reply.trim_end(), "\n"]);
        }
        // Replies go on together, but never wait for a read that could block.
        let more = stdout.buffer().contains(&b'\n');
        if !more && !replies.is_empty() && !heard(Heard::Replies(std::mem::take(&mut replies))) {
            return;
        }
    }
}

/// Reads stderr to its end.
pub(super) fn read_log(stderr: impl Read, tail: &Tail) {
    let mut stderr = BufReader::new(stderr);
    let mut bytes = Vec::new();
    while next_line(&mut stderr, 1 << 16, &mut bytes) {
        tail.push(&String::from_utf8_lossy(&bytes));
    }
}

fn next_line(from: &mut impl BufRead, most: usize, line: &mut Vec<u8>) -> bool {
    line.clear();
    from.take(most as u64).read_until(b'\n', line).is_ok_and(|read| read > 0)
}

/// A reply is an object with a number under `"netinput"`. It can follow a log line with no end.
fn reply_start(line: &str) -> Option<usize> {
    const KEY: &str = "\"netinput\"";
    if line.strip_prefix("{\"netinput\":").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    {
        return Some(0);
    }
    let numbered = |&(at, _): &(usize, &str)| {
        let value = line[at + KEY.len()..].trim_start().strip_prefix(':');
        value.is_some_and(|value| value.trim_start().starts_with(|c: char| c.is_ascii_digit()))
    };
    let before = line[..line.match_indices(KEY).find(numbered)?.0].trim_end();
    before.strip_suffix('{').map(str::len).or_else(|| before.find("{\"")).or_else(|| before.find('{'))
}
