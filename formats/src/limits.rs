//! The sizes past which a file is refused. Each is far above real use.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

/// Players in a match of a declared game, and in live play.
pub const DECLARED_PLAYERS: usize = 16;
/// Fields in one input or command.
pub const FIELDS: usize = 4096;
/// Ticks in one trace or script: nineteen days at 60 a second, or 27 hours at 1,000.
pub const TICKS: u64 = 100_000_000;
/// The highest number that a trace's first tick can have.
pub const FIRST_TICK: u64 = 1 << 42;
/// Bytes of a trace file as it is stored.
pub const TRACE_BYTES: u64 = 8 << 30;
/// Bytes of text in a trace's header or in one of its chunks.
pub const CHUNK_BYTES: usize = 64 << 20;
/// Bytes of text that a trace may expand to for each stored byte, after the first [`CHUNK_BYTES`].
pub const EXPANSION: u64 = 400;
/// Bytes of text that a trace may expand to in all.
pub const TEXT_BYTES: u64 = 32 << 30;
/// Chunks that a trace may have for each stored byte, after the first [`FIRST_CHUNKS`].
pub const CHUNKS_PER_BYTE: u64 = 8;
/// Chunks that a trace of any size may have.
pub const FIRST_CHUNKS: u64 = 100_000;
/// Bytes of memory that a trace of up to a mebibyte may take.
pub const FIRST_MEMORY: u64 = 256 << 20;
/// Bytes of memory that a trace may take for each stored byte after those. It is enough for text
/// that is all changes of input, which are the most that text can stand for.
pub const MEMORY_PER_BYTE: u64 = 32 * EXPANSION;
/// Whatever edits, shrinks or simulates a trace holds about this many copies of its inputs.
pub const WORKING_COPIES: usize = 4;
/// Bytes of text in the changes that follow one whole state.
pub const STATE_CHANGES_BYTES: usize = 4 << 20;
/// The text of a whole state and the changes that follow it, times the number of those.
pub const STATE_CHANGES_WORK: u64 = 1 << 30;
/// Bytes of a declared game's source, in all its files.
pub const SOURCE_BYTES: u64 = 4 << 20;
/// Findings that are listed for one trace.
pub const FINDINGS: u64 = 1_000_000;
/// Bytes in the names of an input's fields and bits, together.
pub const FIELD_NAME_BYTES: usize = 32 << 20;
/// Bytes of a script.
pub const SCRIPT_BYTES: u64 = 64 << 20;
/// Levels of lists and maps in a state, a set-up or a command.
pub const NESTING: usize = 100;
/// Ticks that one rollback may go back.
pub const ROLLBACK: u32 = 4096;
/// Ticks and steps of rollback history that a trace may claim for each stored byte, after the first
/// [`FIRST_STEPS`]. A tick's checksum alone takes two bytes.
pub const STEPS_PER_BYTE: u64 = ROLLBACK as u64;
/// Ticks and steps that a trace of any size may claim.
pub const FIRST_STEPS: u64 = 1_000_000;
/// Bytes of a declared game's saved states, in one match.
pub const SAVED_BYTES: usize = 1 << 30;
/// Files in a `.zip` report.
pub const REPORT_FILES: usize = 10_000;
/// Bytes of one trace in a `.zip` report, which is read into memory.
pub const REPORT_TRACE_BYTES: u64 = 256 << 20;
/// Bytes of a JSON Lines log's text.
pub const LOG_BYTES: u64 = 16 << 30;
/// Different strings in one field of a log's input.
pub const LOG_STRINGS: usize = 4096;
/// Bytes of one line of a log, or one that a game's process prints.
pub const LINE_BYTES: usize = 64 << 20;
/// JSON values in such a line, at any depth.
pub const LINE_VALUES: usize = 2_000_000;
/// Bytes of memory that the probes in one trace take. Past it, no more are written.
pub const PROBE_BYTES: usize = 24 << 20;
/// Bytes of memory that a black box's probes take. Past it, the oldest ticks make room.
pub const RECENT_PROBE_BYTES: usize = 8 << 20;
/// Bytes of memory that a Rust game's probes take in one tick. Past it, the tick's later ones are not noted.
pub const TICK_PROBE_BYTES: usize = 64 << 20;

/// Bytes of source in the copy of a game in a trace. It is [`scaled`], as are all `COPY_` limits.
pub const COPY_SOURCE_BYTES: u64 = 1 << 20;
/// Operations that the copy may compile to.
pub const COPY_CODE: u64 = 100_000;
/// Operations that the copy may run in one replay.
pub const COPY_OPERATIONS: u64 = 200_000_000_000;
/// Operations that the copy may run in an average tick, however short the trace.
pub const COPY_TICK_OPERATIONS: u64 = 25_000_000;
/// Operations by which the copy may run ahead of its ticks' share of those two.
pub const COPY_BURST_OPERATIONS: u64 = 1_000_000_000;
/// Bytes of one match of the copy: in memory, and again as a state with its names.
pub const COPY_MATCH_BYTES: u64 = 64 << 20;
/// Bytes of all the copy's open matches and their saved states, together.
pub const COPY_BYTES: u64 = 384 << 20;
/// Bytes of inputs in the states that a trace's rollbacks keep saved. It is [`scaled`].
pub const SAVED_INPUT_BYTES: u64 = 256 << 20;
/// Bytes that a simulation keeps: its inputs on their way, and what it records. It is [`scaled`].
pub const SIMULATION_BYTES: u64 = 384 << 20;

/// How a message about a [`scaled`] limit ends.
pub const HOW_TO_RAISE: &str = "if you trust the file, --limits N multiplies the limit by N";

static FACTOR: AtomicU32 = AtomicU32::new(1);

/// Multiplies the limits on a stranger's file for the whole process, as `--limits` does.
pub fn set_factor(factor: NonZeroU32) {
    FACTOR.store(factor.get(), Ordering::Relaxed);
}

/// What [`set_factor`] was given, or 1.
pub fn factor() -> u32 {
    FACTOR.load(Ordering::Relaxed)
}

/// A limit on a stranger's file, times the [`factor`].
pub fn scaled(limit: u64) -> u64 {
    limit.saturating_mul(factor().into())
}

/// Bytes that so many stored bytes may expand to, through however many layers of compression.
pub fn expanded(stored: u64) -> u64 {
    scaled(stored.saturating_mul(EXPANSION).saturating_add(CHUNK_BYTES as u64).min(TEXT_BYTES))
}

/// The work, in bytes of text, that a log of so many stored bytes may ask for. Past its first mebibyte
/// it gets ten times as much for each, since a state that hardly changes compresses that well.
pub fn log_work(stored: u64) -> u64 {
    let later = stored.saturating_sub(1 << 20).saturating_mul(10 * EXPANSION);
    expanded(stored.min(1 << 20)).saturating_add(scaled(later))
}

/// Bytes of memory that a trace of so many stored bytes may take.
pub fn trace_memory(stored: u64) -> u64 {
    scaled(FIRST_MEMORY + stored.saturating_sub(1 << 20) * MEMORY_PER_BYTE)
}
