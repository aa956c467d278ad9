//! What an experiment showed, and the cause that follows from it.

use std::fmt;

use netinput_formats::game::{Suspect, SuspectKind};
use netinput_formats::text::{self, counted};
use netinput_formats::{PlayerName, Tick};
use netinput_runner::game::Environment;

use super::Build;

/// Why two sides parted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// They ran different inputs.
    Inputs,
    /// They differ before the first tick.
    Start,
    /// Two runs of the same inputs, with no rollback, differ.
    Unrepeatable,
    /// A load did not restore everything.
    Rollback,
    /// A load did not restore a type, because it is not registered for rollback.
    Unregistered,
    /// The match depends on the order of a query, which a load changes.
    QueryOrder,
    /// A system keeps state of its own, which a load does not restore.
    SystemState,
    /// Two systems that have no order ran the other way round.
    SystemOrder,
    /// The states agree and the checksums do not.
    Checksum,
    /// The match depends on whose machine it runs on.
    LocalPlayer,
    /// The match depends on the machine's language, time zone, working directory or cores.
    Environment,
    /// Two builds of one version differ, and each agrees with itself.
    Platform,
    /// The game is not the one that was recorded.
    GameChanged,
    /// No experiment showed a cause.
    Unknown,
}

impl Cause {
    const ALL: [Self; 14] = [
        Self::Inputs,
        Self::Start,
        Self::Unrepeatable,
        Self::Rollback,
        Self::Unregistered,
        Self::QueryOrder,
        Self::SystemState,
        Self::SystemOrder,
        Self::Checksum,
        Self::LocalPlayer,
        Self::Environment,
        Self::Platform,
        Self::GameChanged,
        Self::Unknown,
    ];

