//! `netinput record`: recording another program's play.

mod args;
mod console;

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use netinput_capture::desktop;
use netinput_formats::text;
use netinput_replay::cli::stop_signals::on_stop;
use netinput_runner::playtest::Playtest;

pub use args::Args;
use console::Console;

/// Records until the time is up or the user stops it.
pub fn run(args: Args) -> anyhow::Result<()> {
    if args.list_windows {
        return list_windows();
    }
    let stop = Arc::new(AtomicBool::new(false));
    let stopper = Arc::clone(&stop);
    on_stop(move || stopper.store(true, Ordering::Relaxed))?;

    let plan = args.into_plan()?;
    let mut playtest = Playtest::start(plan.clone(), None)?;
    let mut console = Console::new(plan, playtest.progress());
    let result = playtest.run(|playtest| {
        console.show(playtest);
        !stop.load(Ordering::Relaxed)
    });
    console.show(&mut playtest);
    console.finish(playtest.progress(), result.is_ok());
    Ok(result?)
}

fn list_windows() -> anyhow::Result<()> {
    for window in desktop::open_windows()? {
        if writeln!(std::io::stdout(), "{}", text::printable(&window.title)).is_err() {
            break;
        }
    }
    Ok(())
}
