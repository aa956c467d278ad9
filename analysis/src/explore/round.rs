//! Sharing a round's stretches among the jobs.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::worker::{Knowledge, Report, Suspicion, Task, Worker};

/// Plays tasks until all are done, one looks wrong or `stopped` says so. The reports are in the tasks'
/// order, with none missing before the last, so what is learnt does not depend on which job played what.
pub(super) fn play_round(
    workers: &mut [Worker],
    known: &Knowledge<'_>,
    tasks: &[Task<'_>],
    stopped: &(dyn Fn() -> bool + Sync),
) -> Vec<Report> {
    let next = AtomicUsize::new(0);
    let work = |worker: &mut Worker| {
        let mut reports = Vec::new();
        while !stopped() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(task) = tasks.get(index) else { break };
            let report = worker.run(known, task);
            // A NaN may turn out to be no fault, and the round then counts in full.
            if report.suspicion.as_ref().is_some_and(|suspicion| !matches!(suspicion, Suspicion::Nan(_))) {
                next.store(tasks.len(), Ordering::Relaxed);
            }
            reports.push((index, report));
        }
        reports
    };
    let mut reports = std::thread::scope(|scope| {
        let mut workers = workers.iter_mut().take(tasks.len());
        let own = workers.next();
        let others: Vec<_> = workers.map(|worker| scope.spawn(|| work(worker))).collect();
        let mut reports = own.map(&work).unwrap_or_default();
        for other in others {
            reports.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        reports
    });
    reports.sort_unstable_by_key(|report| report.0);
    reports.into_iter().map(|report| report.1).collect()
}
