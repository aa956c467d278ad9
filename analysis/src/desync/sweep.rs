//! Playing a trace's inputs over many simulated links, to find one on which a peer desyncs.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use netinput_formats::trace::{Checksums, History, Trace};
use netinput_formats::{PlayerId, PlayerSet, Tick};
use netinput_runner::Match;
use netinput_runner::game::GameSource;
use netinput_runner::progress::{Cancelled, Progress, Watcher};

use super::experiment_runner::{ExperimentRunner, Measure};
use super::inputs_alone::inputs_alone;
use super::sampled_states::SampledStates;
use super::{Check, Hunt, RunKind, SearchError};
use crate::netcode::{Mode, NetcodeError, Outcome, Settings, simulate_watched, simulations_at_once};
use crate::parallel::in_parallel;

/// How many links a sweep tries unless told otherwise.
pub const DEFAULT_SEEDS: u32 = 20;
/// A process is asked for each picture, so only this many ticks are drawn.
const DRAWN: u64 = 3600;

/// Plays a trace's inputs in `rollback` over the random links of the seeds from 0 to `seeds - 1`,
/// and stops at the first peer whose confirmed states are not those of a run with no lag.
///
/// Real peers also draw, so one run is drawn. The trace's own checksums play no part.
pub fn sweep(
    trace: &Trace,
    game: &dyn GameSource,
    seeds: u32,
    watcher: Watcher<'_>,
) -> Result<Hunt, SearchError> {
    if trace.ticks().is_empty() || seeds == 0 {
        return Err(SearchError::NoTicks);
    }
    let inputs = inputs_alone(trace, trace.ticks().end);
    let plain = PlainRun::of(&inputs, game, watcher)?;
    let hunted = |hunt: Hunt, note: String| {
        let mut verdict = super::Verdict { complete: trace.complete, ..hunt.verdict };
        verdict.notes.push(note);
        Hunt { verdict, ..hunt }
    };
    let links = Links { inputs: &inputs, plain: &plain, game };
    if let Some(Parting { seed, player, confirmed, history, tick, measure }) =
        links.first_parting(seeds, watcher)?
    {
        let runner = ExperimentRunner::for_hunt(&confirmed, game, watcher);
        let runner = ExperimentRunner { history: &history, measure, ..runner };
        let player = confirmed.header.player_ids.show(player);
        return Ok(hunted(
            Hunt::failed(Check::Sweep { links: seed + 1 }, runner, RunKind::Rollbacks, tick)?,
            format!("player {player}'s machine met it on the link of seed {seed}."),
        ));
    }
    let check = Check::Sweep { links: seeds };
    let first = inputs.ticks().start;
    let runner = ExperimentRunner::for_hunt(&inputs, game, watcher);
    let drawn = RunKind::Drawn { from: first };
    if !runner.is_sandboxed()
        && let Some((tick, measure)) =
            plain.parts_from(runner, drawn, inputs.ticks().end.min(first + DRAWN))?
    {
        return Ok(hunted(
            Hunt::failed(check, runner.measuring(measure), drawn, tick)?,
            "no link showed it; drawing the match did.".into(),
        ));
    }
    Hunt::passed(check, ExperimentRunner::for_hunt(trace, game, watcher), false, &plain.sampled)
}

/// A match's inputs, to be played over link after link.
struct Links<'a> {
    inputs: &'a Trace,
    plain: &'a PlainRun,
    game: &'a dyn GameSource,
}

/// A peer whose run on some link was not the plain run.
struct Parting {
    seed: u32,
    player: PlayerId,
    confirmed: Trace,
    history: History,
    tick: Tick,
    measure: Measure,
}

/// How far another thread has taken a link.
enum Tried {
    Simulated(u32, Box<Outcome>),
    Replayed(Option<Box<Parting>>),
}

