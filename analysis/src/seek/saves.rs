//! Which states a seeker keeps, within its budget.

use std::collections::VecDeque;

use netinput_formats::log::state_checksum;
use netinput_formats::{Checksum, Tick};
use netinput_runner::Match;
use netinput_runner::game::{GameError, SaveId, if_supported};

/// States that are saved closer together than this cost more time than they spare.
const MIN_SPACING: u64 = 16;
/// With this many saved states a seek is thousands of times faster than a replay, which is enough.
const MOST_SAVES: u64 = 4096;
/// Places that were left a moment ago, so that playing and building can take turns.
const RECENT: usize = 4;
/// What a leaf of the state is taken to cost, for a game that does not say what it keeps.
const LEAF_BYTES: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Saved {
    pub position: Tick,
    pub id: SaveId,
    bytes: usize,
    /// What a load must bring back. None for a game whose loads need no check.
    fingerprint: Option<Fingerprint>,
}

/// A match's checksum and a hash of its state, as far as the game gives them. Either can miss a field.
type Fingerprint = [Option<Checksum>; 2];

fn fingerprint(running: &mut Match) -> Result<Fingerprint, GameError> {
    let checksum = if_supported(running.checksum())?;
    let state = if_supported(running.game().state())?;
    Ok([checksum, state.as_ref().map(state_checksum)])
}

impl Saved {
    /// Whether a match that has just loaded it is as it was when it was saved.
    pub fn is_restored_in(&self, running: &mut Match) -> Result<bool, GameError> {
        self.fingerprint.map_or(Ok(true), |saved| Ok(saved == fingerprint(running)?))
    }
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
    checks_loads: bool,
}

impl Saves {
    /// Saves the start of a match that will have this many ticks.
    pub fn new(
        running: &mut Match,
        ticks: u64,
        budget: usize,
        checks_loads: bool,
    ) -> Result<Self, GameError> {
        let spacing = ticks.div_ceil(MOST_SAVES).max(MIN_SPACING).next_power_of_two();
        let mut saves = Self {
            first: running.next_tick(),
            spacing,
            even: Vec::new(),
            recent: VecDeque::new(),
            free: Vec::new(),
            bytes: 0,
            budget,
            checks_loads,
        };
        let start = if_supported(saves.save(running))?;
        saves.even.extend(start);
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
    pub fn nearest(&self, position: Tick) -> Option<Saved> {
        let even = self.even[..self.even.partition_point(|saved| saved.position <= position)].last();
        let before = self.recent.iter().filter(|saved| saved.position <= position).chain(even);
        before.max_by_key(|saved| saved.position).copied()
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
        if self.nearest(here).is_some_and(|saved| saved.position < here) {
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

    /// Keeps no state from now on, as for a game that cannot save. The match is about to be dropped.
    pub fn give_up(&mut self) {
        self.even.clear();
        self.recent.clear();
        self.bytes = 0;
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
        let fingerprint = self.checks_loads.then(|| fingerprint(running)).transpose()?;
        let inputs = running.saved_input_bytes();
        let bytes = match (running.game().saved_bytes(id), self.even.last()) {
            (Some(bytes), _) => inputs + bytes,
            (None, Some(last)) if !self.even.len().is_power_of_two() => last.bytes,
            (None, _) => inputs + running.game().state().unwrap_or_default().leaf_count() * LEAF_BYTES,
        };
        self.bytes += bytes;
        Ok(Saved { position: running.next_tick(), id, bytes, fingerprint })
    }

    fn forget(&mut self, running: &mut Match, saved: Saved) {
        running.forget(saved.id);
        self.free.push(saved.id);
        self.bytes -= saved.bytes;
    }
}
