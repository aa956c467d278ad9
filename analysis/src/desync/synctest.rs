//! Rolling back on every tick, to find state that a load does not restore.

use std::ops::Range;

use netinput_formats::trace::Trace;
use netinput_formats::{Checksum, Tick, limits};
use netinput_runner::RecentTicks;
use netinput_runner::game::{GameError, GameSource, SaveId};
use netinput_runner::progress::{Progress, Watcher};

use super::experiment_runner::{ExperimentRunner, Measure};
use super::inputs_alone::inputs_alone;
use super::sampled_states::SampledStates;
use super::schedule::Schedule;
use super::{Check, Hunt, RunKind, SearchError};

/// About how many checksums are asked for between two looks at them.
const BATCH: u64 = 1024;

/// Plays a trace's inputs, and before each tick goes back `distance` ticks and runs them again.
///
/// Every tick that is run again is compared with a run that never rolls back, which also catches a
/// load that loses the same thing each time. A few states are compared too, for what the checksum
/// leaves out. The trace's own checksums play no part.
pub fn synctest(
    trace: &Trace,
    game: &dyn GameSource,
    distance: u32,
    watcher: Watcher<'_>,
) -> Result<Hunt, SearchError> {
    if !(1..=limits::ROLLBACK).contains(&distance) {
        return Err(SearchError::Distance(distance));
    }
    let runner = ExperimentRunner::for_hunt(trace, game, watcher);
    let check = Check::Synctest { distance };
    let ticks = trace.ticks();
    if ticks.is_empty() {
        return Err(SearchError::NoTicks);
    }
    let schedule = Schedule { ticks: ticks.clone(), distance: distance.into() };
    // One run after the other, since a game that keeps its state in globals has room for only one.
    let mut sampled = SampledStates::new(runner);
    let EveryChecksum(plain) = runner
        .checksums_visiting(RunKind::Plain, ticks.end, |running, tick| sampled.take(runner, running, tick))?;
    let mut test =
        SyncTest { runner, schedule: &schedule, plain: &plain, sampled: &sampled, checked: ticks.start };
    let failure = match test.first_failure(ticks.end + 1) {
        // A game that stops gives none of the checksums that it owes, and one of them may have differed.
        Err(SearchError::Game(stopped)) if !runner.is_sandboxed() => {
            test.runner = runner.isolated();
            Some(test.first_failure(test.checked).ok().flatten().ok_or(stopped)?)
        }
        failure => failure?,
    };
    let Some(Failure { round, tick, measure }) = failure else {
        return Hunt::passed(check, runner, plain.iter().any(|checksum| *checksum != plain[0]), &sampled);
    };
    let trace = Trace { complete: trace.complete, ..inputs_alone(trace, ticks.end.min(round + 1)) };
    Hunt::failed(
        check,
        ExperimentRunner { trace: &trace, history: &schedule.history(round), measure, ..runner },
        RunKind::Rollbacks,
        tick,
    )
}

#[derive(Default)]
struct EveryChecksum(Vec<Checksum>);

impl Extend<(Tick, Checksum)> for EveryChecksum {
    fn extend<I: IntoIterator<Item = (Tick, Checksum)>>(&mut self, checksums: I) {
        self.0.extend(checksums.into_iter().map(|(_, checksum)| checksum));
    }
}

/// A tick that came out wrong, the round in which it did, and what showed it.
struct Failure {
    round: Tick,
    tick: Tick,
    measure: Measure,
}

/// A run that rolls back, and the plain run that it is compared with.
struct SyncTest<'a> {
    runner: ExperimentRunner<'a>,
    schedule: &'a Schedule,
    plain: &'a [Checksum],
    sampled: &'a SampledStates,
    /// The first round whose checksums have not been compared.
    checked: Tick,
}

impl SyncTest<'_> {
    /// The first wrong checksum, or else the first wrong state. From the round `singly_from` on, each
    /// round's checksums are waited for.
    fn first_failure(&mut self, singly_from: Tick) -> Result<Option<Failure>, SearchError> {
        let Self { runner, schedule, plain, sampled, .. } = *self;
        let Range { start, end } = schedule.ticks;
        let mut playback = runner.start()?;
        let mut recent = RecentTicks::new(playback.running(), SaveId(0), schedule.distance as usize)?;
        let mut checksums = Vec::new();
        let mut wrong_state = None;
        let mut rounds = start..start;
        while rounds.end <= end {
            let count = if rounds.end < singly_from { BATCH.div_ceil(schedule.distance) } else { 1 };
            rounds = rounds.end..(end + 1).min(rounds.end + count);
            runner.watcher.report(Progress::through("rolling back", &schedule.ticks, rounds.start))?;
            for round in Tick::each(rounds.clone()) {
                playback.running().run_again(&recent, |game| match runner.measure {
                    Measure::Checksums => game.checksum(&mut checksums),
                    Measure::States { .. } => {
                        game.state().map(|state| checksums.push(runner.state_hash(&state)))
                    }
                })?;
                if round > start {
                    sampled.compare(runner, playback.running(), round - 1, &mut wrong_state)?;
                }
                if round < end {
                    playback.step_keeping(&mut recent)?;
                }
            }
            playback.running().game().flush(&mut checksums)?;
            let mut given = checksums.as_slice();
            for round in Tick::each(rounds.clone()) {
                let again = schedule.again(round);
                let expected = &plain[(again.start - start) as usize..(again.end - start) as usize];
                let actual = given.split_off(..expected.len());
                let actual =
                    actual.ok_or_else(|| GameError::Failed("the game gave too few checksums".into()))?;
                if let Some(wrong) = expected.iter().zip(actual).position(|(a, b)| a != b) {
                    return Ok(Some(Failure {
                        round,
                        tick: again.start + wrong as u64,
                        measure: runner.measure,
                    }));
                }
            }
            checksums.clear();
            self.checked = rounds.end;
        }
        Ok(wrong_state.map(|tick| Failure {
            round: tick + 1,
            tick,
            measure: Measure::States { from: start },
        }))
    }
}
