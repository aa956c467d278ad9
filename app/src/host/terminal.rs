//! Errors that are logged: the window's own go to the terminal, and eframe's are kept.

use std::io::Write as _;
use std::sync::OnceLock;

use log::{Level, LevelFilter, Log, Metadata, Record};

/// Under an event loop that is not its own, eframe only logs why it gave up.
static FATAL: OnceLock<String> = OnceLock::new();

struct Terminal;

impl Log for Terminal {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() == Level::Error
    }

    fn log(&self, record: &Record<'_>) {
        let text = record.args().to_string();
        if let Some(cause) = text.strip_prefix("Exiting because of error: ") {
            FATAL.get_or_init(|| cause.into());
        } else if record.target() == "netinput" {
            let _ = writeln!(std::io::stderr(), "error: {text}");
        }
    }

    fn flush(&self) {}
}

pub(super) fn install() {
    if log::set_logger(&Terminal).is_ok() {
        log::set_max_level(LevelFilter::Error);
    }
}

/// Why eframe ended the event loop, if it did so for an error.
pub(super) fn fatal_error() -> Option<&'static str> {
    FATAL.get().map(String::as_str)
}
