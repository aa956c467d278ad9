//! Playing a trace's inputs over many simulated links, to find one on which a peer desyncs.

use netinput_formats::trace::{Checksums, History, Trace};
use netinput_formats::{PlayerId, PlayerSet, Tick};
use netinput_runner::Match;
use netinput_runner::game::GameSource;
use netinput_runner::progress::{Progress, Watcher};

use super::experiment_runner::{ExperimentRunner, Measure};
use super::inputs_alone::inputs_alone;
use super::sampled_states::SampledStates;
use super::{Check, Hunt, RunKind, SearchError};
use crate::netcode::{Mode, NetcodeError, Outcome, Settings, simulate_watched};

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
    let mut confirmed = inputs_alone(trace, trace.ticks().end);
    let inputs = confirmed.clone();
    let mut plain = PlainRun::of(&inputs, game, watcher)?;
    let hunted = |hunt: Hunt, note: String| {
        let mut verdict = super::Verdict { complete: trace.complete, ..hunt.verdict };
        verdict.notes.push(note);
        Hunt { verdict, ..hunt }
    };
    for seed in 0..seeds {
        let stage = format!("link {} of {seeds}", seed + 1);
        let overall = |_: Progress<'_>| {
            watcher.report(Progress { stage: &stage, done: seed.into(), total: seeds.into() })
        };
        let outcome = histories(&inputs, seed, &overall)?;
        let was = &confirmed.body;
        let now = &outcome.confirmed.body;
        // A link that cuts a player off changes the match itself.
        if (&was.ticks, &was.inputs, &was.presence, &was.commands)
            != (&now.ticks, &now.inputs, &now.presence, &now.commands)
        {
            confirmed = inputs_alone(&outcome.confirmed, now.ticks.end);
            plain = PlainRun::of(&confirmed, game, watcher)?;
        }
        for peer in outcome.peers.iter().filter(|peer| peer.disconnected.is_none()) {
            let Some(history) = &peer.history else { continue };
            let runner =
                ExperimentRunner { history, ..ExperimentRunner::for_hunt(&confirmed, game, &overall) };
            if let Some((tick, measure)) =
                plain.parts_from(runner, RunKind::Rollbacks, confirmed.ticks().end)?
            {
                let hunt = Hunt::failed(
                    Check::Sweep { links: seed + 1 },
                    ExperimentRunner { watcher, measure, ..runner },
                    RunKind::Rollbacks,
                    tick,
                )?;
                return Ok(hunted(
                    hunt,
                    format!(
                        "player {}'s machine met it on the link of seed {seed}.",
                        confirmed.header.player_ids.show(peer.player)
                    ),
                ));
            }
        }
    }
    let check = Check::Sweep { links: seeds };
    let first = confirmed.ticks().start;
    let runner = ExperimentRunner {
        history: &History::default(),
        ..ExperimentRunner::for_hunt(&confirmed, game, watcher)
    };
    let drawn = RunKind::Drawn { from: first };
    if !runner.is_sandboxed()
        && let Some((tick, measure)) =
            plain.parts_from(runner, drawn, confirmed.ticks().end.min(first + DRAWN))?
    {
        return Ok(hunted(
            Hunt::failed(check, runner.measuring(measure), drawn, tick)?,
            "no link showed it; drawing the match did.".into(),
        ));
    }
    Hunt::passed(check, ExperimentRunner::for_hunt(trace, game, watcher), false, &plain.sampled)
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
