//! Which system first wrote a field that differs.

use netinput_formats::game::{FieldChange, SystemRun};

use super::experiment_runner::ExperimentRunner;
use super::{Desync, Difference, SearchError};

/// Steps both sides through the bad tick by system, names the one at which they part, and moves
/// the fields that it wrote to the front.
pub(super) fn name_system(
    expected: ExperimentRunner<'_>,
    actual: ExperimentRunner<'_>,
    desync: &mut Desync,
) -> Result<(), SearchError> {
    let by_system = |runner: ExperimentRunner<'_>| {
        let mut playback = runner.start()?;
        playback.run_until(desync.tick)?;
        playback.step_by_system()
    };
    let was = by_system(expected)?;
    let now = by_system(actual)?;
    let writers: Vec<_> = desync.fields.iter().map(|field| writer(field, &was, &now)).collect();
    let Some(&(_, first)) = writers.iter().flatten().min_by_key(|(order, _)| order) else { return Ok(()) };
    let today = now.iter().find(|run| run.name == first.name).unwrap_or(first);
    desync.system = Some(today.name.clone());
    desync.place = today.place.clone();
    let mut writers = writers.iter();
    let its_own =
        |_: &Difference| writers.next().copied().flatten().is_some_and(|(_, run)| run.name == first.name);
    desync.fields.put_first(its_own);
    Ok(())
}

/// The run at which two sides' writes to a field first part, with its place in the tick.
fn writer<'a>(
    field: &Difference,
    was: &'a [SystemRun],
    now: &'a [SystemRun],
) -> Option<(usize, &'a SystemRun)> {
    let writes = |runs: &'a [SystemRun]| {
        let of_run = |(order, run): (usize, &'a SystemRun)| {
            let changes: Vec<&FieldChange> = run.changes.iter().filter(|c| field.covers(&c.path)).collect();
            (!changes.is_empty()).then_some((order, run, changes))
        };
        runs.iter().enumerate().filter_map(of_run).collect::<Vec<_>>()
    };
    let old = writes(was);
    let new = writes(now);
    let agreed = old.iter().zip(&new).take_while(|(old, new)| old.2 == new.2).count();
    let old = &old[agreed..];
    let new = &new[agreed..];
    // If today's next writer also writes later in the copy, the fault is the write before that.
    let today_skips = |next: &SystemRun| old.iter().position(|write| write.1.name == next.name) > Some(0);
    match (old.first(), new.first()) {
        (_, Some(&(order, run, _))) if !today_skips(run) => Some((2 * order + 1, run)),
        (Some(&(order, run, _)), _) => {
            // A system that is gone would have run between two of today's, hence the doubling.
            let today = |run: &SystemRun| now.iter().position(|today| today.name == run.name);
            let after = || was[..order].iter().rev().find_map(today).map_or(0, |before| 2 * before + 2);
            Some((today(run).map_or_else(after, |order| 2 * order + 1), run))
        }
        _ => None,
    }
}
