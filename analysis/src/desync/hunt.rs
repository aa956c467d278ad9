//! What a search for a new desync gives: a verdict, and a trace that reproduces any failure.

use netinput_formats::Tick;
use netinput_formats::trace::{Body, Start, Trace};
use netinput_runner::IgnoredPaths;

use super::experiment_runner::{ExperimentRunner, Measure};
use super::inert::{checksum_changes, inputs_change, state_changes};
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
    ) -> Result<Self, SearchError> {
        SearchError::unless_todays(runner.game)?;
        let changes = if runner.measure == Measure::Checksums { checksum_changes } else { state_changes };
        // A declared game's checksum covers all that it has, even if that is nothing.
        if !saw_change && !runner.is_sandboxed() && inputs_change(runner.trace) && !changes(runner)? {
            return Err(SearchError::NeverChanges);
        }
        let verdict = Verdict::new(check, runner.trace, runner.trace.body.tick_count(), None);
        let ignored = if runner.measure == Measure::Checksums { IgnoredPaths::NONE } else { runner.ignored };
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
        let end = whole.ticks().end.min(seen + AFTERMATH + u64::from(runner.history.deepest()));
        let inputs = cut(&whole, whole.header.start.clone(), end);
        let recorder =
            ExperimentRunner::new(&inputs, runner.game, runner.watcher).isolated().measuring(runner.measure);
        let trace = recorder.record(run, seen - 1..end)?;
        let mut verdict = Verdict {
            check,
            complete: runner.trace.complete,
            ..find_desync(&trace, runner.game, runner.watcher)?
        };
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

/// What a trace gives its match before `end`, and nothing that was observed of it.
pub(super) fn inputs_alone(trace: &Trace, end: Tick) -> Trace {
    let Body { ticks, inputs, presence, commands, .. } = trace.body.slice(trace.ticks().start..end);
    let mut header = trace.header.clone();
    header.start = Start { checksum: None, state: None, ..header.start };
    header.os = std::env::consts::OS.into();
    header.arch = std::env::consts::ARCH.into();
    Trace { header, body: Body { ticks, inputs, presence, commands, ..Body::default() }, complete: true }
}
