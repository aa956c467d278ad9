//! The last few seconds of states, kept in memory in case the game reports a desync.

use std::collections::VecDeque;
use std::time::Duration;

use netinput_formats::{Checksum, Tick, TickRate};

use crate::bridge::{KeptState, Snapshot, StateKeeper, ValueError};

/// The most that is kept, by [`Snapshot::size`]: about 100 MB of memory at worst, and less text.
const BUDGET: usize = 4 << 20;
/// A state larger than this is written less often, in proportion.
const LARGE: usize = 50_000;

pub(super) struct BlackBox {
    keeper: StateKeeper,
    /// In tick order. Each is from its tick's latest run.
    kept: VecDeque<(Tick, KeptState)>,
    size: usize,
    spare: Vec<KeptState>,
    ticks: u64,
    /// The ticks between the states that are written anyway, if the game chose that.
    interval: Option<u64>,
    minute: u64,
    /// The next tick whose state is written anyway.
    due: Tick,
}

impl BlackBox {
    pub fn new(rate: TickRate, length: Duration, interval: Option<u64>) -> Self {
        Self {
            keeper: StateKeeper::default(),
            kept: VecDeque::new(),
            size: 0,
            spare: Vec::new(),
            ticks: rate.tick_at(length.into()).0,
            interval,
            minute: 60 * u64::from(rate.rounded()),
            due: Tick(0),
        }
    }

    /// Keeps the state after a tick that is later than any kept, and gives its checksum. `take`
    /// overwrites an older one with it.
    #[inline]
    pub fn keep(
        &mut self,
        tick: Tick,
        take: impl FnOnce(&mut StateKeeper, &mut KeptState) -> Result<Checksum, ValueError>,
    ) -> Result<Checksum, ValueError> {
        let mut oldest = None;
        while let Some((_, old)) =
            self.kept.pop_front_if(|old| tick - old.0 >= self.ticks || self.size > BUDGET)
        {
            self.size -= old.size();
            oldest = Some(old);
        }
        self.keeper.tidy(self.kept.iter().map(|kept| &kept.1));
        let mut state = oldest.or_else(|| self.spare.pop()).unwrap_or_default();
        let checksum = take(&mut self.keeper, &mut state)?;
        self.size += state.size();
        self.kept.push_back((tick, state));
        Ok(checksum)
    }

    /// The state that was just kept, if it is one of those that are written now and then.
    ///
    /// They are the first of each interval, counted from tick 0, so two peers write the same ones.
    #[inline]
    pub fn take_due(&mut self) -> Option<Snapshot> {
        let (tick, state) = self.kept.back().filter(|newest| newest.0 >= self.due)?;
        let sparse = (state.size() / LARGE).next_power_of_two() as u64;
        let interval = self.interval.unwrap_or(self.minute * sparse);
        let intervals = tick.0.checked_div(interval);
        self.due = intervals.map_or(Tick(u64::MAX), |passed| Tick(passed * interval) + interval);
        let first_of_interval =
            self.kept.iter().nth_back(1).is_none_or(|before| before.0.0.checked_div(interval) != intervals);
        (intervals.is_some() && first_of_interval).then(|| self.keeper.snapshot(state))
    }

    /// Forgets the states of the ticks that a load has undone.
    pub fn undo(&mut self, from: Tick) {
        while let Some((_, undone)) = self.kept.pop_back_if(|newest| newest.0 >= from) {
            self.size -= undone.size();
            self.spare.push(undone);
        }
        self.due = self.due.min(from);
    }

    /// Every state that is kept, oldest first.
    pub fn states(&self) -> impl Iterator<Item = (Tick, Snapshot)> {
        self.kept.iter().map(|(tick, state)| (*tick, self.keeper.snapshot(state)))
    }

    /// The newest state that is kept of the ticks before `end`.
    pub fn last_before(&self, end: Tick) -> Option<(Tick, Snapshot)> {
        self.kept.iter().rfind(|kept| kept.0 < end).map(|(tick, state)| (*tick, self.keeper.snapshot(state)))
    }

    /// Whether any state is written when nothing is wrong.
    pub fn writes_states(&self) -> bool {
        self.interval != Some(0)
    }
}
