//! What a trace of a given size may cost to read and to hold.

use super::error::TraceError;
use crate::input::Word;
use crate::limits::{self, WORKING_COPIES};

/// What a replay keeps for each tick, such as its checksum, however little happens in it.
const TICK_BYTES: usize = 4;

/// What has been spent on one file so far.
#[derive(Default)]
pub(super) struct Budget {
    /// The bytes that the file takes on disk.
    stored: u64,
    /// The bytes of memory that it may take.
    most_memory: u64,
    /// Whether the trace is only gone through from start to end, a page at a time.
    pub is_streamed: bool,
    chunks: u64,
    pub ticks: u64,
    /// Steps of the history.
    pub steps: u64,
    /// Bytes of inputs and device events.
    pub inputs: usize,
    /// Bytes of history.
    pub history: usize,
    /// Bytes of everything else, but for the states.
    pub held: usize,
    /// Bytes of the states as they are kept, and of the largest one when it is looked at.
    pub states: usize,
    largest_state: usize,
}

impl Budget {
    pub fn new(stored: u64, most_memory: u64) -> Self {
        Self { stored, most_memory, ..Self::default() }
    }

    /// Allows for a header, which is held and copied for as long as the trace is open.
    pub fn admit_header(&mut self, text: &str) -> Result<(), TraceError> {
        self.held += parsed_size(text);
        self.check(0)
    }

    /// Allows for a chunk, before it is parsed.
    pub fn admit_chunk(&mut self, text: &str) -> Result<(), TraceError> {
        self.chunks += 1;
        // A quoted `Assume` has no commas to count, and two bytes of it can make a word.
        let mut after_names =
            memchr::memmem::find_iter(text.as_bytes(), "Assume").map(|at| at + "Assume".len());
        let has_words = after_names.any(|at| text.as_bytes().get(at).is_some_and(u8::is_ascii_whitespace));
        self.check(parsed_size(text) + if has_words { text.len() / 2 * size_of::<Word>() } else { 0 })
    }

    /// Allows for a whole state, which is parsed when it is looked at and may be kept beside the next.
    pub fn admit_state(&mut self, text: &str) -> Result<(), TraceError> {
        self.largest_state = self.largest_state.max(2 * parsed_size(text));
        self.check(0)
    }

    /// Fails if what is held, with `passing` bytes more, or what is claimed is past a limit.
    pub fn check(&self, passing: usize) -> Result<(), TraceError> {
        let stored = self.stored;
        let unpaged = if self.is_streamed {
            self.ticks as usize * TICK_BYTES
        } else {
            WORKING_COPIES * (self.inputs + self.ticks as usize * TICK_BYTES)
        };
        let memory = (2 * self.held
            + WORKING_COPIES * self.history
            + unpaged
            + self.states
            + self.largest_state.max(passing)) as u64;
        if memory > self.most_memory {
            Err(TraceError::takes_memory(stored, self.most_memory))
        } else if self.chunks > limits::scaled(limits::FIRST_CHUNKS + stored * limits::CHUNKS_PER_BYTE) {
            Err(TraceError::expands(stored))
        } else if self.ticks + self.steps
            > limits::scaled(limits::FIRST_STEPS + stored * limits::STEPS_PER_BYTE)
        {
            Err(TraceError::TooLarge(format!(
                "its {stored} bytes claim {} ticks and rollback steps, far more than any recording's: {}",
                self.ticks + self.steps,
                limits::HOW_TO_RAISE
            )))
        } else {
            Ok(())
        }
    }
}

/// About the most memory that parsing some RON can take. Each item of a list has a comma, each
/// string has two quotes, and each list starts with room for a few items.
fn parsed_size(text: &str) -> usize {
    let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count();
    text.len() + 32 * count(b',') + 16 * count(b'"') + 160 * count(b'[')
}
