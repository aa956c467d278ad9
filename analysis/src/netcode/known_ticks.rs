//! What one machine knows of the ticks that it may still have to run.

use std::collections::VecDeque;

use netinput_formats::input::Word;
use netinput_formats::wire::Envelope;
use netinput_formats::{PlayerSet, Slot, Tick};

/// One slot's input on each tick that is known.
#[derive(Clone)]
pub(super) struct KnownInputs {
    width: usize,
    /// The input before `first`, then one for each tick from `first` to `end`.
    words: Vec<Word>,
    first: Tick,
    end: Tick,
}

impl KnownInputs {
    /// The first tick that is not known.
    #[inline]
    pub fn end(&self) -> Tick {
        self.end
    }

    /// A tick's input. Past the end it is the last one, which is how a late input is guessed.
    #[inline]
    pub fn at(&self, tick: Tick) -> &[Word] {
        let row = ((tick + 1).min(self.end) - self.first) as usize;
        &self.words[row * self.width..][..self.width]
    }

    /// Whether a known tick's input is not that of the tick before.
    #[inline]
    pub fn changes_at(&self, tick: Tick) -> bool {
        self.words[(tick - self.first) as usize * self.width..][..self.width] != *self.at(tick)
    }

    #[inline]
    pub fn last(&self) -> &[Word] {
        &self.words[self.words.len() - self.width..]
    }

    #[inline]
    pub fn push(&mut self, input: &[Word]) {
        self.words.extend_from_slice(input);
        self.end += 1;
    }

    /// Has the last input stand for one more tick.
    pub fn repeat(&mut self) {
        self.words.extend_from_within(self.words.len() - self.width..);
        self.end += 1;
    }

    fn forget_before(&mut self, tick: Tick) {
        let rows = tick.min(self.end) - self.first;
        // Draining moves the rows that stay, so it waits until at least as many can go.
        if rows >= self.end - tick {
            self.words.drain(..rows as usize * self.width);
            self.first += rows;
        }
    }
}

/// Inputs by slot, and joins, leaves and commands in the order that the match handles them.
pub(super) struct KnownTicks {
    /// The server's track, then each player's up to the highest in the match.
    tracks: Vec<KnownInputs>,
    messages: VecDeque<(Tick, Envelope)>,
}

#[inline]
fn place_of(slot: Slot) -> usize {
    slot.player().map_or(0, |player| 1 + player.index())
}

impl KnownTicks {
    pub fn new(defaults: &[Word], first: Tick, players: PlayerSet) -> Self {
        let track = KnownInputs { width: defaults.len(), words: defaults.to_vec(), first, end: first };
        Self { tracks: vec![track; 1 + players.extent()], messages: VecDeque::new() }
    }

    #[inline]
    pub fn track(&self, slot: impl Into<Slot>) -> &KnownInputs {
        &self.tracks[place_of(slot.into())]
    }

    #[inline]
    pub fn track_mut(&mut self, slot: impl Into<Slot>) -> &mut KnownInputs {
        &mut self.tracks[place_of(slot.into())]
    }

    pub fn add(&mut self, tick: Tick, envelope: Envelope) {
        let place = self.messages.partition_point(|(at, other)| (*at, other.order) <= (tick, envelope.order));
        self.messages.insert(place, (tick, envelope));
    }

    #[inline]
    pub fn messages(&self, tick: Tick) -> impl Iterator<Item = &Envelope> {
        let first = self.messages.partition_point(|message| message.0 < tick);
        self.messages.range(first..).take_while(move |message| message.0 == tick).map(|message| &message.1)
    }

    pub fn forget_before(&mut self, tick: Tick) {
        self.tracks.iter_mut().for_each(|track| track.forget_before(tick));
        while self.messages.pop_front_if(|message| message.0 < tick).is_some() {}
    }
}
