//! Finding a desync: its tick, its fields and its cause.
//!
//! [`verify`] replays a trace and gives a [`Verdict`]. A cause is only ever named when an
//! experiment showed it: two [`RunKind`]s that differ in one thing, and whose states part more often
//! than chance allows.
//!
//! [`diff`] compares two peers' traces, and [`against()`] two builds of the game. [`synctest()`] and
//! [`sweep()`] hunt for a desync that nobody has met, and [`shrink()`] cuts one down.
//! [`Desync::open_sides`] gives both sides' states, to show.

mod against;
mod blame;
mod builds;
mod chance;
mod changed;
mod debugging;
mod differing_fields;
mod experiment_runner;
mod experiments;
mod explanation;
mod hunt;
mod inert;
mod inputs_alone;
mod peers;
mod platforms;
mod probe_difference;
mod probe_search;
mod reported;
mod reproduce;
mod run_kind;
mod sampled_states;
mod schedule;
mod shrink;
mod side;
mod stored;
mod suspects;
mod sweep;
mod synctest;
mod verdict;
mod verify;
mod wording;

use std::ops::Range;

pub use against::{against, builds_part};
pub use builds::{Build, Builds};
pub use debugging::{debug, run_to_debug};
pub use explanation::{Cause, Explanation, Whose};
pub use hunt::Hunt;
pub use netinput_formats::state::{Difference, DifferenceKind, Differences, differences};
use netinput_formats::text::printable;
use netinput_formats::trace::Trace;
use netinput_formats::{Tick, limits};
use netinput_runner::game::{GameError, GameSource};
use netinput_runner::progress::Cancelled;
pub use peers::{diff, diff_watched};
pub use probe_difference::{ProbeDifference, ProbeDifferenceKind, ProbeRow, brief};
pub use run_kind::RunKind;
pub use schedule::DEFAULT_DISTANCE;
pub(crate) use shrink::shrink_while;
pub use shrink::{Extent, Shrunk, Size, shrink, shrink_against};
pub use side::{Side, SideSeeker};
pub use sweep::{DEFAULT_SEEDS, sweep};
pub use synctest::synctest;
pub use verdict::{Check, Desync, Invocation, Outcome, Peer, Verdict};
pub use verify::{verify, verify_watched};
pub use wording::listed;

/// Why a search gave no verdict.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    /// The trace has no checksum or state to reproduce.
    #[error("the trace has no checksum, so there is nothing to verify: record checksums or states with it")]
    NoChecksums,
    /// The recording ends before it has anything to check.
    #[error("the recording was cut short before its first checksum, so there is nothing to verify")]
    CutBeforeChecksums,
    /// Only a trace's own copy of this game ran, and it agreed.
    #[error(
        "today's version of `{}` was not found, and the copy in the trace would always pass: \
         name the game with --game or in netinput.ron, or ask for the copy with --embedded",
        printable(.0)
    )]
    OnlyTheCopy(String),
    /// All that was compared is the same on every tick, though the inputs are not.
    #[error(
        "the inputs change, and the checksums and states that were compared never do, so nothing was \
         verified: make the game's checksum or state cover its match"
    )]
    NeverChanges,
    /// A stored state is all that this tick has, and the game has none to compare it with.
    #[error(
        "tick {0} has a stored state and no checksum, and the game cannot show its state: let it answer \
         `state`, or verify the checksums alone with --ignore '*'"
    )]
    StateNotShown(Tick),
    /// Every state is left out, and there is nothing else to compare.
    #[error("--ignore leaves out all that the trace can be compared by, so nothing was verified")]
    AllIgnored,
    /// The trace has no tick to run, or a sweep no link to try.
    #[error("there are no ticks to run, so nothing was tested")]
    NoTicks,
    /// Two traces cover these ticks, which do not meet.
    #[error("the traces have no tick in common: one has {}, and the other {}", span(&.0[0]), span(&.0[1]))]
    NoCommonTicks([Range<Tick>; 2]),
    /// Two traces' inputs agree, and they have no checksums or states to compare.
    #[error(
        "the inputs agree, but no tick has a checksum in both traces, or a state, so the matches cannot be \
         compared: have the peers record checksums on the same ticks"
    )]
    NoCommonChecksums,
    /// Two traces' checksums follow different rules and differ from this tick, and nothing else decides.
    #[error(
        "the checksums differ from tick {0}, but only one trace has format 1's, and no stored state shows \
         whether the matches part: verify each with --headless"
    )]
    RulesDiffer(Tick),
    /// A sync test's distance is out of range.
    #[error("a distance of {0} is not from 1 to {most}", most = limits::ROLLBACK)]
    Distance(u32),
    /// The trace to shrink passes.
    #[error("the trace verifies, so there is no failure to shrink: look for one with synctest or sweep")]
    NothingFails,
    /// The second build is of another game than the first. These are their names.
    #[error(
        "the first build is of the game `{}`, and --against starts `{}`, so they cannot be compared",
        printable(&.0[0]), printable(&.0[1])
    )]
    TwoGames([String; 2]),
    /// Two builds do not both give a checksum, nor both a state.
    #[error("the builds have nothing to be compared by: let both answer `state`, or both `checksum`")]
    NothingInCommon,
    /// One of two builds stopped before they parted.
    #[error("{} stopped: {}", .0.label(), .1)]
    BuildStopped(Build, GameError),
    /// The game stopped, or lacks a part that the search needs.
    #[error(transparent)]
    Game(#[from] GameError),
    /// A stored state cannot be read.
    #[error(transparent)]
    State(#[from] netinput_formats::trace::StateError),
    /// The inputs cannot be sent over a link.
    #[error(transparent)]
    Netcode(#[from] crate::netcode::NetcodeError),
    /// The game that the trace carries cannot be run.
    #[error("the trace's own copy of the game cannot be run: {0}")]
    Copy(String),
    /// The watcher asked to stop.
    #[error("the search was cancelled")]
    Cancelled(Cancelled),
}

fn span(ticks: &Range<Tick>) -> String {
    if ticks.is_empty() { "no ticks".into() } else { format!("ticks {} to {}", ticks.start, ticks.end - 1) }
}

impl From<Cancelled> for SearchError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Cancelled(cancelled)
    }
}

impl SearchError {
    /// Fails for a trace that has no checksum or state to verify.
    pub fn unless_verifiable(trace: &Trace) -> Result<(), Self> {
        if !trace.body.checksums.is_empty() || stored::state_ticks(trace, trace.ticks()).next().is_some() {
            Ok(())
        } else if !trace.complete && trace.ticks().is_empty() {
            Err(Self::CutBeforeChecksums)
        } else {
            Err(Self::NoChecksums)
        }
    }

    /// Says which of two builds a game's error is from.
    fn in_build(self, build: Build) -> Self {
        if let Self::Game(error) = self { Self::BuildStopped(build, error) } else { self }
    }

    /// Fails for a game that can give no pass.
    fn unless_todays(game: &dyn GameSource) -> Result<(), Self> {
        if game.is_fallback() { Err(Self::OnlyTheCopy(game.identity().name.clone())) } else { Ok(()) }
    }
}
