//! Working on several items at once, with the results in the items' order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Mutex, mpsc};

/// The number of cores that this process may use.
pub fn cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Has `jobs` threads `work` on the items, and gives each result to `done` on this thread, in the items'
/// order. A thread with a result waits while `done` is busy, so a slow `done` does not pile them up.
///
/// # Errors
///
/// The first error of `done`, once the work that had begun has ended.
pub fn in_parallel<T, R: Send, E>(
    mut items: impl ExactSizeIterator<Item = T> + Send,
    jobs: NonZeroUsize,
    work: impl Fn(T) -> R + Sync,
    mut done: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let jobs = jobs.get().min(items.len());
    if jobs == 1 {
        return items.try_for_each(|item| done(work(item)));
    }
    let items = Mutex::new(items.enumerate());
    let next = || items.lock().ok()?.next();
    let (sender, results) = mpsc::sync_channel(0);
    std::thread::scope(|scope| {
        for _ in 0..jobs {
            let sender = sender.clone();
            let work = &work;
            scope.spawn(move || {
                std::iter::from_fn(next).try_for_each(|(index, item)| sender.send((index, work(item))).ok())
            });
        }
        drop(sender);
        let mut early = BTreeMap::new();
        let mut due = 0;
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                done(result)?;
                due += 1;
            }
        }
        Ok(())
    })
}
