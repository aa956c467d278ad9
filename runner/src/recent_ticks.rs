//! Running a match's latest ticks again, as a sync test does before every tick.

use std::collections::VecDeque;

use netinput_formats::input::{Command, Frame, Inputs, Presence};
use netinput_formats::{PlayerSet, SlotSet, Tick};

use crate::game::{Game, GameError, SaveId};
use crate::{Match, TickEvents};

/// The last few ticks of a [`Match`], and the game's state before them.
///
/// Call [`Match::run_again`] and [`Match::step_keeping`] in turn. That is quicker than loading and
/// stepping, because each tick's inputs go through the pipeline only once.
pub struct RecentTicks {
    frames: VecDeque<KeptFrame>,
    /// How many ticks are kept.
    distance: usize,
    saved: SaveId,
}

impl RecentTicks {
    /// Starts to keep `distance` ticks from where a match is. The id `saved` must have no other use.
    pub fn new(running: &mut Match, saved: SaveId, distance: usize) -> Result<Self, GameError> {
        running.game().save(saved)?;
        Ok(Self { frames: VecDeque::new(), distance, saved })
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.frames.len() == self.distance
    }
}

impl Match {
    /// Goes back to before the recent ticks and runs them again, letting `inspect` read the game after each.
    #[inline]
    pub fn run_again(
        &mut self,
        recent: &RecentTicks,
        mut inspect: impl FnMut(&mut dyn Game) -> Result<(), GameError>,
    ) -> Result<(), GameError> {
        let game = self.game();
        for (index, kept) in recent.frames.iter().enumerate() {
            let mut frame = kept.frame();
            if index == 0 {
                game.load(recent.saved)?;
                frame.stale = recent.frames.iter().fold(SlotSet::EMPTY, |stale, kept| stale | kept.stale);
            }
            game.step(&frame)?;
            inspect(game)?;
            // The next step drops this tick, so the next run starts after it.
            if index == 0 && recent.is_full() {
                game.save(recent.saved)?;
            }
        }
        Ok(())
    }

    /// Runs the next tick, and keeps it as the latest of the recent ones.
    #[inline]
    pub fn step_keeping(
        &mut self,
        events: TickEvents<'_>,
        recent: &mut RecentTicks,
    ) -> Result<(), GameError> {
        self.run(events, |game, frame| {
            let is_full = recent.is_full();
            let mut kept = recent.frames.pop_front_if(|_| is_full).unwrap_or_default();
            kept.copy(frame);
            recent.frames.push_back(kept);
            game.step(frame)
        })
    }
}

/// A tick as the game was given it, so that running it again need not read and mend its inputs again.
#[derive(Default)]
struct KeptFrame {
    tick: Tick,
    inputs: Inputs,
    previous: Inputs,
    stale: SlotSet,
    players: PlayerSet,
    presence: Vec<Presence>,
    commands: Vec<Command>,
}

impl KeptFrame {
    #[inline]
    fn copy(&mut self, frame: &Frame<'_>) {
        self.tick = frame.tick;
        self.stale = frame.stale;
        self.players = frame.players;
        self.inputs.clone_from(frame.inputs);
        self.previous.clone_from(frame.previous);
        frame.presence.clone_into(&mut self.presence);
        frame.commands.clone_into(&mut self.commands);
    }

    #[inline]
    fn frame(&self) -> Frame<'_> {
        let Self { tick, ref inputs, ref previous, stale, players, ref presence, ref commands } = *self;
        Frame { tick, inputs, previous, stale, players, guessed: PlayerSet::EMPTY, presence, commands }
    }
}
