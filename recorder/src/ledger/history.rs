//! A game's saves, loads and steps, as the requests that a replay issues again.

use std::collections::{BTreeSet, VecDeque};

use netinput_formats::input::{Inputs, Word};
use netinput_formats::trace::{History, Request};
use netinput_formats::{PlayerSet, Tick, limits};

use super::given::Given;

enum Call {
    Save,
    Load(u32),
    /// A run of a tick, and the players whose input the game said was a guess.
    Step(Tick, Given, PlayerSet),
}

/// Which calls to write, when the trace has been written up to some tick.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    /// Those up to the last run of a written tick, so that a file which ends here can be replayed.
    WrittenTicks,
    /// Those before the first run of a tick that is not written, whose last run is not known yet.
    Certain,
    All,
}

/// The calls that are not written yet. A step waits until it is known what its tick was given in the end.
pub(super) struct HistoryLog {
    calls: VecDeque<Call>,
    /// The positions that a load can go back to.
    saved: BTreeSet<Tick>,
    deepest: u32,
    /// Steps before the first save or guess, which are written only if there ever is one.
    plain_steps: Option<u64>,
    assumed: Inputs,
    width: usize,
}

impl HistoryLog {
    pub fn new(defaults: &[Word]) -> Self {
        Self {
            calls: VecDeque::new(),
            saved: BTreeSet::new(),
            deepest: 0,
            plain_steps: Some(0),
            assumed: Inputs::filled(defaults),
            width: defaults.len(),
        }
    }

    /// The most ticks that a load has gone back, if the match saves at all.
    pub fn reach(&self) -> Option<u64> {
        (!self.saved.is_empty()).then_some(self.deepest.into())
    }

    /// How many calls are waiting to be written.
    pub fn waiting(&self) -> usize {
        self.calls.len()
    }

    pub fn save(&mut self, position: Tick) {
        self.calls.push_back(Call::Save);
        self.saved.insert(position);
        while self.saved.first().is_some_and(|&first| position - first > limits::ROLLBACK.into()) {
            self.saved.pop_first();
        }
    }

    /// Adds a load, if there is a save for it.
    pub fn load(&mut self, position: Tick, back: u32) -> bool {
        let saved = self.saved.contains(&position);
        if saved {
            self.calls.push_back(Call::Load(back));
            self.deepest = self.deepest.max(back);
        }
        saved
    }

    pub fn step(&mut self, tick: Tick, given: &Given, guessed: PlayerSet) {
        match &mut self.plain_steps {
            Some(steps) if self.calls.is_empty() && guessed.is_empty() => *steps += 1,
            _ => self.calls.push_back(Call::Step(tick, given.clone(), guessed)),
        }
    }

    /// Adds calls to the history of a trace that is written up to `end`. `latest` gives a tick's last run.
    pub fn settle<'a>(
        &mut self,
        end: Tick,
        extent: Extent,
        latest: impl Fn(Tick) -> Option<&'a Given>,
        history: &mut History,
    ) {
        let runs =
            |call: &Call, written: bool| matches!(call, Call::Step(tick, ..) if (*tick < end) == written);
        let count = match extent {
            Extent::WrittenTicks => {
                self.calls.iter().rposition(|call| runs(call, true)).map_or(0, |last| last + 1)
            }
            Extent::Certain => self.calls.iter().take_while(|call| !runs(call, false)).count(),
            Extent::All => self.calls.len(),
        };
        if count > 0 {
            (0..self.plain_steps.take().unwrap_or(0))
                .for_each(|_| history.push(Request::Step(PlayerSet::EMPTY)));
        }
        let width = self.width;
        for call in self.calls.drain(..count) {
            let request = match call {
                Call::Save => Request::Save,
                Call::Load(back) => Request::Load(back),
                Call::Step(tick, given, declared) => {
                    let guessed = latest(tick).map_or(declared, |kept| given.guesses(declared, kept, width));
                    // If the file ends here, a replay has nobody's input for a later tick.
                    let unknown = if tick < end { guessed } else { given.seated(width) };
                    for player in unknown.iter() {
                        if let Some(input) =
                            given.input(player, width).filter(|input| **input != self.assumed[player])
                        {
                            self.assumed[player].copy_from_slice(input);
                            history.push(Request::Assume(player, input.into()));
                        }
                    }
                    Request::Step(guessed)
                }
            };
            history.push(request);
        }
    }
}
