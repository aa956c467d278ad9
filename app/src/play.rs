//! `netinput play`: sending a trace's keys and mouse to a window.

use std::io::{self, Write as _};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context as _, ensure};
use clap::ValueHint;
use netinput_capture::desktop::{self, PLAYBACK_CAUTION, Target};
use netinput_capture::play_script::PlayScript;
use netinput_formats::Tick;
use netinput_formats::text::printable;
use netinput_replay::cli::stop_signals::on_stop;
use netinput_runner::import::{self, Holding};

const EXAMPLES: &str = "\
Examples:
  netinput play playtest.ron.zst --window \"My Game\"
  netinput play playtest.ron.zst --window \"My Game\" --from 3600 --to 4200 --yes

It exits with 0 if it played to the end, and with 1 if it was stopped or declined.";

/// Plays a trace's keys and mouse into a window, with their recorded timing
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The trace, or a report that holds it
    #[arg(value_hint = ValueHint::FilePath)]
    trace: PathBuf,
    /// Play into the one window whose title contains this
    #[arg(long, value_name = "TITLE")]
    window: String,
    /// Start on this tick, by pressing what was held then
    #[arg(long, value_name = "TICK")]
    from: Option<u64>,
    /// End with this tick
    #[arg(long, value_name = "TICK")]
    to: Option<u64>,
    /// Do not ask first
    #[arg(long)]
    yes: bool,
}

/// Says what it will press and where, asks, and plays.
pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    ensure!(!args.window.trim().is_empty(), "--window needs a part of the window's title");
    let script = script(args)?;
    let window = desktop::only_window(desktop::open_windows()?, &args.window)?;
    let mut terminal = io::stderr();
    writeln!(terminal, "This will play {} into \"{}\".", args.trace.display(), printable(&window.title))?;
    script.describe().iter().try_for_each(|line| writeln!(terminal, "  {line}"))?;
    writeln!(terminal, "{PLAYBACK_CAUTION}")?;
    if !args.yes && !agrees()? {
        writeln!(terminal, "Nothing was played.")?;
        return Ok(ExitCode::FAILURE);
    }

    let stop = Arc::new(AtomicBool::new(false));
    let stopper = Arc::clone(&stop);
    on_stop(move || stopper.store(true, Ordering::Relaxed))?;
    let target = Target::Title(args.window.clone());
    let played = desktop::play(&script, &window, target, |_| !stop.load(Ordering::Relaxed))?;
    let _ = writeln!(io::stdout(), "{played}");
    Ok(if played.stop.is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn script(args: &Args) -> anyhow::Result<PlayScript> {
    let opened = import::open(&args.trace, Holding::Paged);
    let trace = opened.with_context(|| format!("cannot open {}", args.trace.display()))?.trace;
    let all = trace.ticks();
    for tick in args.from.into_iter().chain(args.to) {
        let last = all.end - 1;
        ensure!(
            all.contains(&Tick(tick)),
            "there is no tick {tick}: the trace runs from {} to {last}",
            all.start
        );
    }
    let ticks = args.from.map_or(all.start, Tick)..args.to.map_or(all.end, |last| Tick(last) + 1);
    ensure!(ticks.start < ticks.end || all.is_empty(), "--to is before --from");
    let script = PlayScript::of(&trace, ticks);
    ensure!(
        !script.steps.is_empty(),
        "there are no keys and no mouse to play. `netinput record` stores them"
    );
    Ok(script)
}

fn agrees() -> anyhow::Result<bool> {
    write!(io::stderr(), "Play it? [y/N] ")?;
    let mut answer = String::new();
    ensure!(
        io::stdin().read_line(&mut answer)? > 0,
        "nobody answered. To play without being asked, give --yes"
    );
    Ok(matches!(&*answer.trim().to_lowercase(), "y" | "yes"))
}
