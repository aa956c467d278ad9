//! The probes that a trace keeps for some of its ticks.

use std::collections::VecDeque;

use crate::Tick;
use crate::game::Probe;

/// The probes of a tick's last run. An empty list means that the tick reached none.
#[derive(Clone, Debug, PartialEq)]
pub struct TickProbes {
    /// The tick.
    pub tick: Tick,
    /// Its probes, in order.
    pub probes: Vec<Probe>,
}

impl TickProbes {
    /// About how many bytes of memory it takes, at most.
    pub fn memory(&self) -> usize {
        size_of::<Self>() + self.probes.iter().map(Probe::memory).sum::<usize>()
    }
}

/// The probes of the newest ticks, within a limit of memory.
#[derive(Debug)]
pub struct RecentProbes {
    ticks: VecDeque<TickProbes>,
    bytes: usize,
    most_bytes: usize,
}

impl RecentProbes {
    /// An empty list that will hold this many bytes.
    pub fn within(most_bytes: usize) -> Self {
        Self { ticks: VecDeque::new(), bytes: 0, most_bytes }
    }

    /// Adds a tick, and hands each of the oldest that no longer fit to `dropped`.
    pub fn push(&mut self, newest: TickProbes, mut dropped: impl FnMut(TickProbes)) {
        self.bytes += newest.memory();
        self.ticks.push_back(newest);
        while let Some(oldest) = self.ticks.pop_front_if(|_| self.bytes > self.most_bytes) {
            self.bytes -= oldest.memory();
            dropped(oldest);
        }
    }

    /// The ticks that it holds, oldest first.
    pub fn into_ticks(self) -> Vec<TickProbes> {
        self.ticks.into()
    }
}