impl Links<'_> {
    /// The parting on the lowest seed that has one. Several links are simulated at once. They are also
    /// replayed at once only where copies of the game share nothing: no globals, files or limit on memory.
    fn first_parting(&self, seeds: u32, watcher: Watcher<'_>) -> Result<Option<Parting>, SearchError> {
        let shares_nothing = self.game.sandbox().is_some_and(|sandbox| sandbox.memory_limit.is_none());
        let passed = AtomicU32::new(0);
        let is_over = AtomicBool::new(false);
        let overall = |_: Progress<'_>| {
            let passed = passed.load(Ordering::Relaxed);
            let stage = format!("link {} of {seeds}", passed + 1);
            match is_over.load(Ordering::Relaxed) {
                true => Err(Cancelled),
                false => watcher.report(Progress { stage: &stage, done: passed.into(), total: seeds.into() }),
            }
        };
        let begin = |seed| {
            let outcome = histories(self.inputs, seed, &overall)?;
            Ok(match shares_nothing {
                true => Tried::Replayed(self.replay(seed, outcome, &overall)?),
                false => Tried::Simulated(seed, outcome.into()),
            })
        };
        let finish = |tried: Result<Tried, SearchError>| {
            let parting = tried.and_then(|tried| match tried {
                Tried::Simulated(seed, outcome) => self.replay(seed, *outcome, &overall),
                Tried::Replayed(parting) => Ok(parting),
            });
            let ending = parting.transpose();
            is_over.store(ending.is_some(), Ordering::Relaxed);
            passed.fetch_add(1, Ordering::Relaxed);
            ending.map_or(Ok(()), Err)
        };
        let ending = in_parallel(0..seeds, simulations_at_once(), begin, finish).err();
        Ok(ending.transpose()?.map(|parting| *parting))
    }

    /// Replays each history that was kept on a seed's links.
    fn replay(
        &self,
        seed: u32,
        outcome: Outcome,
        watcher: Watcher<'_>,
    ) -> Result<Option<Box<Parting>>, SearchError> {
        let was = &self.inputs.body;
        let now = &outcome.confirmed.body;
        // A link that cuts a player off changes the match itself.
        let is_changed = (&was.ticks, &was.inputs, &was.presence, &was.commands)
            != (&now.ticks, &now.inputs, &now.presence, &now.commands);
        let changed = is_changed.then(|| inputs_alone(&outcome.confirmed, now.ticks.end));
        let its_plain = changed.as_ref().map(|it| PlainRun::of(it, self.game, watcher)).transpose()?;
        let confirmed = changed.as_ref().unwrap_or(self.inputs);
        let plain = its_plain.as_ref().unwrap_or(self.plain);
        for peer in outcome.peers.into_iter().filter(|peer| peer.disconnected.is_none()) {
            let Some(history) = peer.history else { continue };
            let runner = ExperimentRunner::for_hunt(confirmed, self.game, watcher);
            let runner = ExperimentRunner { history: &history, ..runner };
            if let Some((tick, measure)) =
                plain.parts_from(runner, RunKind::Rollbacks, confirmed.ticks().end)?
            {
                let confirmed = confirmed.clone();
                return Ok(Some(
                    Parting { seed, player: peer.player, confirmed, history, tick, measure }.into(),
                ));
            }
        }
        Ok(None)
    }
}

/// A run with no lag, which every peer's is compared with.
struct PlainRun {
    checksums: Checksums,
    sampled: SampledStates,
}

impl PlainRun {
    fn of(trace: &Trace, game: &dyn GameSource, watcher: Watcher<'_>) -> Result<Self, SearchError> {
        let runner = ExperimentRunner::for_hunt(trace, game, watcher).isolated();
        let mut sampled = SampledStates::new(runner);
        let take = |running: &mut Match, tick| sampled.take(runner, running, tick);
        let checksums = runner.checksums_visiting(RunKind::Plain, trace.ticks().end, take)?;
        Ok(Self { checksums, sampled })
    }

    /// Where another run's checksums first differ, or else its states, and which of them it was.
    fn parts_from(
        &self,
        runner: ExperimentRunner<'_>,
        run: RunKind,
        end: Tick,
    ) -> Result<Option<(Tick, Measure)>, SearchError> {
        let mut wrong_state = None;
        let compare =
            |running: &mut Match, tick| self.sampled.compare(runner, running, tick, &mut wrong_state);
        let wrong_checksum = self.checksums.compare(&runner.checksums_visiting(run, end, compare)?).first_bad;
        let by_states = Measure::States { from: runner.trace.ticks().start };
        Ok(wrong_checksum.map(|tick| (tick, runner.measure)).or(wrong_state.map(|tick| (tick, by_states))))
    }
}

/// What two of the peers save, load and guess on a seed's links. That depends on the inputs alone,
/// so no game runs here. Every player is guessed by one of any two, and each seed takes the next two.
fn histories(inputs: &Trace, seed: u32, watcher: Watcher<'_>) -> Result<Outcome, SearchError> {
    let settings = Settings::random(Mode::Rollback, seed.into());
    let peers: Vec<PlayerId> = settings.peers(inputs.players()).iter().collect();
    let keep: PlayerSet =
        peers.iter().cycle().skip(2 * seed as usize % peers.len().max(1)).take(2).copied().collect();
    match simulate_watched(inputs, None, &Settings { keep, ..settings }, watcher) {
        Err(NetcodeError::Cancelled(cancelled)) => Err(cancelled.into()),
        outcome => Ok(outcome?),
    }
}
