//! What one input delay does to a match.

use crate::findings::{FindingKind, findings};
use crate::netcode::Outcome;

/// What one input delay does to a match, over all of its machines.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct DelayFigures {
    /// The delay, in ticks.
    pub input_delay: u32,
    /// The ticks that machines spent behind the clock, waiting for an input.
    pub stalls: u64,
    /// The ticks of the match, times its machines.
    pub machine_ticks: u64,
    /// How often any machine rolled back.
    pub rollbacks: u64,
    /// The median depth of those rollbacks, in ticks.
    pub typical_rollback: u32,
    /// The deepest of them.
    pub max_rollback: u32,
    /// The presses that the match never saw, because they came too late.
    pub lost_presses: u64,
    /// The players whose link was silent for too long.
    pub disconnects: u64,
}

/// How many rollbacks there were of each depth.
#[derive(Clone, Default)]
pub(super) struct Depths(Vec<u64>);

impl Depths {
    #[inline]
    pub fn add(&mut self, depth: usize) {
        if self.0.len() <= depth {
            self.0.resize(depth + 1, 0);
        }
        self.0[depth] += 1;
    }

    /// The figures that come from rollbacks alone.
    pub fn figures(&self) -> DelayFigures {
        let rollbacks: u64 = self.0.iter().sum();
        let mut so_far = 0;
        let median = self.0.iter().position(|count| {
            so_far += count;
            2 * so_far >= rollbacks
        });
        DelayFigures {
            rollbacks,
            typical_rollback: median.unwrap_or(0) as u32,
            max_rollback: self.0.len().saturating_sub(1) as u32,
            ..DelayFigures::default()
        }
    }
}

impl DelayFigures {
    /// The figures of a whole simulation that had this input delay.
    pub fn of(input_delay: u32, outcome: &Outcome) -> Self {
        let mut depths = Depths::default();
        let beats = outcome.peers.iter().flat_map(|peer| &peer.beats);
        beats.filter(|beat| beat.rollback > 0).for_each(|beat| depths.add(beat.rollback.into()));
        let lost = findings(&outcome.confirmed).into_iter().filter(|it| it.kind == FindingKind::LostPress);
        Self {
            input_delay,
            stalls: outcome.stalled_ticks(),
            machine_ticks: outcome.confirmed.body.tick_count() * outcome.peers.len() as u64,
            lost_presses: lost.count() as u64,
            disconnects: outcome.peers.iter().filter(|peer| peer.disconnected.is_some()).count() as u64,
            ..depths.figures()
        }
    }

    /// The share of its time that a machine spent stalled, from 0 to 1.
    pub fn stalled_share(&self) -> f64 {
        (self.stalls as f64 / self.machine_ticks.max(1) as f64).min(1.0)
    }

    /// That share as text, such as `1.25%`. A stall is never rounded away.
    pub fn stalled_percent(&self) -> String {
        let least = if self.stalls > 0 { 0.01 } else { 0.0 };
        format!("{:.2}%", (100.0 * self.stalled_share()).max(least))
    }
}
