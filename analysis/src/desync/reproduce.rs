//! Running every tick of a trace, and comparing each checksum and each state that it recorded.

use std::iter::Peekable;

use netinput_formats::log::state_checksum;
use netinput_formats::trace::{Checksums, Digest, StateError, StoredState, Trace};
use netinput_formats::{Checksum, Tick, Value};
use netinput_runner::game::GameError;
use netinput_runner::{Match, Playback};

use super::experiment_runner::{ExperimentRunner, Measure, STRIDE, state_if_shown};
use super::stored::{binding_checksums, start_checksum, state_ticks, stored_states};
use super::{Desync, Explanation, RunKind, SearchError};

/// Where a replay first failed to give what was recorded.
pub(super) struct Failure {
    pub tick: Tick,
    /// The last tick on which the same measure agreed.
    pub last_good: Option<Tick>,
    /// The run that failed, or None if the match was wrong before its first tick.
    pub run: Option<RunKind>,
    /// Whether a checksum showed it, or only a stored state.
    pub measure: Measure,
}

impl Failure {
    pub fn desync(&self, explanation: Explanation, sides: [RunKind; 2]) -> Desync {
        Desync { last_good: self.last_good, ..Desync::new(self.tick, explanation, sides) }
    }
}

/// What a replay showed.
#[derive(Default)]
pub(super) struct Reproduction {
    pub failure: Option<Failure>,
    /// Whether two of the checksums or states that were compared differ from each other.
    pub saw_change: bool,
    /// Whether the trace stores states that the game cannot show.
    pub states_unshown: bool,
}

/// Runs a trace without its rollbacks and then with them, up to the first difference.
pub(super) fn reproduce(
    runner: ExperimentRunner<'_>,
    mut playback: Playback<&Trace>,
) -> Result<Reproduction, SearchError> {
    let ticks = runner.trace.ticks();
    let checksums = binding_checksums(runner.trace, runner.ignored, state_ticks(runner.trace, ticks.clone()));
    let mut plain = comparer(runner, RunKind::Plain, &checksums);
    plain.compare_start(playback.running())?;
    let mut ran = Ok(());
    for tick in Tick::each(ticks.clone()) {
        if plain.found.failure.is_some() || ran.is_err() {
            break;
        }
        runner.passing("replaying", tick, ticks.end)?;
        ran = playback.step().and_then(|()| plain.compare_tick(playback.running(), tick));
    }
    // A game that goes wrong and then stops has gone wrong first.
    let compared = plain.compare_last(playback.running());
    drop(playback);
    let plain = match compared {
        Ok(()) if plain.found.failure.is_some() => plain.found,
        Ok(()) => ran.map(|()| plain.found)?,
        Err(stopped) => plain.after_stop(ran.err().unwrap_or(stopped))?,
    };
    if plain.failure.is_some() {
        return Ok(plain);
    }
    if checksums.range(ticks.clone()).count() != checksums.len() {
        let fault = "the trace has checksums for ticks that it does not hold";
        return Err(GameError::Failed(fault.into()).into());
    }
    if runner.history.is_empty() {
        return Ok(plain);
    }
    let mut rolled_back = comparer(runner, RunKind::Rollbacks, &checksums);
    let ended =
        runner.play(RunKind::Rollbacks, ticks.end, |running, tick| rolled_back.compare_tick(running, tick));
    let failure = match ended.and_then(|mut ended| Ok(rolled_back.compare_last(&mut ended)?)) {
        Err(SearchError::Game(stopped)) => rolled_back.after_stop(stopped)?.failure,
        compared => compared.map(|()| rolled_back.found.failure)?,
    };
    Ok(Reproduction { failure, ..plain })
}

fn comparer<'a>(
    runner: ExperimentRunner<'a>,
    run: RunKind,
    checksums: &'a Checksums,
) -> Comparer<'a, impl Iterator<Item = Result<StoredState, StateError>>> {
    Comparer {
        runner,
        run,
        checksums,
        states: stored_states(runner.trace, runner.trace.ticks()).peekable(),
        reached: runner.trace.ticks().start,
        last_good_checksum: None,
        last_good_state: None,
        first_checksum: None,
        first_state: None,
        found: Reproduction::default(),
    }
}

/// Compares one run with the recording, tick by tick.
struct Comparer<'a, States: Iterator> {
    runner: ExperimentRunner<'a>,
    run: RunKind,
    checksums: &'a Checksums,
    /// The stored states of the ticks that have not run yet.
    states: Peekable<States>,
    /// The last tick that the game was asked to run.
    reached: Tick,
    last_good_checksum: Option<Tick>,
    last_good_state: Option<Tick>,
    first_checksum: Option<Checksum>,
    first_state: Option<Value>,
    found: Reproduction,
}

