//! Which states a seeker keeps, within its budget.

use std::collections::VecDeque;

use netinput_formats::Tick;
use netinput_formats::input::Word;

use crate::Match;
use crate::game::{GameError, SaveId};

/// Closer than this, a saved state costs more to make than it spares.
const MIN_SPACING: u64 = 16;
/// With this many, a seek is thousands of times faster than a replay, and more would go unnoticed.
const MOST_SAVES: u64 = 4096;
/// Places that were left a moment ago, so that playing and building can take turns.
const RECENT: usize = 4;
/// What a leaf of the state is taken to cost, for a game that does not say what it keeps.
const LEAF_BYTES: usize = 32;

#[derive(Clone, Copy)]
struct Saved {
    position: Tick,
    id: SaveId,
    bytes: usize,
}

pub(super) struct Saves {
    first: Tick,
    spacing: u64,
    /// A state at `first` and at each `spacing` after it. Empty if the game cannot save.
    even: Vec<Saved>,
    recent: VecDeque<Saved>,
    free: Vec<SaveId>,
    bytes: usize,
    budget: usize,
}

impl Saves {
    /// Saves the start of a match that will have this many ticks.
    pub fn new(running: &mut Match, ticks: u64, budget: usize) -> Result<Self, GameError> {
        let spacing = ticks.div_ceil(MOST_SAVES).max(MIN_SPACING).next_power_of_two();
        let (even, recent, free) = Default::default();
        let mut saves = Self { first: running.next_tick(), spacing, even, recent, free, bytes: 0, budget };
        match saves.save(running) {
            Ok(start) => saves.even.push(start),
            Err(GameError::Unsupported(_)) => {}
            Err(failure) => return Err(failure),
        }
        Ok(saves)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn spacing(&self) -> u64 {
        self.spacing
    }

    /// The last of the evenly spaced positions that is saved.
    pub fn reach(&self) -> Tick {
        self.even.last().map_or(self.first, |saved| saved.position)
    }

    /// The next position to save.
    pub fn next_due(&self) -> Tick {
        self.even.last().map_or(Tick(u64::MAX), |saved| saved.position + self.spacing)
    }

    /// The last position to save that is not after `end`.
    pub fn last_due_by(&self, end: Tick) -> Tick {
        self.first + if self.even.is_empty() { 0 } else { (end - self.first) / self.spacing * self.spacing }
    }

    /// The last saved state that is not after a position.
    pub fn nearest(&self, position: Tick) -> Option<(Tick, SaveId)> {
        let even = self.even[..self.even.partition_point(|saved| saved.position <= position)].last();
        let before = self.recent.iter().filter(|saved| saved.position <= position).chain(even);
        before.max_by_key(|saved| saved.position).map(|saved| (saved.position, saved.id))
    }

    pub fn keep_if_due(&mut self, running: &mut Match) -> Result<(), GameError> {
        if running.next_tick() == self.next_due() {
            let saved = self.save(running)?;
            self.even.push(saved);
            self.thin(running);
        }
        Ok(())
    }

    /// Keeps the state that the match is about to leave, for a while.
    pub fn keep_recent(&mut self, running: &mut Match) -> Result<(), GameError> {
        let here = running.next_tick();
        if self.nearest(here).is_some_and(|(position, _)| position < here) {
            if self.recent.len() == RECENT {
                self.recent.pop_front().into_iter().for_each(|oldest| self.forget(running, oldest));
            }
            let saved = self.save(running)?;
            self.recent.push_back(saved);
            self.thin(running);
        }
        Ok(())
    }

    pub fn forget_after(&mut self, running: &mut Match, position: Tick) {
        let mut void = self.even.split_off(self.even.partition_point(|saved| saved.position <= position));
        void.extend(self.recent.iter().filter(|saved| saved.position > position));
        self.recent.retain(|saved| saved.position <= position);
        void.into_iter().for_each(|saved| self.forget(running, saved));
    }

    /// Drops states until they fit the budget, or only the start is left.
    fn thin(&mut self, running: &mut Match) {
        while self.bytes > self.budget && self.even.len() > 1 {
            self.spacing *= 2;
            let odd = |saved: &mut Saved| !(saved.position - self.first).is_multiple_of(self.spacing);
            let dropped: Vec<Saved> = self.even.extract_if(.., odd).collect();
            dropped.into_iter().for_each(|saved| self.forget(running, saved));
        }
        while let Some(oldest) = self.recent.pop_front_if(|_| self.bytes > self.budget) {
            self.forget(running, oldest);
        }
    }

    fn save(&mut self, running: &mut Match) -> Result<Saved, GameError> {
        let id = self.free.pop().unwrap_or(SaveId((self.even.len() + self.recent.len()) as u32));
        running.save(id)?;
        // The match keeps three stages of each slot's input beside the game's state.
        let inputs =
            3 * running.sent().stored().len() * size_of::<Word>() * running.interface().input.fields().len();
        let bytes = match (running.game().saved_bytes(id), self.even.last()) {
            (Some(bytes), _) => inputs + bytes,
            (None, Some(last)) if !self.even.len().is_power_of_two() => last.bytes,
            (None, _) => {
                let mut leaves = 0;
                running.game().state().unwrap_or_default().for_each_leaf(&mut |_, _| leaves += 1);
                inputs + leaves * LEAF_BYTES
            }
        };
        self.bytes += bytes;
        Ok(Saved { position: running.next_tick(), id, bytes })
    }

    fn forget(&mut self, running: &mut Match, saved: Saved) {
        running.forget(saved.id);
        self.free.push(saved.id);
        self.bytes -= saved.bytes;
    }
}