    /// The cause with this [name](Self::name).
    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|cause| cause.name() == name)
    }

    /// Its name in JSON and in text.
    pub fn name(self) -> &'static str {
        match self {
            Self::Inputs => "inputs",
            Self::Start => "start",
            Self::Unrepeatable => "unrepeatable",
            Self::Rollback => "rollback",
            Self::Unregistered => "unregistered",
            Self::QueryOrder => "query-order",
            Self::SystemState => "system-state",
            Self::SystemOrder => "system-order",
            Self::Checksum => "checksum",
            Self::LocalPlayer => "local-player",
            Self::Environment => "environment",
            Self::Platform => "platform",
            Self::GameChanged => "game-changed",
            Self::Unknown => "unknown",
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The players whose inputs an experiment moved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Whose {
    /// Every player.
    Everyone,
    /// One player.
    Only(PlayerName),
    /// Every player but one.
    AllBut(PlayerName),
}

/// The evidence for a cause. It displays as a few plain sentences.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Explanation {
    /// Two traces hold different inputs, joins, leaves or commands.
    InputsDiffer,
    /// The peer kept a wrong guess, and with that put right its rollbacks change nothing.
    GuessKept {
        /// Whose input was guessed.
        player: PlayerName,
        /// The tick that the guess was for.
        tick: Tick,
    },
    /// A run with some inputs moved by a few ticks gives the recorded checksums.
    InputsShifted {
        /// Whose inputs were moved.
        whose: Whose,
        /// How many ticks later than the trace says they were played. Below 0, earlier.
        by: i64,
    },
    /// Two traces hold the same inputs for a player, some ticks apart.
    PeersShifted {
        /// Whose inputs they are.
        player: PlayerName,
        /// How many ticks later the second trace has them. Below 0, earlier.
        by: i64,
    },
    /// The set-ups or the states differ before the first tick.
    StartsDiffer,
    /// A run with the other peer's set-up parts where the peers did.
    SetUpMatters,
    /// Runs of one kind differ from each other, too seldom to tell whether their kind matters.
    Rare,
    /// Two fresh processes part.
    RunsDiffer,
    /// A process's second match differs from its first.
    OutlivesMatch,
    /// A run that is drawn differs from one that is not.
    DrawingMatters,
    /// A run that waits a second differs from one that does not.
    TimeMatters,
    /// A run with rollbacks differs from one without.
    LoadIncomplete {
        /// Whether the run with rollbacks gave the checksums that a peer recorded.
        reproduced: bool,
    },
    /// A run with rollbacks differs from one without, and its load changed an order and no value.
    LoadReorders {
        /// The first part of the state that was reordered. It may be empty.
        path: String,
    },
    /// A run with this suspect's variation ends the desync, or gives the recording.
    Suspected(Suspect),
    /// A run whose right guesses are marked as guesses differs from one whose are not.
    ActsOnGuess,
    /// Equal states have different checksums.
    ChecksumAlone,
    /// The recorded checksums are those of runs of their ticks on guessed inputs.
    GuessedChecksums,
    /// A run with this player as the local one differs.
    LocalPlayerMatters(PlayerName),
    /// A run in this environment differs.
    EnvironmentMatters(Environment),
    /// Two builds of one version part when run in step, and each agrees with itself.
    PlatformMatters,
    /// Two builds part, and so do two runs of this one.
    BuildDiffersFromItself(Build),
    /// Two builds part, and one stopped before it was shown to agree with itself.
    BuildsUntested,
    /// Two versions of a declared game part when run in step.
    SourceChanged,
    /// `Sample` no longer makes the stored input of the stored device events.
    SampleChanged(PlayerName),
    /// The builds differ, and no other experiment showed anything.
    BuildChanged {
        /// The expected side's build id.
        expected: String,
        /// The actual side's build id.
        actual: String,
    },
    /// The game inside the trace does not give what the trace recorded.
    CopyDiffers,
    /// Every replay agrees with every other, and none with the recording.
    Unexplained,
    /// Two peers part though their inputs agree, and only running the game can tell why.
    PeersPart,
    /// Two peers part though their inputs agree, and replaying each showed no cause.
    PeersReplayed,
    /// The game stopped before the experiments were done.
    Untested,
    /// A difference was seen once, and fresh processes did not show it again.
    SeenOnce,
    /// The game is not at hand, and a report kept what was found with it.
    Reported {
        /// The cause that was found.
        cause: Cause,
        /// Its evidence, as the report has it.
        evidence: String,
    },
}

impl Explanation {
    /// The cause that it shows.
    pub fn cause(&self) -> Cause {
        match self {
            Self::InputsDiffer
            | Self::GuessKept { .. }
            | Self::InputsShifted { .. }
            | Self::PeersShifted { .. } => Cause::Inputs,
            Self::StartsDiffer | Self::SetUpMatters => Cause::Start,
            Self::RunsDiffer
            | Self::BuildDiffersFromItself(_)
            | Self::Rare
            | Self::OutlivesMatch
            | Self::DrawingMatters
            | Self::TimeMatters => Cause::Unrepeatable,
            Self::LoadIncomplete { .. } | Self::LoadReorders { .. } | Self::ActsOnGuess => Cause::Rollback,
            Self::Suspected(suspect) => match suspect.kind {
                SuspectKind::Unregistered => Cause::Unregistered,
                SuspectKind::QueryOrder => Cause::QueryOrder,
                SuspectKind::SystemState => Cause::SystemState,
                SuspectKind::SystemOrder => Cause::SystemOrder,
                SuspectKind::Untried => Cause::Rollback,
            },
            Self::ChecksumAlone | Self::GuessedChecksums => Cause::Checksum,
            Self::LocalPlayerMatters(_) => Cause::LocalPlayer,
            Self::EnvironmentMatters(_) => Cause::Environment,
            Self::PlatformMatters => Cause::Platform,
            Self::Reported { cause, .. } => *cause,
            Self::SourceChanged | Self::SampleChanged(_) | Self::BuildChanged { .. } => Cause::GameChanged,
            Self::CopyDiffers
            | Self::Unexplained
            | Self::PeersPart
            | Self::PeersReplayed
            | Self::Untested
            | Self::BuildsUntested
            | Self::SeenOnce => Cause::Unknown,
        }
    }

