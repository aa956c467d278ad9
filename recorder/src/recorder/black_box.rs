//! The last few seconds of states, kept in memory in case the game reports a desync.

use std::collections::VecDeque;
use std::time::Duration;

use netinput_formats::{Checksum, Tick, TickRate};

use crate::bridge::{Snapshot, Snapshotter, ValueError};

/// The most that is kept, by [`Snapshot::size`]: about 100 MB of memory at worst, and less text.
const BUDGET: usize = 4 << 20;
/// A state larger than this is written less often, in proportion.
const LARGE: usize = 50_000;

pub(super) struct BlackBox {
    snapshotter: Snapshotter,
    /// In tick order. Each is from its tick's latest run.
    kept: VecDeque<(Tick, Snapshot)>,
    size: usize,
    spare: Vec<Snapshot>,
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
            snapshotter: Snapshotter::default(),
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
    /// overwrites a snapshot with it.
    #[inline]
    pub fn keep(
        &mut self,
        tick: Tick,
        take: impl FnOnce(&mut Snapshotter, &mut Snapshot) -> Result<Checksum, ValueError>,
    ) -> Result<Checksum, ValueError> {
        let mut oldest = None;
        while let Some((_, old)) =
            self.kept.pop_front_if(|old| tick - old.0 >= self.ticks || self.size > BUDGET)
        {
            self.size -= old.size();
            oldest = Some(old);
        }
        let mut snapshot = oldest.or_else(|| self.spare.pop()).unwrap_or_default();
        let checksum = take(&mut self.snapshotter, &mut snapshot)?;
        self.size += snapshot.size();
        self.kept.push_back((tick, snapshot));
        Ok(checksum)
    }

    /// The state that was just kept, if it is one of those that are written now and then.
    ///
    /// They are the first of each interval, counted from tick 0, so two peers write the same ones.
    #[inline]
    pub fn take_due(&mut self) -> Option<Snapshot> {
        let (tick, snapshot) = self.kept.back().filter(|newest| newest.0 >= self.due)?;
        let sparse = (snapshot.size() / LARGE).next_power_of_two() as u64;
        let interval = self.interval.unwrap_or(self.minute * sparse);
        let intervals = tick.0.checked_div(interval);
        self.due = intervals.map_or(Tick(u64::MAX), |passed| Tick(passed * interval) + interval);
        let first_of_interval =
            self.kept.iter().nth_back(1).is_none_or(|before| before.0.0.checked_div(interval) != intervals);
        (intervals.is_some() && first_of_interval).then(|| snapshot.clone())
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
    pub fn states(&self) -> impl DoubleEndedIterator<Item = &(Tick, Snapshot)> {
        self.kept.iter()
    }

    /// Whether any state is written when nothing is wrong.
    pub fn writes_states(&self) -> bool {
        self.interval != Some(0)
    }
}
