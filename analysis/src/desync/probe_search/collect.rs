//! Coming by one side's probes.

use std::ops::Range;

use netinput_formats::trace::{RecentProbes, TickProbes, Trace, in_ticks};
use netinput_formats::{Checksum, Tick};
use netinput_runner::Match;
use netinput_runner::game::{GameError, Probed};

use crate::desync::experiment_runner::{ExperimentRunner, Measure};
use crate::desync::{RunKind, SearchError};

/// The most memory that one run's probes take. The oldest ticks make room.
const RUN_BYTES: usize = 128 << 20;

/// What a run gave on some ticks.
pub(super) struct ProbedRun {
    pub ticks: Vec<TickProbes>,
    /// Each tick's checksum, by the runner's measure.
    checksums: Vec<(Tick, Checksum)>,
}

impl ProbedRun {
    /// Whether it reached no probe at all.
    pub fn is_silent(&self) -> bool {
        self.ticks.iter().all(|tick| tick.probes.is_empty())
    }

    /// The first tick after which two runs of the same ticks differ.
    pub fn first_bad(a: &Self, b: &Self) -> Option<Tick> {
        a.checksums.iter().zip(&b.checksums).find(|(a, b)| a != b).map(|(a, _)| a.0)
    }
}

/// The probes that a trace holds for some of its ticks.
pub(super) fn stored<'a>(trace: &'a Trace, ticks: &Range<Tick>) -> &'a [TickProbes] {
    in_ticks(&trace.body.probes, ticks, |kept| kept.tick)
}

/// Runs up to the end of `ticks`, and asks for the probes of each one's last step.
pub(super) fn probed_run(
    runner: ExperimentRunner<'_>,
    run: RunKind,
    ticks: Range<Tick>,
) -> Result<ProbedRun, SearchError> {
    let mut recent = RecentProbes::within(RUN_BYTES);
    let mut checksums = Vec::new();
    let ask = |running: &mut Match, tick| {
        let game = probed(running)?;
        if ticks.contains(&tick) {
            game.ask_for_probes();
        }
        Ok(())
    };
    runner.play_announced(run, ticks.end, ask, |running, tick| {
        if ticks.contains(&tick) {
            recent.push(TickProbes { tick, probes: probed(running)?.take_probes() }, drop);
            let checksum = match runner.measure {
                Measure::Checksums => running.checksum()?,
                Measure::States { .. } => runner.state_hash(&running.game().state()?),
            };
            checksums.push((tick, checksum));
        }
        Ok(())
    })?;
    Ok(ProbedRun { ticks: recent.into_ticks(), checksums })
}

fn probed(running: &mut Match) -> Result<&mut dyn Probed, GameError> {
    running.game().probed().ok_or(GameError::Unsupported("give its probes"))
}
