//! Showing that a long command is getting on: a bar on a terminal, and a line now and then elsewhere.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};
use netinput_runner::progress::{Cancelled, Progress, Watcher};

use super::console;

const FIRST_LINE_AFTER: Duration = Duration::from_secs(5);
const BETWEEN_LINES: Duration = Duration::from_secs(10);

/// What the command last said of its work.
struct Latest {
    bar: Option<WeakProgressBar>,
    /// What [`NOTED`] was last told, in words.
    stage: Option<String>,
}

fn latest() -> MutexGuard<'static, Latest> {
    static LATEST: Mutex<Latest> = Mutex::new(Latest { bar: None, stage: None });
    LATEST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A watcher for work that has no bar of its own, and that shows only if it takes long.
pub const NOTED: Watcher<'static> = &|Progress { stage, done, total }: Progress<'_>| {
    latest().stage = Some(format!("{stage} {done}/{total}"));
    Ok(())
};

/// Runs some work under a progress bar, and cancels it once `stopped` says so.
pub fn watched<T>(stopped: impl Fn() -> bool + Sync, work: impl FnOnce(Watcher<'_>) -> T) -> T {
    let bar = bar(0);
    work(&|Progress { stage, done, total }: Progress<'_>| {
        bar.set_message(stage.to_owned());
        bar.set_length(total);
        bar.set_position(done);
        if stopped() { Err(Cancelled) } else { Ok(()) }
    })
}

/// A bar that shows only on a terminal, and leaves nothing behind.
pub fn bar(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {prefix}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear);
    latest().bar = Some(bar.downgrade());
    bar
}

/// Tells of the work every few seconds, until the process ends.
pub fn report_while_running() {
    let began = Instant::now();
    std::thread::spawn(move || {
        std::thread::sleep(FIRST_LINE_AFTER);
        loop {
            report(began.elapsed());
            std::thread::sleep(BETWEEN_LINES);
        }
    });
}

fn report(elapsed: Duration) {
    let latest = latest();
    let bar = latest.bar.as_ref().and_then(WeakProgressBar::upgrade);
    let stage = latest.stage.clone();
    drop(latest);
    if let Some(bar) = bar.as_ref().filter(|bar| !bar.is_hidden()) {
        return bar.set_prefix(stage.unwrap_or_default());
    }
    let bar = bar.map(|bar| format!("{} {}/{}", bar.message(), bar.position(), bar.length().unwrap_or(0)));
    let details: String = bar.into_iter().chain(stage).map(|detail| format!(", {detail}")).collect();
    console::aside(format_args!("still working after {} s{details}", elapsed.as_secs()));
}
