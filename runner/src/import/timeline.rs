//! The order in which a log's ticks ran, and which of them are final.

use std::collections::VecDeque;
use std::ops::Range;

use netinput_formats::log::{JsonError, Play};
use netinput_formats::{Tick, TickRate, limits};

/// Follows a log's ticks forward and back.
pub(super) struct Timeline {
    pub first: Option<Tick>,
    /// The tick that runs next, unless the game goes back.
    pub position: Tick,
    /// The furthest that `position` has been.
    furthest: Tick,
    /// The most ticks that the game has gone back from there.
    pub reach: u64,
    /// The end of the ticks that the log has confirmed, if it ever says `confirm`.
    confirmed: Option<Tick>,
    pub has_guesses: bool,
    /// The recent ticks whose last run had a guess in it.
    guessed: VecDeque<Tick>,
    /// How long a guess is taken to wait for its input: a quarter of a second.
    patience: u64,
}

impl Timeline {
    pub fn new(rate: TickRate) -> Self {
        Self {
            first: None,
            position: Tick(0),
            furthest: Tick(0),
            reach: 0,
            confirmed: None,
            has_guesses: false,
            guessed: VecDeque::new(),
            patience: u64::from(rate.rounded()).div_ceil(4),
        }
    }

    pub fn add(&mut self, play: &Play<'_>) -> Result<(), JsonError> {
        if let Some(tick) = play.tick {
            self.run(tick, play).map_err(JsonError::Unfit)?;
        }
        self.confirmed = self.confirmed.max(play.confirmed_end.map(|end| end.min(self.position)));
        Ok(())
    }

    /// Whether the log says which ticks are final.
    pub fn confirms(&self) -> bool {
        self.confirmed.is_some()
    }

    /// The ticks that no later rollback could have changed. None if no tick ran.
    pub fn final_ticks(&self) -> Option<Range<Tick>> {
        let first = self.first?;
        let out_of_reach = self.position.min(self.furthest - self.reach);
        let end = self
            .confirmed
            .unwrap_or(self.guessed.front().map_or(out_of_reach, |&guess| guess.min(out_of_reach)));
        Some(first..end.max(first))
    }

    fn run(&mut self, tick: Tick, play: &Play<'_>) -> Result<(), String> {
        if self.first.is_none() {
            if tick.0 > limits::FIRST_TICK {
                return Err(format!("the first tick is above the limit of {}", limits::FIRST_TICK));
            }
            self.position = tick;
        }
        let first = *self.first.get_or_insert(tick);
        let due = self.position;
        if tick > due {
            return Err(format!("tick {tick} comes where tick {due} should: log every tick that runs"));
        } else if tick - first >= limits::TICKS {
            return Err(format!("it has more than the limit of {} ticks", limits::TICKS));
        } else if tick < due {
            self.check_rollback(tick, first, play)
                .map_err(|fault| format!("tick {tick} comes after tick {}, {fault}", due - 1))?;
            self.reach = self.reach.max(self.furthest - tick);
        }
        self.position = tick + 1;
        self.furthest = self.furthest.max(self.position);
        while self.guessed.pop_back_if(|guess| *guess >= tick).is_some() {}
        while self.guessed.pop_front_if(|guess| self.furthest - *guess > self.patience).is_some() {}
        if !play.guessed.is_empty() {
            self.has_guesses = true;
            self.guessed.push_back(tick);
        }
        Ok(())
    }

    fn check_rollback(&self, tick: Tick, first: Tick, play: &Play<'_>) -> Result<(), String> {
        if play.may_be_a_remark {
            Err("with no input, checksum or state, so it may be a rollback or only a remark: \
                 leave `tick` out of a line that tells of no run"
                .into())
        } else if tick < first {
            Err(format!("and a rollback cannot go back before the first tick, {first}"))
        } else if self.confirmed.is_some_and(|end| tick < end) {
            Err("and `confirm` had said that it would not run again".into())
        } else if self.furthest - tick > limits::ROLLBACK.into() {
            Err(format!("which is a rollback deeper than the limit of {} ticks", limits::ROLLBACK))
        } else {
            Ok(())
        }
    }
}
