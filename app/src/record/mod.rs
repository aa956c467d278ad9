//! `netinput record`: recording another program's play.

mod args;
mod console;
mod plan;
mod playtest;
mod progress;

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use netinput_capture::desktop;
use netinput_formats::output::WriteError;
use netinput_formats::text;
use netinput_runner::game::{self, SharedGame};

pub use args::Args;
use console::Console;
pub use plan::Plan;
pub use playtest::Playtest;
pub use progress::{Notice, Progress};

/// The hidden subcommand that makes this program the child which listens to the desktop.
pub const LISTEN: &str = "listen-to-desktop";

/// Records until the time is up or the user stops it.
pub fn run(args: Args) -> anyhow::Result<()> {
    if args.list_windows {
        return list_windows();
    }
    let stop = Arc::new(AtomicBool::new(false));
    let stopper = Arc::clone(&stop);
    ctrlc::set_handler(move || stopper.store(true, Ordering::Relaxed))?;

    let plan = args.into_plan()?;
    let mut playtest = Playtest::start(plan.clone(), None)?;
    let mut console = Console::new(plan, playtest.progress());
    let result = playtest.run(|playtest| {
        console.show(playtest);
        !stop.load(Ordering::Relaxed)
    });
    console.show(&mut playtest);
    console.finish(playtest.progress(), result.is_ok());
    result
}

/// The bundled game for a program that has no declaration: the usual controls, and no match.
pub fn general_controls() -> anyhow::Result<SharedGame> {
    Ok(game::load_bundled("controls")?)
}

/// Why a recording's file was not finished, and what is left of it.
pub(crate) fn write_failure(error: Arc<WriteError>) -> anyhow::Error {
    match *error {
        WriteError::Replaced { .. } | WriteError::Lost { .. } => error.into(),
        _ => stopped_early(error.into()),
    }
}

fn stopped_early(cause: anyhow::Error) -> anyhow::Error {
    anyhow::anyhow!("recording has stopped: {cause:#}. What was written before can be opened.")
}

fn list_windows() -> anyhow::Result<()> {
    for window in desktop::open_windows()? {
        if writeln!(std::io::stdout(), "{}", text::printable(&window.title)).is_err() {
            break;
        }
    }
    Ok(())
}
