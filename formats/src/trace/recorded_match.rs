//! A whole trace.

use super::body::Body;
use super::header::Header;
use crate::input::Word;
use crate::{PlayerSet, Slot, SlotSet, Tick};

/// A recording of one match, as one machine saw it.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// What was known before the first tick.
    pub header: Header,
    /// What happened.
    pub body: Body,
    /// False if the recording was cut short. What it does hold is sound.
    pub complete: bool,
}

impl Trace {
    /// A trace of no ticks.
    pub fn new(header: Header) -> Self {
        Self { body: Body::starting_at(header.start.first_tick), header, complete: true }
    }

    /// The ticks that it covers.
    pub fn ticks(&self) -> std::ops::Range<Tick> {
        self.body.ticks.clone()
    }

    /// Everyone who is in the match at some time.
    pub fn players(&self) -> PlayerSet {
        let joins = self.body.presence.iter().filter(|change| change.joined).map(|change| change.player);
        self.header.start.players().iter().chain(joins).collect()
    }

    /// The slots in use: those of [`Trace::players`], and any other that is given an input.
    pub fn slots(&self) -> SlotSet {
        SlotSet::from(self.players()) | self.body.inputs.columns().map(|(slot, ..)| slot).collect()
    }

    /// Who is in the match on a tick, its own joins and leaves counted.
    pub fn players_at(&self, tick: Tick) -> PlayerSet {
        let mut players = self.header.start.players();
        for change in self.body.presence.iter().take_while(|change| change.tick <= tick) {
            players.set(change.player, change.joined);
        }
        players
    }

    /// A slot's input on a tick, as it was sent.
    pub fn sent(&self, slot: Slot, tick: Tick) -> Vec<Word> {
        let mut input = self.header.input.defaults();
        self.body.inputs.read(slot, tick, &mut input);
        input
    }
}