    /// The player whom it names, if any.
    pub(crate) fn player_mut(&mut self) -> Option<&mut PlayerName> {
        match self {
            Self::GuessKept { player, .. }
            | Self::InputsShifted { whose: Whose::Only(player) | Whose::AllBut(player), .. }
            | Self::PeersShifted { player, .. }
            | Self::LocalPlayerMatters(player)
            | Self::SampleChanged(player) => Some(player),
            _ => None,
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentences = match self {
            Self::InputsDiffer => {
                "The two peers did not run the same inputs. Look at how inputs are encoded, sent and \
                 confirmed: a peer must use its own input exactly as the others receive it."
            }
            Self::GuessKept { player, tick } => &format!(
                "The peer guessed player {player}'s input for tick {tick} wrongly and never ran that tick \
                 again. With the true input, its rollbacks change nothing. Look at when the netcode rolls back."
            ),
            Self::InputsShifted { whose, by } => &format!(
                "With {} moved {}, the game gives the recorded checksums. They were recorded too {}: \
                 record an input on the tick that plays it, after any input delay.",
                match whose {
                    Whose::Everyone => "every player's inputs".into(),
                    Whose::Only(player) => format!("player {player}'s inputs"),
                    Whose::AllBut(player) => format!("the inputs of everyone but player {player}"),
                },
                later(*by),
                if *by > 0 { "early" } else { "late" }
            ),
            Self::PeersShifted { player, by } => &format!(
                "The second trace has player {player}'s inputs {} than the first. Every peer must play and \
                 record an input on the same tick: look at where input delay is added.",
                later(*by)
            ),
            Self::SetUpMatters => {
                "The set-ups differ, and a run with the other peer's parts on this tick. Everything that a \
                 match starts from must be the same for every peer."
            }
            Self::Rare => {
                "Runs that were made in the same way differ from each other, though seldom. The game reads \
                 something besides its inputs, such as a hash map's order or which thread finishes first."
            }
            Self::LoadReorders { path } => &format!(
                "The same inputs give another state with rollbacks than without. A load keeps every value \
                 that the state shows, and changes the order of {}. Save the order too, or sort by a key \
                 that every peer shares before the match goes through it.",
                if path.is_empty() { "its parts".into() } else { format!("`{}`", text::printable(path)) }
            ),
            Self::GuessedChecksums => {
                "The checksums that differ are those that the game gives when it runs their ticks on guessed \
                 inputs. They were taken too soon: record and compare only those of confirmed ticks."
            }
            Self::LocalPlayerMatters(player) => &format!(
                "The same inputs give another match when the local player is {player}. The match reads \
                 something that depends on whose machine it is on, such as what that player can see."
            ),
            Self::EnvironmentMatters(environment) => &format!(
                "The same inputs give another match {environment}. The match reads {}.",
                match environment {
                    Environment::Language(_) =>
                        "the machine's language, as in parsing a number or sorting text",
                    Environment::TimeZone(_) => "the local time or date",
                    Environment::EmptyFolder =>
                        "the working directory, or a file there that peers may not share",
                    Environment::OneCore => "the number of cores, as in splitting a sum among threads",
                    Environment::Unchanged => "something that its process keeps",
                }
            ),
            Self::Reported { evidence, .. } => &format!(
                "This cause was found when the report was made, with the game at hand. {}",
                text::printable(evidence)
            ),
            Self::StartsDiffer => {
                "The matches differ before the first tick. Everything that a match starts from must be in \
                 its set-up, and the same for every peer."
            }
            Self::RunsDiffer => {
                "Two runs of the same inputs differ, with no rollback in either. The game reads something \
                 besides its inputs, such as a hash map's order, the clock, an unseeded generator or a global."
            }
            Self::OutlivesMatch => {
                "Fresh processes agree, but a second match in one process differs from the first. Something \
                 outlives the match, such as a static or a global: move it into the state."
            }
            Self::DrawingMatters => {
                "A run that is drawn between ticks differs from one that is not. Drawing changes something \
                 that the match reads, such as a shared random generator."
            }
            Self::TimeMatters => {
                "A run that waits a second between two ticks differs from one that does not. The game reads \
                 the clock: count ticks instead."
            }
            Self::LoadIncomplete { reproduced } => &format!(
                "The same inputs give another state with rollbacks than without{}. A load does not restore \
                 everything that a tick changes.",
                if *reproduced { ", and the run with rollbacks gives the recorded checksums" } else { "" }
            ),
            Self::Suspected(suspect) => &format!(
                "{} {}",
                match suspect.kind {
                    SuspectKind::Unregistered =>
                        "Rollbacks change the match, and do not once more of it is saved and loaded.",
                    SuspectKind::QueryOrder =>
                        "Rollbacks change the match, and do not once the entities are sorted before each tick.",
                    SuspectKind::SystemState =>
                        "Rollbacks change the match, and do not once one system sits out the ticks that are undone.",
                    SuspectKind::SystemOrder =>
                        "A replay gives the recorded checksums once two systems run the other way round.",
                    SuspectKind::Untried => "Rollbacks change the match.",
                },
                text::printable(&suspect.finding)
            ),
            Self::ActsOnGuess => {
                "A tick comes out differently when an input is marked as a guess, though the guess is right. \
                 Peers guess on different ticks, so the match must not read that mark."
            }
            Self::PeersReplayed => {
                "The peers ran the same inputs, and no replay of either showed a cause. One of their machines \
                 did something that its trace does not hold."
            }
            Self::ChecksumAlone => {
                "The states agree and the checksums do not. The checksum covers something that the state does \
                 not show, such as padding, an address or what only one machine knows, or it was taken \
                 before the tick was confirmed."
            }
            Self::PlatformMatters => {
                "The two builds play the same inputs differently, and each agrees with itself. Look at what \
                 sets them apart: the maths library, a flag such as -ffast-math, the size of a type, or a \
                 standard library's sort, hash or generator. If they are two versions of the source, give \
                 each its own build id."
            }
            Self::BuildDiffersFromItself(build) => &format!(
                "The builds differ, and so do two runs of {}. The game reads something besides its inputs, \
                 such as a hash map's order, the clock, an unseeded generator or uninitialised memory.",
                build.label()
            ),
            Self::BuildsUntested => {
                "The two builds differ, and one stopped before it was shown to agree with itself."
            }
            Self::SourceChanged => "The game has changed, and plays these inputs differently.",
            Self::SampleChanged(player) => {
                &format!("Sample has changed: player {player}'s recorded presses now give another input.")
            }
            Self::BuildChanged { expected, actual } => &format!(
                "The same inputs give one match in {} and another in {}.",
                build(expected),
                build(actual)
            ),
            Self::CopyDiffers => {
                "The game inside the trace does not give what the trace recorded. That is so for a trace \
                 that was edited by hand, or made by a version of netinput that ran games differently."
            }
            Self::Unexplained => {
                "Every replay agrees with every other, and none with the recording. No build id says that \
                 the game has changed: if it has, give it a new one and --update will accept it. If not, the \
                 recording machine did something that the trace does not hold."
            }
            Self::PeersPart => {
                "The peers ran the same inputs. Finding the cause takes the game, to replay each trace."
            }
            Self::Untested => {
                "The replay does not give what was recorded, and the search for why was cut short."
            }
            Self::SeenOnce => "Two runs in this process differed, and fresh processes did not show it again.",
        };
        f.write_str(sentences)
    }
}

fn later(by: i64) -> String {
    format!("{} {}", counted(by.unsigned_abs(), "tick"), if by > 0 { "later" } else { "earlier" })
}

fn build(id: &str) -> String {
    if id.is_empty() { "the build with no id".into() } else { format!("build {}", text::printable(id)) }
}
