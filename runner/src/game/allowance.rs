//! The time and memory that the copy of a game in a trace may take. Anyone can have written it.
//!
//! Time is counted in operations, so a trace is refused on every machine or on none.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use netinput_formats::game::SourceFile;
use netinput_formats::limits::{self, HOW_TO_RAISE, scaled};
use netinput_lang::{GameSize, World};

use super::GameError;

/// What any call into the game costs, in operations, before its code runs.
const CALL_OPERATIONS: u64 = 200;
/// Bytes of a world that are hashed or copied in the time of one operation.
const BYTES_PER_OPERATION: u64 = 16;

/// What all the matches of one copy share.
pub(super) struct Allowance {
    size: GameSize,
    /// The bytes that its open matches hold.
    held: AtomicU64,
}

impl Allowance {
    /// Fails if the source is too long to parse.
    pub fn check_source(source: &[SourceFile]) -> Result<(), String> {
        let most = scaled(limits::COPY_SOURCE_BYTES);
        if source.iter().map(|file| (file.path.len() + file.text.len()) as u64).sum::<u64>() > most {
            return Err(refusal(format_args!("is longer than the limit of {} MiB", most >> 20)));
        }
        Ok(())
    }

    /// The allowance for a game of this size, or why it is not compiled.
    pub fn for_game(size: GameSize) -> Result<Arc<Self>, String> {
        let most_code = scaled(limits::COPY_CODE);
        let most_bytes = scaled(limits::COPY_MATCH_BYTES);
        if size.operations > most_code {
            Err(refusal(format_args!("compiles to more than the limit of {most_code} operations")))
        } else if size.declared_bytes > most_bytes {
            Err(refusal(format_args!("declares types of more than the limit of {} MiB", most_bytes >> 20)))
        } else {
            Ok(Arc::new(Self { size, held: AtomicU64::new(0) }))
        }
    }
}

fn refusal(fault: std::fmt::Arguments<'_>) -> String {
    format!("the copy of the game in the trace {fault}: {HOW_TO_RAISE}")
}

/// What a world was asked to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Work {
    /// Run its code for a tick: the systems, `Sample` or `Sanitize`.
    Tick,
    /// Run other code, or hash, save or load its memory.
    Other,
}

/// One match's account with an [`Allowance`].
pub(super) struct Meter {
    allowance: Arc<Allowance>,
    /// The operations that each tick adds to `earned`.
    share: u64,
    earned: u64,
    spent: u64,
    /// This match's part of [`Allowance::held`].
    held: u64,
}

impl Meter {
    pub fn new(allowance: &Arc<Allowance>, world: &mut World) -> Self {
        world.limit_bytes(scaled(limits::COPY_MATCH_BYTES));
        world.take_operations();
        let mut meter = Self { allowance: Arc::clone(allowance), share: 0, earned: 0, spent: 0, held: 0 };
        meter.begin(0);
        meter
    }

    /// Begins a replay. Sharing the limit among its ticks refuses at once a game that would reach it late.
    pub fn begin(&mut self, ticks: u64) {
        self.share = scaled(limits::COPY_TICK_OPERATIONS.min(limits::COPY_OPERATIONS / ticks.max(1)));
        self.earned = scaled(limits::COPY_BURST_OPERATIONS);
        self.spent = 0;
    }

    /// Accounts for what a world has just done, and for the memory that it and its saved states take.
    pub fn charge(&mut self, world: &mut World, work: Work, saved_bytes: usize) -> Result<(), GameError> {
        let bytes = world.bytes();
        self.spent += CALL_OPERATIONS + world.take_operations();
        match work {
            Work::Tick => self.earned = self.earned.saturating_add(self.share),
            Work::Other => self.spent += bytes / BYTES_PER_OPERATION,
        }
        self.hold(bytes + saved_bytes as u64)?;
        self.check_operations()
    }

    /// Accounts for a world's state as a tree, before that is built.
    pub fn charge_state(&mut self, world: &World) -> Result<(), GameError> {
        let bytes = self.allowance.size.state_bytes(world);
        let most = scaled(limits::COPY_MATCH_BYTES);
        if bytes > most {
            return refuse(format_args!("has a state of more than the limit of {} MiB", most >> 20));
        }
        self.spent += bytes;
        self.check_operations()
    }

    fn check_operations(&self) -> Result<(), GameError> {
        let most = scaled(limits::COPY_OPERATIONS);
        if self.spent > most {
            refuse(format_args!("ran past the limit of {most} operations in a replay"))
        } else if self.spent > self.earned {
            let share = self.share;
            refuse(format_args!(
                "is too slow: the limit for this trace is {share} operations in an average tick"
            ))
        } else {
            Ok(())
        }
    }

    fn hold(&mut self, bytes: u64) -> Result<(), GameError> {
        let before = std::mem::replace(&mut self.held, bytes);
        if bytes == before {
            return Ok(());
        }
        // Adding a wrapped difference takes away where the match has shrunk.
        let change = bytes.wrapping_sub(before);
        let all = self.allowance.held.fetch_add(change, Ordering::Relaxed).wrapping_add(change);
        let most = scaled(limits::COPY_BYTES);
        if bytes > before && all > most {
            return refuse(format_args!(
                "needs more than the limit of {} MiB with its saved states",
                most >> 20
            ));
        }
        Ok(())
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.allowance.held.fetch_sub(self.held, Ordering::Relaxed);
    }
}

fn refuse(fault: std::fmt::Arguments<'_>) -> Result<(), GameError> {
    Err(GameError::Failed(refusal(fault)))
}