impl<'a, States: Iterator<Item = Result<StoredState, StateError>>> Comparer<'a, States> {
    fn compare_start(&mut self, running: &mut Match) -> Result<(), GameError> {
        let ExperimentRunner { trace, ignored, .. } = self.runner;
        let tick = trace.ticks().start;
        let measure = if let Some(recorded) = start_checksum(trace, ignored)
            && recorded != running.checksum()?
        {
            Measure::Checksums
        } else if let Some(stored) = &trace.header.start.state
            && !self.state_agrees(running, stored)?
        {
            Measure::States { from: tick }
        } else {
            return Ok(());
        };
        self.found.failure = Some(Failure { tick, last_good: None, run: None, measure });
        Ok(())
    }

    /// Compares the tick that has just run. Its checksum is only asked for, and is compared in a batch.
    #[inline]
    fn compare_tick(&mut self, running: &mut Match, tick: Tick) -> Result<(), GameError> {
        if self.found.failure.is_some() {
            return Ok(());
        }
        self.reached = tick;
        let digest = self.checksums.get(tick);
        if digest.is_some() {
            running.request_checksum()?;
        }
        while let Some(stored) = self.states.next_if(|next| !next.as_ref().is_ok_and(|next| next.tick > tick))
        {
            let stored = stored?;
            // A checksum that is the stored state's own hash compares it without waiting for the game.
            let is_covered = self.runner.trace.header.game.hashed_states
                && digest.is_some_and(|digest| digest == Digest::of(tick, state_checksum(&stored.value)));
            if !is_covered && !self.state_agrees(running, &stored.value)? {
                return self.fail_by_state(running, tick);
            }
            self.last_good_state = Some(tick);
        }
        // A process that stops gives none of the checksums that it owes, so the last are not left waiting.
        if (tick.0 + 1).is_multiple_of(STRIDE) || self.checksums.last() == Some(tick) {
            self.compare_checksums(running)?;
        }
        Ok(())
    }

    fn state_agrees(&mut self, running: &mut Match, stored: &Value) -> Result<bool, GameError> {
        let ignored = self.runner.ignored;
        if ignored.covers_everything() || self.found.states_unshown {
            return Ok(true);
        }
        let Some(state) = state_if_shown(running)? else {
            self.found.states_unshown = true;
            return Ok(true);
        };
        let comparison = self.runner.comparison();
        let agrees = comparison.agree(stored, &state);
        match &self.first_state {
            None => self.first_state = Some(state),
            Some(first) => self.found.saw_change = self.found.saw_change || !comparison.agree(first, &state),
        }
        Ok(agrees)
    }

    /// A checksum that is still waiting to be compared may have differed first.
    fn fail_by_state(&mut self, running: &mut Match, tick: Tick) -> Result<(), GameError> {
        self.compare_checksums(running)?;
        let last_good = self.last_good_state.filter(|&good| good < tick);
        let measure =
            Measure::States { from: last_good.map_or(self.runner.trace.ticks().start, |good| good + 1) };
        self.found.failure.get_or_insert(Failure { tick, last_good, run: Some(self.run), measure });
        Ok(())
    }

    /// Waits for the checksums that were asked for, and compares them.
    fn compare_checksums(&mut self, running: &mut Match) -> Result<(), GameError> {
        let mut replayed = Checksums::default();
        for (tick, checksum) in running.take_checksums()? {
            self.found.saw_change |= *self.first_checksum.get_or_insert(checksum) != checksum;
            replayed.push(tick, checksum);
        }
        let compared = self.checksums.compare(&replayed);
        self.last_good_checksum = compared.last_good.or(self.last_good_checksum);
        if let Some(tick) = compared.first_bad {
            let last_good = self.last_good_checksum;
            self.found.failure =
                Some(Failure { tick, last_good, run: Some(self.run), measure: Measure::Checksums });
        }
        Ok(())
    }

    /// Waits for a process to run its last ticks, so that one which stops in them is not passed.
    fn compare_last(&mut self, running: &mut Match) -> Result<(), GameError> {
        if self.found.failure.is_none() { self.compare_checksums(running) } else { Ok(()) }
    }

    /// The failure that came before the game `stopped`, or else that error. The checksums that the game
    /// owed are lost, so it runs again and is waited for on each of those ticks.
    fn after_stop(self, stopped: GameError) -> Result<Reproduction, SearchError> {
        if self.found.failure.is_some() {
            return Ok(self.found);
        }
        let ticks = self.runner.trace.ticks();
        let unchecked = self.last_good_checksum.map_or(ticks.start, |good| good + 1);
        let runner = self.runner.isolated();
        let mut again = comparer(runner, self.run, self.checksums);
        let ended = runner.play(self.run, ticks.end.min(self.reached + 1), |running, tick| {
            again.compare_tick(running, tick)?;
            if tick >= unchecked { again.compare_last(running) } else { Ok(()) }
        });
        match ended {
            Err(cancelled @ SearchError::Cancelled(_)) => Err(cancelled),
            _ if again.found.failure.is_some() => Ok(again.found),
            _ => Err(stopped.into()),
        }
    }
}
