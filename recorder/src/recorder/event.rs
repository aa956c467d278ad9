//! The game's calls, in the raw form that its thread hands to the writer's.

use netinput_formats::input::Word;
use netinput_formats::trace::Marker;
use netinput_formats::{Checksum, PlayerId, PlayerSet, Tick, Value};

use crate::bridge::Snapshot;
use crate::probes::Notes;

/// One of the players' words, counted across all players, with its new value.
pub(super) type Change = (u32, Word);

/// Some calls, in order.
#[derive(Default)]
pub(super) struct Calls {
    pub events: Vec<Event>,
    /// The changes of every step, and then room for more.
    changes: Vec<Change>,
    /// How many of them are real.
    pub changed: usize,
}

impl Calls {
    #[inline]
    pub fn push(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Room for this many more changes. Add those that are kept to `changed`.
    #[inline]
    pub fn room(&mut self, changes: usize) -> &mut [Change] {
        let end = self.changed + changes;
        if self.changes.len() < end {
            self.changes.resize(end, Change::default());
        }
        &mut self.changes[self.changed..end]
    }

    /// Moves all of `later` to the end of these.
    pub fn append(&mut self, later: &mut Self) {
        self.events.append(&mut later.events);
        self.changes.truncate(self.changed);
        self.changes.extend_from_slice(&later.changes[..std::mem::take(&mut later.changed)]);
        self.changed = self.changes.len();
    }

    /// Takes each event, with the changes that belong to it.
    pub fn drain(&mut self) -> impl Iterator<Item = (Event, &[Change])> {
        let mut rest = &self.changes[..std::mem::take(&mut self.changed)];
        self.events.drain(..).map(move |event| {
            let count = if let Event::Step { changes, .. } = event { changes as usize } else { 0 };
            (event, rest.split_off(..count).unwrap_or_default())
        })
    }
}

/// Twenty-four bytes each. What is rare is boxed.
pub(super) enum Event {
    /// A command for the next step.
    Command(Box<(PlayerId, Value)>),
    /// A tick ran, with inputs for the first `seats` players. This many of their words changed.
    Step {
        changes: u32,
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
    /// Probes to write, unless their tick is run again.
    Probes(Box<(Tick, Notes)>),
    Marker(Box<Marker>),
}
