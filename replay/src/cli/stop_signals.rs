//! Hearing that the user wants the program to stop, in time to finish its files.

use anyhow::Context as _;

/// Calls `stop` on another thread at each Ctrl+C or SIGTERM, and when the terminal closes. Call it once.
///
/// # Errors
///
/// If the system refuses a handler.
pub fn on_stop(stop: impl Fn() + Clone + Send + 'static) -> anyhow::Result<()> {
    ctrlc::set_handler(stop.clone()).context("cannot listen for Ctrl+C")?;
    #[cfg(windows)]
    on_console_close(stop).context("cannot listen for the terminal's closing")?;
    Ok(())
}

/// When a console closes, Windows ends the process as soon as a handler returns, which ctrlc's does at
/// once. tokio's never does, and that leaves five seconds. The later handler is the first to be asked.
#[cfg(windows)]
fn on_console_close(stop: impl Fn() + Send + 'static) -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let mut closing = tokio::signal::windows::ctrl_close()?;
    std::thread::Builder::new().spawn(move || {
        while runtime.block_on(closing.recv()).is_some() {
            stop();
        }
    })?;
    Ok(())
}
