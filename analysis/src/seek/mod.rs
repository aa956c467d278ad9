//! Getting to any tick of a trace at once, from states saved along the way.

mod moment;
mod reference_run;
mod saves;

use std::sync::Arc;

pub use moment::{Moment, Recorded};
use netinput_formats::trace::Trace;
use netinput_formats::{Tick, Value};
use netinput_runner::Playback;
use netinput_runner::game::{GameError, SharedGame, if_supported};
use reference_run::{Agreement, ReferenceRun};
use saves::Saves;

/// The bytes of saved states that the window allows itself.
pub const DEFAULT_BUDGET: usize = 384 << 20;

/// A playback that can go to any tick, forward or back.
///
/// It saves states at even spaces as it first passes them. When they outgrow the budget, every
/// other one is dropped. A game that cannot save is run again from its start, and so is one whose
/// load is found to give another match than that would, or is refused, as by a game that only goes back.
///
/// A *position* is the next tick to run, so the state after tick `n` is at position `n + 1`.
pub struct Seeker {
    source: SharedGame,
    trace: Arc<Trace>,
    playback: Playback,
    saves: Saves,
    /// Whether the match is in the state that the trace gives its position.
    sound: bool,
    /// Whether the match has loaded a state since it started.
    loaded: bool,
    /// None where loads need no check: a declared game's are exact, and a faulty game's are not used.
    reference_run: Option<ReferenceRun>,
    /// The tick on which the game stops, and why.
    failure: Option<(Tick, GameError)>,
}

impl Seeker {
    /// Starts the trace's match. Saved states will take about `budget` bytes at most.
    pub fn new(source: SharedGame, trace: Arc<Trace>, budget: usize) -> Result<Self, GameError> {
        let mut playback = Playback::new(source.open()?, trace.clone())?;
        // The window has several matches of one game open, and they share its limit.
        let sandbox = source.sandbox();
        let budget = sandbox
            .and_then(|sandbox| sandbox.memory_limit)
            .map_or(budget, |limit| budget.min((limit / 4) as usize));
        let saves = Saves::new(playback.running(), trace.body.tick_count(), budget, sandbox.is_none())?;
        let reference_run = sandbox.is_none().then(|| ReferenceRun::new(source.clone(), trace.clone()));
        Ok(Self { source, trace, playback, saves, sound: true, loaded: false, reference_run, failure: None })
    }

    /// The trace.
    pub fn trace(&self) -> &Arc<Trace> {
        &self.trace
    }

    /// The game.
    pub fn source(&self) -> &SharedGame {
        &self.source
    }

    /// Carries on with a trace that has the same header, and the same inputs before the tick `from`.
    pub fn replace_trace(&mut self, trace: Arc<Trace>, from: Tick) {
        self.saves.forget_after(self.playback.running(), from.max(trace.body.ticks.start));
        self.sound &= self.playback.next_tick() <= from;
        self.failure.take_if(|(tick, _)| *tick >= from);
        self.reference_run.iter_mut().for_each(|reference_run| reference_run.end_at(from));
        self.playback.replace_trace(trace.clone());
        self.trace = trace;
    }

    /// Saves states for at most `ticks` more of the trace. Returns whether there are no more to save.
    /// Call it between other work, for as long as instant seeking is wanted.
    pub fn build(&mut self, ticks: u64) -> Result<bool, GameError> {
        let last = self.last_to_save();
        if self.saves.reach() < last {
            self.run_towards(last, ticks)?;
        }
        Ok(self.saves.reach() >= self.last_to_save())
    }

    /// How much of the trace can be reached at once, from 0 to 1.
    pub fn built(&self) -> f32 {
        let first = self.trace.body.ticks.start;
        match self.last_to_save() - first {
            0 => 1.0,
            all => ((self.saves.reach() - first) as f32 / all as f32).min(1.0),
        }
    }

    /// About how many bytes the saved states take.
    pub fn saved_bytes(&self) -> usize {
        self.saves.bytes()
    }

    /// The ticks between saved states, which is the most that a seek runs once they are built.
    pub fn spacing(&self) -> u64 {
        self.saves.spacing()
    }

    /// Runs at most `ticks` on the way to a position. Returns whether it is there.
    pub fn approach(&mut self, position: Tick, ticks: u64) -> Result<bool, GameError> {
        let position = position.max(self.trace.body.ticks.start);
        if !self.run_towards(position, ticks)? {
            return Ok(false);
        }
        // Each seek counts as a replay, so that hours of looking do not use up a game's limit.
        if let Some(declared) = self.playback.running().game().declared() {
            declared.expect_ticks(self.trace.body.tick_count());
        }
        let agreement = self.agreement(ticks)?;
        if agreement == Agreement::Differs {
            self.stop_loading()?;
        }
        Ok(agreement == Agreement::Agrees)
    }

