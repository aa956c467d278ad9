//! Going back to a long log for the probes of the tick that turned out to be the bad one.

use std::path::Path;

use netinput_analysis::desync::{RunKind, Verdict};
use netinput_formats::trace::Trace;
use netinput_runner::import::{self, OpenError};

use super::progress;

/// Gives a log's trace the probes that a verdict had to do without. Returns whether it did, and so
/// whether the search is worth making again.
pub fn add_missing(verdict: &Verdict, trace: &mut Trace, path: &Path) -> Result<bool, OpenError> {
    let Some(desync) = verdict.desync() else { return Ok(false) };
    let kept = &trace.body.probes;
    let lacks_them = !kept.is_empty() && kept.iter().all(|kept| kept.tick != desync.tick);
    let needs_them = desync.probes.is_none() && desync.sides[0] == RunKind::Recorded;
    if !(lacks_them && needs_them && import::is_log(path)) {
        return Ok(false);
    }
    trace.body.probes = import::probes_leading_up_to(path, desync.tick, progress::NOTED)?;
    Ok(true)
}
