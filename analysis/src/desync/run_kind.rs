//! The ways of running a trace that experiments compare.

use netinput_formats::{PlayerId, Tick};
use netinput_runner::game::Environment;

use super::Build;

/// One way of coming by a trace's states: a side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RunKind {
    /// Not run at all: the checksums and states that the trace stores.
    Recorded,
    /// The inputs, through the declared game that the trace carries.
    Copy,
    /// The inputs, once each.
    Plain,
    /// The same again, in another process.
    Fresh,
    /// The inputs, in a process that has played them before.
    Second {
        /// Where the first match stopped.
        after: Tick,
    },
    /// The inputs, with the match drawn between ticks.
    Drawn {
        /// The first tick that a drawing comes before.
        from: Tick,
    },
    /// The inputs, with a wait of over a second.
    Paused {
        /// The tick that the wait comes before.
        before: Tick,
    },
    /// The trace's history of saves, loads and guesses.
    Rollbacks,
    /// The inputs, with a rollback before every tick.
    SyncTest {
        /// The earliest tick that a rollback goes back to.
        from: Tick,
    },
    /// The inputs, with this player as the local one.
    AsPlayer(PlayerId),
    /// The inputs, in a process that is started as on another machine.
    Elsewhere(Environment),
    /// The inputs, in one of two builds.
    Build(Build),
    /// The same again, in another process of that build.
    BuildAgain(Build),
}

impl RunKind {
    /// Which of two builds makes this run, where two were compared.
    pub fn build(self) -> Option<Build> {
        match self {
            Self::Build(build) | Self::BuildAgain(build) => Some(build),
            _ => None,
        }
    }

    /// What to call this side.
    pub fn label(self) -> &'static str {
        match self {
            Self::Recorded => "the recording",
            Self::Copy => "the recorded game",
            Self::Plain => "a plain run",
            Self::Fresh | Self::Elsewhere(Environment::Unchanged) => "another plain run",
            Self::Second { .. } => "a second match",
            Self::Drawn { .. } => "a run that is drawn",
            Self::Paused { .. } => "a run that waits",
            Self::Rollbacks => "with rollbacks",
            Self::SyncTest { .. } => "a sync test",
            Self::AsPlayer(_) => "a run as another local player",
            Self::Elsewhere(Environment::Language(_)) => "a run in another language",
            Self::Elsewhere(Environment::TimeZone(_)) => "a run in another time zone",
            Self::Elsewhere(Environment::EmptyFolder) => "a run in another folder",
            Self::Elsewhere(Environment::OneCore) => "a run on one core",
            Self::Build(build) => build.label(),
            Self::BuildAgain(Build::First) => "the first build again",
            Self::BuildAgain(Build::Second) => "the second build again",
        }
    }
}