    fn run_towards(&mut self, position: Tick, ticks: u64) -> Result<bool, GameError> {
        if let Some((_, failure)) = self.failure.as_ref().filter(|(tick, _)| *tick < position) {
            return Err(failure.clone());
        }
        self.jump_towards(position)?;
        let end = position.min(self.playback.next_tick() + ticks);
        while self.playback.next_tick() < end {
            let stop = end.min(self.saves.next_due());
            self.running(|playback| playback.run_until(stop))?;
            self.saves.keep_if_due(self.playback.running())?;
        }
        Ok(end == position)
    }

    /// Goes to a position, however long that takes. Draw or read the match there; do not step it.
    pub fn seek(&mut self, position: Tick) -> Result<&mut netinput_runner::Match, GameError> {
        while !self.approach(position, u64::MAX)? {}
        Ok(self.playback.running())
    }

    /// The state after a tick.
    pub fn state(&mut self, tick: Tick) -> Result<Value, GameError> {
        self.seek(tick + 1)?.game().state()
    }

    /// The state after `tick`, had the inputs from the tick `from` on been those of another trace.
    pub(crate) fn state_if(&mut self, other: Arc<Trace>, from: Tick, tick: Tick) -> Result<Value, GameError> {
        self.branch(from)?.replace_trace(other);
        let ran = self.playback.run_until(tick + 1);
        self.playback.replace_trace(self.trace.clone());
        ran.and_then(|()| self.playback.running().game().state())
    }

    /// Goes to a position, and lends the playback to run in a way that the trace does not.
    pub(crate) fn branch(&mut self, from: Tick) -> Result<&mut Playback, GameError> {
        self.seek(from)?;
        self.saves.keep_recent(self.playback.running())?;
        self.sound = false;
        Ok(&mut self.playback)
    }

    fn last_to_save(&self) -> Tick {
        let end = self.failure.as_ref().map_or(self.trace.body.ticks.end, |(tick, _)| *tick);
        self.saves.last_due_by(end)
    }

    /// Gets as near to a position as it can without running a tick, and never past it.
    fn jump_towards(&mut self, position: Tick) -> Result<(), GameError> {
        let here = Some(self.playback.next_tick()).filter(|&here| self.sound && here <= position);
        let saved = self.saves.nearest(position);
        if here.is_some_and(|here| saved.is_none_or(|saved| saved.position <= here)) {
            return Ok(());
        }
        if std::mem::take(&mut self.sound) {
            self.saves.keep_recent(self.playback.running())?;
        }
        // Keeping the current state may have evicted the nearest saved one.
        let Some(saved) = self.saves.nearest(position) else { return self.restart() };
        match self.playback.load(saved.id).and_then(|()| saved.is_restored_in(self.playback.running())) {
            Ok(true) => {}
            Err(error) if self.source.sandbox().is_some() => return Err(error),
            Ok(false) | Err(_) => return self.stop_loading(),
        }
        self.loaded = true;
        self.sound = true;
        Ok(())
    }

    /// Checks a match that has loaded. A load can lose what neither the state nor the checksum shows,
    /// and that only comes to light in later ticks.
    fn agreement(&mut self, ticks: u64) -> Result<Agreement, GameError> {
        let position = self.playback.next_tick();
        let in_doubt = self.loaded && position > self.trace.body.ticks.start;
        let Some(reference_run) = self.reference_run.as_mut().filter(|_| in_doubt) else {
            return Ok(Agreement::Agrees);
        };
        let checksum = if_supported(self.playback.running().checksum())?;
        Ok(checksum.map_or(Agreement::Agrees, |checksum| reference_run.judge(position - 1, checksum, ticks)))
    }

    /// Drops all that came of loads, which have proved faulty, and goes back to the start.
    fn stop_loading(&mut self) -> Result<(), GameError> {
        self.saves.give_up();
        self.reference_run = None;
        self.failure = None;
        self.sound = false;
        self.restart()
    }

    fn restart(&mut self) -> Result<(), GameError> {
        self.playback = Playback::new(self.source.open()?, self.trace.clone())?;
        self.loaded = false;
        self.sound = true;
        Ok(())
    }

    /// Runs ticks, and remembers where the game stopped if it does.
    fn running<T>(
        &mut self,
        run: impl FnOnce(&mut Playback) -> Result<T, GameError>,
    ) -> Result<T, GameError> {
        run(&mut self.playback).inspect_err(|failure| {
            if let GameError::Failed(_) = failure {
                self.sound = false;
                self.failure = Some((self.playback.next_tick(), failure.clone()));
            }
        })
    }
}
