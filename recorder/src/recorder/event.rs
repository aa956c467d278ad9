//! The game's calls, in the raw form that its thread hands to the writer's.

use netinput_formats::input::{Command, Word};
use netinput_formats::trace::Marker;
use netinput_formats::{Checksum, PlayerSet, Tick};

use crate::bridge::Snapshot;

/// Sixteen bytes each. What is rare is boxed.
pub(super) enum Event {
    /// One of the players' words, counted across all players, changed for the next step.
    Word(u32, Word),
    /// A command for the next step.
    Command(Box<Command>),
    /// A tick ran, with inputs for the first `seats` players.
    Step {
        seats: u8,
        present: PlayerSet,
        guessed: PlayerSet,
    },
    /// The checksum that was worked out from the state after the last step.
    Checksum(Checksum),
    /// The game's own.
    OwnChecksum(Checksum),
    Save,
    /// This tick runs next.
    Load(Tick),
    /// The inputs of every tick before this one are final.
    Confirm(Tick),
    /// A state to write, unless its tick is run again.
    State(Box<(Tick, Snapshot)>),
    Marker(Box<Marker>),
    /// The last event. `complete` is false after a panic or a fault.
    End {
        complete: bool,
    },
}
