//! What a search for a new desync gives: a verdict, and a trace that reproduces any failure.

use netinput_formats::Tick;
use netinput_formats::trace::{Body, Start, Trace};
use netinput_runner::IgnoredPaths;

use super::inert::{checksum_changes, inputs_change, state_changes};
use super::lab::{Lab, Measure};
use super::verify::find_desync;
use super::{Check, Desync, Finding, Outcome, Run, SearchError, Verdict};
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
    pub(super) fn passed(check: Check, lab: Lab<'_>, saw_change: bool) -> Result<Self, SearchError> {
        SearchError::unless_todays(lab.game)?;
        let changes = if lab.measure == Measure::Checksums { checksum_changes } else { state_changes };
        // A declared game's checksum covers all that it has, even if that is nothing.
        if !saw_change && !lab.is_sandboxed() && inputs_change(lab.trace) && !changes(lab)? {
            return Err(SearchError::NeverChanges);
        }
        let verdict = Verdict::new(check, lab.trace, lab.trace.body.tick_count(), None);
        let ignored = if lab.measure == Measure::Checksums { IgnoredPaths::NONE } else { lab.ignored };
        Ok(Self { verdict: verdict.ignoring(ignored), reproducer: None })
    }

    /// Records what a fresh process makes of the lab's trace and history in `run`, up to a little
    /// after the tick on which it was `seen` to differ, and explains why that is wrong.
    pub(super) fn failed(check: Check, lab: Lab<'_>, run: Run, seen: Tick) -> Result<Self, SearchError> {
        let mut whole = inputs_alone(lab.trace, lab.trace.ticks().end);
        (whole.header.game, whole.body.history) = (lab.game.identity().clone(), lab.history.clone());
        let end = whole.ticks().end.min(seen + AFTERMATH + u64::from(lab.history.deepest()));
        let inputs = cut(&whole, whole.header.start.clone(), end);
        let recorder = Lab::new(&inputs, lab.game, lab.watcher).isolated().measuring(lab.measure);
        let trace = recorder.record(run, seen - 1..end)?;
        let mut verdict =
            Verdict { check, complete: lab.trace.complete, ..find_desync(&trace, lab.game, lab.watcher)? };
        if let Outcome::Desync(desync) = &mut verdict.outcome
            && let Finding::LoadIncomplete { reproduced } = &mut desync.finding
        {
            // Checksums that were recorded just now, by this very run, are no evidence.
            *reproduced = false;
        }
        if verdict.is_ok() {
            let desync = Desync::new(seen, Finding::SeenOnce, [Run::Plain, run]);
            (verdict.ticks, verdict.outcome) = (seen - trace.ticks().start, Outcome::Desync(desync.into()));
        }
        Ok(Self { verdict, reproducer: Some(trace) })
    }
}

/// What a trace gives its match before `end`, and nothing that was observed of it.
pub(super) fn inputs_alone(trace: &Trace, end: Tick) -> Trace {
    let Body { ticks, inputs, presence, commands, .. } = trace.body.slice(trace.ticks().start..end);
    let mut header = trace.header.clone();
    header.start = Start { checksum: None, state: None, ..header.start };
    (header.os, header.arch) = (std::env::consts::OS.into(), std::env::consts::ARCH.into());
    Trace { header, body: Body { ticks, inputs, presence, commands, ..Body::default() }, complete: true }
}
