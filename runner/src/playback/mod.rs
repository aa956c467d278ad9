//! Running a trace's inputs through a match.

mod by_name;
mod history;
mod resample;
mod sanitize_ahead;

use std::borrow::Borrow;
use std::ops::Range;
use std::sync::Arc;

pub use by_name::InputMap;
use netinput_formats::game::SystemRun;
use netinput_formats::trace::{Checksums, Comparison, InputCursor, Trace, in_ticks};
use netinput_formats::{SlotSet, Tick};
pub use resample::Sampler;
pub use resample::{Resampled, SampleDifference, resample};
pub use sanitize_ahead::SanitizeAhead;

use crate::game::{Game, GameError, SaveId};
use crate::{Match, RecentTicks, TickEvents};

/// Ticks to run between looks at the checksums: whole windows, and a good batch for a process.
const BATCH: u64 = 32 * Checksums::WINDOW;

/// A match that takes its inputs from a trace, held as `&Trace`, `Arc<Trace>` or `Trace`.
pub struct Playback<T = Arc<Trace>> {
    trace: T,
    running: Match,
    feed: Feed,
}

/// Where a playback is in its trace.
struct Feed {
    cursor: InputCursor,
    map: InputMap,
    /// The slots that the trace has an input for.
    slots: SlotSet,
    /// The slots for which the match may not be holding the cursor's input.
    unsure: SlotSet,
    /// Ticks that are known to have no join, leave or command.
    quiet: Range<Tick>,
}

impl Feed {
    fn new(trace: &Trace, running: &Match) -> Self {
        let slots = trace.slots();
        Self {
            cursor: InputCursor::new(&trace.body.inputs, &trace.header.input.defaults()),
            map: InputMap::new(&trace.header.input, &running.interface().input),
            slots,
            unsure: slots,
            quiet: Tick(0)..Tick(0),
        }
    }

    /// Sets the next tick's inputs, but for the `skipped` slots, and finds its events.
    #[inline]
    fn prepare<'t>(
        &mut self,
        trace: &'t Trace,
        running: &mut Match,
        skipped: SlotSet,
    ) -> Result<TickEvents<'t>, GameError> {
        let tick = running.next_tick();
        let due = (self.cursor.seek(&trace.body.inputs, tick) | self.unsure) - skipped;
        self.unsure = skipped;
        for slot in due.iter() {
            running.set_input(slot, self.map.convert(&self.cursor.inputs()[slot]))?;
        }
        Ok(if self.quiet.contains(&tick) { TickEvents::default() } else { self.events(trace, tick) })
    }

    fn events<'t>(&mut self, trace: &'t Trace, tick: Tick) -> TickEvents<'t> {
        let presence = &trace.body.presence;
        let commands = &trace.body.commands;
        let a = quiet_around(presence, tick, |p| p.tick);
        let b = quiet_around(commands, tick, |c| c.tick);
        self.quiet = a.start.max(b.start)..a.end.min(b.end);
        TickEvents {
            presence: in_ticks(presence, &(tick..tick + 1), |change| change.tick),
            commands: in_ticks(commands, &(tick..tick + 1), |command| command.tick),
            ..TickEvents::default()
        }
    }
}

/// The ticks between the last item on or before `tick` and the first one after it.
fn quiet_around<T>(items: &[T], tick: Tick, of: impl Fn(&T) -> Tick) -> Range<Tick> {
    let (before, after) = items.split_at(items.partition_point(|item| of(item) <= tick));
    before.last().map_or(Tick(0), |item| of(item) + 1)..after.first().map_or(Tick(u64::MAX), of)
}

impl<T: Borrow<Trace>> Playback<T> {
    /// Starts a game as the trace's match started.
    pub fn new(mut game: Box<dyn Game>, trace: T) -> Result<Self, GameError> {
        if let Some(declared) = game.declared() {
            declared.expect_ticks(trace.borrow().body.tick_count());
        }
        let running = Match::new(game, &trace.borrow().header)?;
        Ok(Self { feed: Feed::new(trace.borrow(), &running), trace, running })
    }

