//! The saves, loads and guesses that a peer really made.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::series::{Packed, Series};
use crate::input::Word;
use crate::{PlayerId, PlayerSet, Tick};

/// One thing that a rollback library asked of its game.
///
/// A history starts before the trace's first tick, and its position is the next tick to run.
/// A tick's recorded checksum is the one after the last step that ran it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    /// Saves the state under the position.
    Save,
    /// Moves the position back this many ticks, and loads the state saved under it.
    Load(u32),
    /// Runs one tick, guessing for these players: they use their assumed input, and their joins,
    /// leaves and commands are not seen. The others use the trace's. Past the trace's end,
    /// everyone uses their assumed input.
    Step(PlayerSet),
    /// Sets a player's assumed input, as sent. It starts as the defaults.
    Assume(PlayerId, Arc<[Word]>),
}

/// A list of requests. It is empty where a match never saved or guessed.
#[derive(Clone, Debug, Default)]
pub struct History {
    pub(super) entries: Series<Entry>,
}

/// A request, or the commonest run of them, as memory and the file both keep it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Entry {
    Save,
    Load(u32),
    Step(PlayerSet),
    Assume(PlayerId, Arc<[Word]>),
    /// `Save` and `Step`, this many times.
    Play(u16, PlayerSet),
}

impl Entry {
    /// The position after it.
    pub fn moved(&self, position: Tick) -> Tick {
        match *self {
            Self::Load(back) => position - u64::from(back),
            _ => position + self.steps(),
        }
    }

    pub fn steps(&self) -> u64 {
        match *self {
            Self::Step(_) => 1,
            Self::Play(times, _) => times.into(),
            _ => 0,
        }
    }

    /// About how many numbers it holds.
    pub fn numbers(&self) -> usize {
        match self {
            Self::Save | Self::Load(_) => 1,
            Self::Step(guessed) | Self::Play(_, guessed) => 1 + guessed.len() / 4,
            Self::Assume(_, input) => 1 + input.len(),
        }
    }
}

impl Packed for Entry {
    fn pack(items: &[Self], numbers: &mut Vec<u64>) {
        for entry in items {
            numbers.extend(match *entry {
                Self::Save => [0, 0, 0],
                Self::Load(back) => [1, back.into(), 0],
                Self::Step(guessed) => [2, 0, guessed.0],
                Self::Play(times, guessed) => [3, times.into(), guessed.0],
                Self::Assume(player, ref input) => [4, input.len() as u64, PlayerSet::from_iter([player]).0],
            });
            if let Self::Assume(_, input) = entry {
                numbers.extend(input.iter().map(|word| word.0));
            }
        }
    }

    fn unpack(mut numbers: &[u64]) -> Vec<Self> {
        let mut entries = Vec::new();
        while let Some(&[kind, count, players]) = numbers.split_off(..3) {
            let players = PlayerSet(players);
            entries.push(match kind {
                0 => Self::Save,
                1 => Self::Load(count as u32),
                2 => Self::Step(players),
                3 => Self::Play(count as u16, players),
                _ => {
                    let input = numbers.split_off(..count as usize).unwrap_or_default();
                    Self::Assume(
                        players.iter().next().unwrap_or_default(),
                        input.iter().copied().map(Word).collect(),
                    )
                }
            });
        }
        entries
    }
}

impl History {
    /// Whether it has no requests.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds a request.
    #[inline]
    pub fn push(&mut self, request: Request) {
        let entries = self.entries.recent_mut();
        let entry = match (request, &mut entries[..]) {
            (Request::Step(guessed), [.., Entry::Play(times, same), Entry::Save])
                if *same == guessed && *times < u16::MAX =>
            {
                *times += 1;
                entries.pop();
                return;
            }
            (Request::Step(guessed), [.., last @ Entry::Save]) => return *last = Entry::Play(1, guessed),
            (Request::Step(guessed), _) => Entry::Step(guessed),
            (Request::Save, _) => Entry::Save,
            (Request::Load(back), _) => Entry::Load(back),
            (Request::Assume(player, input), _) => Entry::Assume(player, input),
        };
        entries.push(entry);
    }

    /// The requests in order, each with the position before it.
    pub fn requests(&self, first_tick: Tick) -> impl Iterator<Item = (Tick, Request)> {
        self.positioned(first_tick).flat_map(|(position, mut entry)| {
            let count = if let Entry::Play(times, _) = entry { 2 * u64::from(times) } else { 1 };
            (0..count).map(move |index| {
                let request = match &mut entry {
                    Entry::Save => Request::Save,
                    Entry::Play(..) if index % 2 == 0 => Request::Save,
                    Entry::Step(guessed) | Entry::Play(_, guessed) => Request::Step(*guessed),
                    Entry::Load(back) => Request::Load(*back),
                    Entry::Assume(player, input) => Request::Assume(*player, std::mem::take(input)),
                };
                (position + index / 2, request)
            })
        })
    }

    /// Each rollback: the position that it left, and how many ticks it went back.
    pub fn rollbacks(&self, first_tick: Tick) -> impl Iterator<Item = (Tick, u32)> {
        self.positioned(first_tick).filter_map(|(position, entry)| match entry {
            Entry::Load(back) => Some((position, back)),
            _ => None,
        })
    }

    /// The most ticks that any load went back.
    pub fn deepest(&self) -> u32 {
        self.rollbacks(Tick(0)).map(|(_, back)| back).max().unwrap_or(0)
    }

    /// The entries in order, each with the position before it.
    pub(super) fn positioned(&self, first_tick: Tick) -> impl Iterator<Item = (Tick, Entry)> {
        self.entries.stream().scan(first_tick, |position, entry| {
            Some((std::mem::replace(position, entry.moved(*position)), entry))
        })
    }
}

impl PartialEq for History {
    fn eq(&self, other: &Self) -> bool {
        self.requests(Tick(0)).eq(other.requests(Tick(0)))
    }
}

impl FromIterator<Request> for History {
    fn from_iter<I: IntoIterator<Item = Request>>(requests: I) -> Self {
        let mut history = Self::default();
        requests.into_iter().for_each(|request| history.push(request));
        history
    }
}
