//! Rolling back on every tick, to find state that a load does not restore.

use std::ops::Range;

use netinput_formats::trace::{History, Request, Trace};
use netinput_formats::{Checksum, PlayerSet, Tick, limits};

use super::hunt::inputs_alone;
use super::lab::Lab;
use super::{Check, Hunt, Run, SearchError, Watcher};
use crate::game::{GameSource, SaveId};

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
    let (lab, check, ticks) = (Lab::new(trace, game, watcher), Check::Synctest { distance }, trace.ticks());
    if ticks.is_empty() {
        return Err(SearchError::NoTicks);
    }
    let schedule = Schedule { ticks: ticks.clone(), distance: distance.into() };
    let Some((round, tick)) = first_failure(lab, &schedule)? else { return Ok(Hunt::passed(check, trace)) };
    let trace = Trace { complete: trace.complete, ..inputs_alone(trace, ticks.end.min(round + 1)) };
    Hunt::failed(check, Lab { trace: &trace, history: &schedule.history(round), ..lab }, Run::Rollbacks, tick)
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
fn first_failure(lab: Lab<'_>, schedule: &Schedule) -> Result<Option<(Tick, Tick)>, SearchError> {
    const SAVED: SaveId = SaveId(0);
    let Range { start, end } = schedule.ticks;
    let EveryChecksum(plain) = lab.checksums_of(Run::Plain, end, |_| true)?;
    let mut playback = lab.start()?;
    playback.running().save(SAVED)?;
    let mut rounds = start..start;
    while rounds.end <= end {
        rounds = rounds.end..(end + 1).min(rounds.end + BATCH.div_ceil(schedule.distance));
        super::tell(lab.watcher, "rolling back", rounds.start - start, end - start)?;
        for round in Tick::each(rounds.clone()) {
            let again = schedule.again(round);
            if !again.is_empty() {
                playback.load(SAVED)?;
            }
            for tick in Tick::each(again.clone()) {
                playback.step()?;
                playback.running().request_checksum()?;
                if tick == again.start && schedule.moves_on(round) {
                    playback.running().save(SAVED)?;
                }
            }
            if round < end {
                playback.step()?;
            }
        }
        let mut checksums = playback.running().take_checksums()?;
        if let Some(wrong) = checksums.position(|(tick, checksum)| plain[(tick - start) as usize] != checksum)
        {
            let asked = |round| Tick::each(schedule.again(round)).map(move |tick| (round, tick));
            return Ok(Tick::each(rounds).flat_map(asked).nth(wrong));
        }
    }
    Ok(None)
}
