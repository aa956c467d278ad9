//! What an experiment showed, and the cause that follows from it.

use std::fmt;

use netinput_formats::{PlayerName, Tick, text};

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
    /// The states agree and the checksums do not.
    Checksum,
    /// The game is not the one that was recorded.
    GameChanged,
    /// No experiment showed a cause.
    Unknown,
}

impl Cause {
    /// Its name in JSON and in text.
    pub fn name(self) -> &'static str {
        match self {
            Self::Inputs => "inputs",
            Self::Start => "start",
            Self::Unrepeatable => "unrepeatable",
            Self::Rollback => "rollback",
            Self::Checksum => "checksum",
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
    /// The set-ups or the states differ before the first tick.
    StartsDiffer,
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
    /// A run whose right guesses are marked as guesses differs from one whose are not.
    ActsOnGuess,
    /// Equal states have different checksums.
    ChecksumAlone,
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
}

impl Explanation {
    /// The cause that it shows.
    pub fn cause(&self) -> Cause {
        match self {
            Self::InputsDiffer | Self::GuessKept { .. } => Cause::Inputs,
            Self::StartsDiffer => Cause::Start,
            Self::RunsDiffer | Self::OutlivesMatch | Self::DrawingMatters | Self::TimeMatters => {
                Cause::Unrepeatable
            }
            Self::LoadIncomplete { .. } | Self::ActsOnGuess => Cause::Rollback,
            Self::ChecksumAlone => Cause::Checksum,
            Self::SourceChanged | Self::SampleChanged(_) | Self::BuildChanged { .. } => Cause::GameChanged,
            Self::CopyDiffers
            | Self::Unexplained
            | Self::PeersPart
            | Self::PeersReplayed
            | Self::Untested
            | Self::SeenOnce => Cause::Unknown,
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
                 not show, such as padding, an address or what only one machine knows."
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

fn build(id: &str) -> String {
    if id.is_empty() { "the build with no id".into() } else { format!("build {}", text::printable(id)) }
}
