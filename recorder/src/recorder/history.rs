//! A game's saves, loads and steps, as the requests that a replay issues again.

use std::collections::BTreeSet;
use std::sync::Arc;

use netinput_formats::input::{Command, Word};
use netinput_formats::trace::{History, Request};
use netinput_formats::{PlayerId, PlayerSet, Tick, limits};

/// What one run of a tick was given.
#[derive(Clone, PartialEq)]
pub(super) struct Given {
    /// The inputs of the first few players, one after another.
    pub words: Arc<[Word]>,
    pub present: PlayerSet,
    /// Who joined or left.
    pub moved: PlayerSet,
    pub commands: Vec<Command>,
}

impl Given {
    fn input(&self, player: PlayerId, width: usize) -> Option<&[Word]> {
        self.words.get(player.index() * width..)?.get(..width)
    }

    fn has_events(&self, player: PlayerId) -> bool {
        self.moved.contains(player) || self.commands.iter().any(|command| command.player == player)
    }

    /// The players whose part of this run a replay cannot take from the trace, which holds `kept`.
    ///
    /// A guess hides its player's joins, leaves and commands, so one that was right and came with
    /// any of those is not counted.
    fn guesses(&self, declared: PlayerSet, kept: &Self, width: usize) -> PlayerSet {
        let guessed = |&player: &PlayerId| match self.has_events(player) {
            _ if self.input(player, width) != kept.input(player, width) => true,
            true => false,
            false => declared.contains(player) || kept.has_events(player),
        };
        let seated = PlayerSet::first(self.words.len().max(kept.words.len()) / width.max(1));
        let senders = kept.commands.iter().map(|command| command.player).collect();
        (seated | declared | kept.moved | senders).iter().filter(guessed).collect()
    }
}

enum Call {
    Save,
    Load(u32),
    Step(Tick, Given, PlayerSet),
}

/// The calls that are not written yet. A step waits until it is known what its tick was given in the end.
pub(super) struct HistoryLog {
    calls: Vec<Call>,
    /// The positions that a load can go back to.
    saved: BTreeSet<Tick>,
    deepest: u32,
    /// Steps before the first save or guess, which are written only if there ever is one.
    plain_steps: Option<u64>,
    assumed: Vec<Box<[Word]>>,
}

impl HistoryLog {
    pub fn new(defaults: &[Word]) -> Self {
        let assumed = vec![defaults.into(); PlayerId::COUNT];
        Self { calls: Vec::new(), saved: BTreeSet::new(), deepest: 0, plain_steps: Some(0), assumed }
    }

    /// The most ticks that a load has gone back, if the match saves at all.
    pub fn reach(&self) -> Option<u64> {
        (!self.saved.is_empty()).then_some(self.deepest.into())
    }

    pub fn save(&mut self, position: Tick) {
        self.calls.push(Call::Save);
        self.saved.insert(position);
        while self.saved.first().is_some_and(|&first| position - first > limits::ROLLBACK.into()) {
            self.saved.pop_first();
        }
    }

    /// Adds a load, if there is a save for it.
    pub fn load(&mut self, position: Tick, back: u32) -> bool {
        let saved = self.saved.contains(&position);
        if saved {
            self.calls.push(Call::Load(back));
            self.deepest = self.deepest.max(back);
        }
        saved
    }

    pub fn step(&mut self, tick: Tick, given: Given, guessed: PlayerSet) {
        match &mut self.plain_steps {
            Some(steps) if self.calls.is_empty() && guessed.is_empty() => *steps += 1,
            _ => self.calls.push(Call::Step(tick, given, guessed)),
        }
    }

    /// The requests up to the last run of the ticks before `end`, or `all` of them.
    pub fn settle<'a>(
        &mut self,
        end: Tick,
        all: bool,
        latest: impl Fn(Tick) -> Option<&'a Given>,
    ) -> History {
        let last =
            self.calls.iter().rposition(|call| all || matches!(call, Call::Step(tick, ..) if *tick < end));
        let Some(last) = last else { return History::default() };
        let plain = 0..self.plain_steps.take().unwrap_or(0);
        let mut history: History = plain.map(|_| Request::Step(PlayerSet::EMPTY)).collect();
        let width = self.assumed[0].len();
        for call in self.calls.drain(..=last) {
            let request = match call {
                Call::Save => Request::Save,
                Call::Load(back) => Request::Load(back),
                Call::Step(tick, given, declared) => {
                    let guessed = latest(tick).map_or(declared, |kept| given.guesses(declared, kept, width));
                    // If the file ends here, a replay has nobody's input for a later tick.
                    let unknown =
                        if tick < end { guessed } else { PlayerSet::first(given.words.len() / width.max(1)) };
                    for player in unknown.iter() {
                        let assumed = &mut self.assumed[player.index()];
                        if let Some(input) = given.input(player, width).filter(|input| **input != **assumed) {
                            assumed.copy_from_slice(input);
                            history.push(Request::Assume(player, input.into()));
                        }
                    }
                    Request::Step(guessed)
                }
            };
            history.push(request);
        }
        history
    }
}
