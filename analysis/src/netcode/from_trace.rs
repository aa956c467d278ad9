//! Simulating a trace.

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::ops::Range;

use netinput_formats::trace::{Arrival, InputCursor, Span, Trace, Trouble, in_ticks};
use netinput_formats::{PlayerSet, Slot, Tick};
use netinput_runner::TickEvents;
use netinput_runner::game::{GameError, GameSource};
use netinput_runner::progress::{Progress, UNWATCHED, Watcher};

use super::{NetcodeError, Outcome, Settings, Simulation};
use crate::edit::{EditError, InputsFrom, overlap, rerecord};

/// How many simulations one command runs at once. Each has the whole limit on a simulation's memory.
pub(crate) fn simulations_at_once() -> NonZeroUsize {
    const MOST: NonZeroUsize = NonZeroUsize::new(4).unwrap();
    crate::parallel::cores().min(MOST)
}

/// Plays a trace's inputs over simulated links. With no game, only the inputs are simulated.
pub fn simulate(
    trace: &Trace,
    game: Option<&dyn GameSource>,
    settings: &Settings,
) -> Result<Outcome, NetcodeError> {
    simulate_watched(trace, game, settings, UNWATCHED)
}

/// [`simulate`], telling how far it has come.
pub fn simulate_watched(
    trace: &Trace,
    game: Option<&dyn GameSource>,
    settings: &Settings,
    watcher: Watcher<'_>,
) -> Result<Outcome, NetcodeError> {
    let mut feeder = Feeder::new(trace, game, settings.clone())?;
    let ticks = trace.ticks();
    for tick in Tick::each(ticks.clone()).step_by(256) {
        watcher.report(Progress::through("Simulating", &ticks, tick))?;
        feeder.run_until(tick)?;
    }
    feeder.finish()
}

/// Everyone who ever joins a trace's match or sends anything in it.
pub(super) fn senders(trace: &Trace) -> PlayerSet {
    let with_commands = trace.body.commands.iter().map(|command| command.player);
    let with_presence = trace.body.presence.iter().map(|change| change.player);
    trace.slots().players | with_commands.chain(with_presence).collect()
}

/// A simulation that takes its ticks from a trace.
struct Feeder<'a> {
    trace: Cow<'a, Trace>,
    cursor: InputCursor,
    simulation: Simulation,
}

impl<'a> Feeder<'a> {
    /// Starts at the trace's first tick. If the game has changed, inputs are matched by name.
    fn new(
        trace: &'a Trace,
        game: Option<&dyn GameSource>,
        settings: Settings,
    ) -> Result<Self, NetcodeError> {
        if trace.players().is_empty() {
            return Err(NetcodeError::NoPlayers);
        }
        settings.check(trace.players(), &trace.header.player_ids, &trace.ticks())?;
        let mut trace = Cow::Borrowed(trace);
        if let Some(game) = game
            && (*game.identity() != trace.header.game || game.open()?.interface().input != trace.header.input)
        {
            trace = match rerecord(&trace, game, InputsFrom::Stored, UNWATCHED) {
                Ok(today) => Cow::Owned(today),
                Err(EditError::Game(fault)) => return Err(fault.into()),
                Err(other) => return Err(GameError::Failed(other.to_string()).into()),
            };
        }

        // A sandbox has nothing that a load could miss, so one peer's copy stands for every other's.
        let is_sandboxed = game.is_some_and(|game| game.sandbox().is_some());
        let kept = settings.keep;
        let witness = settings.witness(trace.players());
        let has_copy =
            |player| !is_sandboxed || kept.contains(player) || kept.is_empty() && player == witness;
        Ok(Self {
            simulation: Simulation::with_copies(game, &trace.header, senders(&trace), settings, has_copy)?,
            cursor: InputCursor::new(&trace.body.inputs, &trace.header.input.defaults()),
            trace,
        })
    }

    /// Gives the simulation every tick before `end`.
    fn run_until(&mut self, end: Tick) -> Result<(), NetcodeError> {
        let body = &self.trace.body;
        for tick in Tick::each(self.simulation.next_tick()..end.min(body.ticks.end)) {
            self.cursor.seek(&body.inputs, tick);
            let presence = in_ticks(&body.presence, &(tick..tick + 1), |change| change.tick);
            let commands = in_ticks(&body.commands, &(tick..tick + 1), |command| command.tick);
            self.simulation
                .feed(self.cursor.inputs(), TickEvents { presence, commands, ..TickEvents::default() })?;
        }
        Ok(())
    }

    /// Runs to the end. The confirmed match keeps the trace's device events and markers.
    fn finish(mut self) -> Result<Outcome, NetcodeError> {
        self.run_until(self.trace.body.ticks.end)?;
        let settings = self.simulation.settings.clone();
        let mut outcome = self.simulation.finish()?;
        let from = &self.trace.body;
        let to = &mut outcome.confirmed.body;
        to.markers.clone_from(&from.markers);
        to.events.clone_from(&from.events);
        to.focus.clone_from(&from.focus);
        to.settings.clone_from(&from.settings);
        // With input delay, no tick's input is what `Sample` made of that tick's events.
        if settings.input_delay == 0 && !from.sampled.is_empty() {
            to.sampled.clone_from(&from.sampled);
            to.edited.clone_from(&from.edited);
            let mut excuse = |player, ticks: Range<Tick>| {
                let Range { start: first, end } = overlap(&ticks, &from.ticks);
                if first < end {
                    Span { slot: Slot::Player(player), first, end }.add_to(&mut to.edited);
                }
            };
            settings.away.iter().for_each(|away| excuse(away.player, away.first..away.last + 1));
            for incident in &to.incidents {
                let tick = incident.tick;
                match incident.trouble {
                    Trouble::Unused { ticks, .. } => excuse(incident.player, tick..tick + ticks),
                    Trouble::LateCommand { by } => excuse(incident.player, tick - by..tick + 1),
                    // A command that was on its way is lost too, and it was sent before the silence ended.
                    Trouble::Disconnect => {
                        let unheard = |it: &&Arrival| it.player == incident.player && it.late_by.is_none();
                        let first = to.arrivals.iter().find(unheard).map_or(tick, |it| it.tick.min(tick));
                        excuse(incident.player, first..from.ticks.end);
                    }
                    Trouble::Stall { .. } | Trouble::WaitedFor { .. } => {}
                }
            }
        }
        Ok(outcome)
    }
}
