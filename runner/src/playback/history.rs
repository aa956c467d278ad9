//! Issuing a peer's saves, loads and guesses again.

use std::borrow::Borrow;
use std::ops::ControlFlow;

use netinput_formats::input::Inputs;
use netinput_formats::trace::{Checksums, History, Request, Trace};
use netinput_formats::{Checksum, PlayerSet, Tick, limits};

use super::Playback;
use crate::game::{GameError, SaveId};
use crate::{Match, TickEvents};

impl<T: Borrow<Trace>> Playback<T> {
    /// Issues a history's requests, from where the match is. `stepped` is called after every
    /// step with the tick that ran, so a tick that was rolled back is seen more than once.
    pub fn run_history(
        &mut self,
        history: &History,
        mut stepped: impl FnMut(&mut Match, Tick) -> Result<ControlFlow<()>, GameError>,
    ) -> Result<(), GameError> {
        let Self { trace, running, feed } = self;
        let trace: &Trace = (*trace).borrow();
        let first = running.next_tick();
        let mut saved = vec![None; saves_needed(history, first)];
        let ring = saved.len() as u64;
        let most = limits::scaled(limits::SAVED_INPUT_BYTES);
        let id = |position: Tick| SaveId((position.0 % ring) as u32);
        let mut assumed = Inputs::filled(&trace.header.input.defaults());
        let everyone = trace.players();
        for (position, request) in history.requests(first) {
            match request {
                Request::Assume(player, input) => assumed[player].copy_from_slice(&input),
                Request::Save => {
                    // A save grows as more slots come into use.
                    if ring * running.saved_input_bytes() as u64 > most {
                        return Err(GameError::Failed(format!(
                            "the history keeps {ring} states, whose inputs are over the limit of {} MiB: {}",
                            most >> 20,
                            limits::HOW_TO_RAISE
                        )));
                    }
                    running.save(id(position))?;
                    saved[id(position).index()] = Some(position);
                }
                Request::Load(back) => {
                    let target = position - u64::from(back);
                    if saved[id(target).index()] != Some(target) {
                        let fault = format!(
                            "the history loads the state before tick {target}, which it had not saved"
                        );
                        return Err(GameError::Failed(fault));
                    }
                    running.load(id(target))?;
                    feed.unsure = feed.slots;
                }
                Request::Step(guessed) => {
                    let unknown = if position < trace.body.ticks.end { guessed } else { everyone | guessed };
                    let events = feed.prepare(trace, running, unknown.into())?;
                    feed.slots |= unknown.into();
                    for player in unknown.iter() {
                        running.set_input(player.into(), feed.map.convert(&assumed[player]))?;
                    }
                    // Every peer knows who a match starts with.
                    let unseen = if position == trace.body.ticks.start { PlayerSet::EMPTY } else { guessed };
                    let presence: Vec<_> =
                        events.presence.iter().filter(|p| !unseen.contains(p.player)).copied().collect();
                    let commands: Vec<_> =
                        events.commands.iter().filter(|c| !guessed.contains(c.player)).cloned().collect();
                    running.step(TickEvents { presence: &presence, commands: &commands, guessed })?;
                    if stepped(running, position)?.is_break() {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// The checksums that a history leaves the `wanted` ticks with: each tick's after its last run.
    pub fn history_checksums(
        &mut self,
        history: &History,
        wanted: impl Fn(Tick) -> bool,
    ) -> Result<Checksums, GameError> {
        let ticks = self.trace().ticks();
        let mut last_runs: Vec<(Tick, Checksum)> = Vec::new();
        let mut collect = |running: &mut Match| {
            for (tick, checksum) in running.take_checksums()? {
                // A rollback undoes every later tick, whether or not the history runs it again.
                while last_runs.pop_if(|run| run.0 >= tick).is_some() {}
                last_runs.push((tick, checksum));
            }
            Ok::<(), GameError>(())
        };
        let mut asked = 0_u64;
        self.run_history(history, |running, tick| {
            if ticks.contains(&tick) && wanted(tick) {
                running.request_checksum()?;
                asked += 1;
                if asked.is_multiple_of(super::BATCH) {
                    collect(running)?;
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        collect(&mut self.running)?;
        Ok(last_runs.into_iter().collect())
    }
}

/// How many saved states must be kept for every load to find its own.
fn saves_needed(history: &History, first: Tick) -> usize {
    let mut furthest = first;
    let reach = history.rollbacks(first).map(|(position, back)| {
        furthest = furthest.max(position);
        furthest - (position - u64::from(back))
    });
    reach.max().unwrap_or(0).min(limits::ROLLBACK.into()) as usize + 1
}
