//! Rolling back on every tick, to find state that a load does not restore.

use std::ops::Range;

use netinput_formats::trace::{History, Request, Trace};
use netinput_formats::{Checksum, PlayerSet, Tick, limits};
use netinput_runner::RecentTicks;
use netinput_runner::game::{GameError, GameSource, SaveId};
use netinput_runner::progress::{Progress, Watcher};

use super::experiment_runner::{ExperimentRunner, Measure};
use super::hunt::inputs_alone;
use super::{Check, Hunt, RunKind, SearchError};

/// How far a sync test rolls back unless told otherwise: all of a prediction window of 8.
pub const DEFAULT_DISTANCE: u32 = 7;
/// About how many checksums are asked for between two looks at them.
const BATCH: u64 = 1024;

/// Plays a trace's inputs, and before each tick goes back `distance` ticks and runs them again.
///
/// Every tick that is run again is compared with a run that never rolls back, which also catches a
/// load that loses the same thing each time. The trace's own checksums play no part.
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
    let EveryChecksum(plain) = runner.checksums_of(RunKind::Plain, ticks.end, |_| true)?;
    let Some((round, tick)) = first_failure(runner, &schedule, &plain)? else {
        return Hunt::passed(check, runner, plain.iter().any(|checksum| *checksum != plain[0]));
    };
    let trace = Trace { complete: trace.complete, ..inputs_alone(trace, ticks.end.min(round + 1)) };
    Hunt::failed(
        check,
        ExperimentRunner { trace: &trace, history: &schedule.history(round), ..runner },
        RunKind::Rollbacks,
        tick,
    )
}

/// Round `n` goes back from tick `n`, runs up to it again, and then runs it for the first time.
/// The round after the last tick only runs again.
struct Schedule {
    ticks: Range<Tick>,
    distance: u64,
}

impl Schedule {
    fn again(&self, round: Tick) -> Range<Tick> {
        (round - self.distance).max(self.ticks.start)..round
    }

    /// Whether the next round goes back to one tick later than this one, which must then save it.
    fn moves_on(&self, round: Tick) -> bool {
        round - self.ticks.start >= self.distance
    }

    fn history(&self, last: Tick) -> History {
        let mut history: History = [Request::Save].into_iter().collect();
        for round in Tick::each(self.ticks.start..last + 1) {
            let again = self.again(round);
            if !again.is_empty() {
                history.push(Request::Load((round - again.start) as u32));
            }
            for tick in Tick::each(again.start..self.ticks.end.min(round + 1)) {
                if tick == again.start + 1 && self.moves_on(round) {
                    history.push(Request::Save);
                }
                history.push(Request::Step(PlayerSet::EMPTY));
            }
        }
        history
    }
}

#[derive(Default)]
struct EveryChecksum(Vec<Checksum>);

impl Extend<(Tick, Checksum)> for EveryChecksum {
    fn extend<I: IntoIterator<Item = (Tick, Checksum)>>(&mut self, checksums: I) {
        self.0.extend(checksums.into_iter().map(|(_, checksum)| checksum));
    }
}

/// The first round in which a tick comes out wrong, and that tick.
fn first_failure(
    runner: ExperimentRunner<'_>,
    schedule: &Schedule,
    plain: &[Checksum],
) -> Result<Option<(Tick, Tick)>, SearchError> {
    let Range { start, end } = schedule.ticks;
    let mut playback = runner.start()?;
    let mut recent = RecentTicks::new(playback.running(), SaveId(0), schedule.distance as usize)?;
    let mut checksums = Vec::new();
    let mut rounds = start..start;
    while rounds.end <= end {
        rounds = rounds.end..(end + 1).min(rounds.end + BATCH.div_ceil(schedule.distance));
        runner.watcher.report(Progress::through("rolling back", &schedule.ticks, rounds.start))?;
        for round in Tick::each(rounds.clone()) {
            playback.running().run_again(&recent, |game| match runner.measure {
                Measure::Checksums => game.checksum(&mut checksums),
                Measure::States { .. } => game.state().map(|state| checksums.push(runner.state_hash(&state))),
            })?;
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
            let actual = actual.ok_or_else(|| GameError::Failed("the game gave too few checksums".into()))?;
            if let Some(wrong) = expected.iter().zip(actual).position(|(a, b)| a != b) {
                return Ok(Some((round, again.start + wrong as u64)));
            }
        }
        checksums.clear();
    }
    Ok(None)
}