    /// The trace that is played.
    pub fn trace(&self) -> &Trace {
        self.trace.borrow()
    }

    /// Carries on with an edited trace. States saved before the first edited tick stay good.
    pub fn replace_trace(&mut self, trace: T) {
        let slots = self.feed.slots;
        self.feed = Feed::new(trace.borrow(), &self.running);
        self.feed.slots |= slots;
        self.feed.unsure = self.feed.slots;
        self.trace = trace;
    }

    /// How the trace's input fields meet the game's.
    pub fn input_map(&self) -> &InputMap {
        &self.feed.map
    }

    /// The match, to inspect, checksum or save. Step and load through the playback.
    pub fn running(&mut self) -> &mut Match {
        &mut self.running
    }

    /// Gives the match back, to play on live from here.
    pub fn into_match(self) -> Match {
        self.running
    }

    /// The tick that the next step runs.
    pub fn next_tick(&self) -> Tick {
        self.running.next_tick()
    }

    /// Runs the next tick. Past the trace's end, every slot keeps its last input.
    #[inline]
    pub fn step(&mut self) -> Result<(), GameError> {
        let events = self.feed.prepare(self.trace.borrow(), &mut self.running, SlotSet::EMPTY)?;
        self.running.step(events)
    }

    /// Runs the next tick as [`Match::step_keeping`] does.
    #[inline]
    pub fn step_keeping(&mut self, recent: &mut RecentTicks) -> Result<(), GameError> {
        let events = self.feed.prepare(self.trace.borrow(), &mut self.running, SlotSet::EMPTY)?;
        self.running.step_keeping(events, recent)
    }

    /// Runs the next tick, and tells what each system did.
    pub fn step_by_system(&mut self) -> Result<Vec<SystemRun>, GameError> {
        let events = self.feed.prepare(self.trace.borrow(), &mut self.running, SlotSet::EMPTY)?;
        self.running.step_by_system(events)
    }

    /// Runs every tick before `end`.
    pub fn run_until(&mut self, end: Tick) -> Result<(), GameError> {
        Tick::each(self.next_tick()..end).try_for_each(|_| self.step())
    }

    /// Goes back, or forward, to a state that the match saved.
    #[inline]
    pub fn load(&mut self, id: SaveId) -> Result<(), GameError> {
        self.feed.unsure = self.feed.slots;
        self.running.load(id)
    }

    /// Runs every tick before `end`, adding the checksums of those that are `wanted` to `out`.
    pub fn checksums_until(
        &mut self,
        end: Tick,
        wanted: impl Fn(Tick) -> bool,
        out: &mut Checksums,
    ) -> Result<(), GameError> {
        while self.next_tick() < end {
            for tick in Tick::each(self.next_tick()..end.min(self.next_tick() + BATCH)) {
                self.step()?;
                if wanted(tick) {
                    self.running.request_checksum()?;
                }
            }
            self.running.take_checksums()?.for_each(|(tick, checksum)| out.push(tick, checksum));
        }
        Ok(())
    }

    /// Runs to the trace's last checksum, or to a little past the first that is not reproduced.
    pub fn compare(&mut self) -> Result<Comparison, GameError> {
        let mut all = Comparison::default();
        let end = self.trace().body.checksums.last().map_or(Tick(0), |last| last + 1);
        while self.next_tick() < end && all.first_bad.is_none() {
            let ticks = self.next_tick()..end.min(Tick((self.next_tick().0 / BATCH + 1) * BATCH));
            let recorded = self.trace().body.checksums.slice(&ticks);
            let mut replayed = Checksums::default();
            let ran = self.checksums_until(ticks.end, |tick| recorded.get(tick).is_some(), &mut replayed);
            if ran.is_err() {
                // A game that goes wrong and then stops has gone wrong first.
                replayed.extend(self.running.take_checksums().into_iter().flatten());
            }
            let part = recorded.compare(&replayed);
            if part.first_bad.is_none() {
                ran?;
            }
            all = Comparison {
                agreed: all.agreed + part.agreed,
                last_good: part.last_good.or(all.last_good),
                ..part
            };
        }
        Ok(all)
    }
}
