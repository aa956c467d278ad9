//! The lines of a game's own output that read as errors, kept for a verdict.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The most lines that are kept. The first errors are those that tell most.
pub(super) const MOST_LINES: usize = 8;
const ERROR_WORDS: [&str; 6] = ["error", "exception", "panic", "traceback", "assert", "failed"];

/// One process's errors, each once. Its clones share them.
#[derive(Clone, Default)]
pub(super) struct PrintedErrors(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    lines: Vec<String>,
    /// Whether the last line was kept, so that an indented one goes on with its stack trace.
    in_error: bool,
}

impl PrintedErrors {
    /// Keeps a line, which is safe to print, if it is an error or the rest of one.
    pub fn hear(&self, line: &str) {
        let mut kept = self.lock();
        if kept.lines.len() == MOST_LINES {
            return;
        }
        let lower = line.to_lowercase();
        kept.in_error =
            kept.in_error && line.starts_with(' ') || ERROR_WORDS.iter().any(|word| lower.contains(word));
        if kept.in_error && !kept.lines.iter().any(|known| known == line.trim()) {
            kept.lines.push(line.trim().into());
        }
    }

    /// The lines so far, which it then forgets.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.lock().lines)
    }

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
