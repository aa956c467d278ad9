//! What a search for a new desync gives: a verdict, and a trace that reproduces any failure.

use netinput_formats::Tick;
use netinput_formats::trace::Trace;
use netinput_runner::IgnoredPaths;

use super::experiment_runner::{ExperimentRunner, Measure};
use super::inert::{checksum_changes, inputs_change, state_changes};
use super::inputs_alone::inputs_alone;
use super::reported::mark_desync;
use super::sampled_states::SampledStates;
use super::verify::find_desync;
use super::{Check, Desync, Explanation, Outcome, RunKind, SearchError, Verdict};
use crate::edit::cut;

/// How many ticks past a failure its trace goes on, for a hidden difference to come to light.
const AFTERMATH: u64 = 120;

/// The result of a sync test or a sweep.
#[derive(Clone, Debug)]
pub struct Hunt {
    /// What was found. Its sides are runs of `reproducer`.
    pub verdict: Verdict,
    /// For a desync: the trace that a peer which met it would have recorded.
    pub reproducer: Option<Trace>,
}

impl Hunt {
    /// The result of a hunt that found nothing, unless it could not have. `saw_change` says whether
    /// the checksums that it compared are already known to differ from tick to tick.
    pub(super) fn passed(
        check: Check,
        runner: ExperimentRunner<'_>,
        saw_change: bool,
        sampled: &SampledStates,
    ) -> Result<Self, SearchError> {
        SearchError::unless_todays(runner.game)?;
        let changes = if runner.measure == Measure::Checksums { checksum_changes } else { state_changes };
        // A declared game's checksum covers all that it has, even if that is nothing.
        if !saw_change && !runner.is_sandboxed() && inputs_change(runner.trace) && !changes(runner)? {
            return Err(SearchError::NeverChanges);
        }
        let verdict = Verdict::new(check, runner.trace, runner.trace.body.tick_count(), None);
        let compared_states = sampled.any() || runner.measure != Measure::Checksums;
        let ignored = if compared_states { runner.ignored } else { IgnoredPaths::NONE };
        Ok(Self { verdict: verdict.ignoring(ignored), reproducer: None })
    }

    /// Records what a fresh process makes of the runner's trace and history in `run`, up to a little
    /// after the tick on which it was `seen` to differ, and explains why that is wrong.
    pub(super) fn failed(
        check: Check,
        runner: ExperimentRunner<'_>,
        run: RunKind,
        seen: Tick,
    ) -> Result<Self, SearchError> {
        let mut whole = inputs_alone(runner.trace, runner.trace.ticks().end);
        whole.header.game = runner.game.identity().clone();
        whole.body.history = runner.history.clone();
        let record = |aftermath: u64| {
            let end = whole.ticks().end.min(seen + aftermath);
            let inputs = cut(&whole, whole.header.start.clone(), end);
            let recorder = ExperimentRunner::new(&inputs, runner.game, runner.watcher);
            recorder.isolated().measuring(runner.measure).record(run, seen - 1..end)
        };
        let mut trace = match record(AFTERMATH + u64::from(runner.history.deepest())) {
            // What went wrong may well crash the game a little later.
            Err(SearchError::Game(_)) => record(1)?,
            trace => trace?,
        };
        let mut found = find_desync(&trace, runner.game, runner.watcher)?;
        if found.desync().is_none_or(|desync| desync.by_chance) {
            mark_desync(&mut trace, seen);
        }
        if found.is_ok() {
            found = find_desync(&trace, runner.game, runner.watcher)?;
        }
        let mut verdict = Verdict { check, complete: runner.trace.complete, ..found };
        if let Outcome::Desync(desync) = &mut verdict.outcome
            && let Explanation::LoadIncomplete { reproduced } = &mut desync.explanation
        {
            // Checksums that were recorded just now, by this very run, are no evidence.
            *reproduced = false;
        }
        if verdict.is_ok() {
            let desync = Desync::new(seen, Explanation::SeenOnce, [RunKind::Plain, run]);
            verdict.ticks = seen - trace.ticks().start;
            verdict.outcome = Outcome::Desync(desync.into());
        }
        Ok(Self { verdict, reproducer: Some(trace) })
    }
}
