//! Two ways to run the window in a test.

#[cfg(target_os = "linux")]
mod desktop;
mod simulated;

use std::time::{Duration, Instant};

#[cfg(target_os = "linux")]
pub use desktop::{Desktop, Window};
pub use simulated::Simulated;

/// Long enough for a machine that is busy with other work. Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// Waits until `found` gives something, and fails the test if it never does.
#[track_caller]
pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
