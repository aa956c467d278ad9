//! `debug`: stops the user's own debugger just before the bad tick.

use std::path::PathBuf;

use anyhow::{Context as _, bail, ensure};
use netinput_analysis::desync::{self, Desync, SearchError};
use netinput_formats::Tick;
use netinput_formats::trace::Trace;
use netinput_runner::choice::{Chosen, Origin, ignoring};
use netinput_runner::game::{Breakpoint, SharedGame};
use netinput_runner::import::Holding;
use netinput_runner::process::{Launch, Program};

use super::context::{Context, open_trace, shown};
use super::game_args::GameArgs;
use super::progress::watched;
use super::{Exit, console};

/// Runs the game up to the bad tick, by way of the run that fails, and stops there for a debugger
///
/// Start a Rust game's own program under the debugger. Without one, and for a game in another
/// process, it prints the process to attach to and waits for Enter.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gdb -ex run --args target/debug/my-replay debug match.ron.zst\n  \
                        netinput-replay debug match.ron.zst --tick 103 --exec ./my-game")]
pub struct Args {
    /// The trace to run
    trace: PathBuf,
    /// Stop before this tick, in place of the first bad one
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let name = shown(&args.trace);
    let trace = open_trace(&args.trace, Holding::Paged)?;
    let asked = args.tick.map(Tick);
    let ticks = trace.ticks();
    if let Some(tick) = asked.filter(|tick| !ticks.contains(tick)) {
        ensure!(!ticks.is_empty(), "{name} has no ticks");
        bail!("{name} has ticks {} to {}, and no tick {tick}", ticks.start, ticks.end - 1);
    }
    let chosen = context.game_for(&args.game, &trace.header)?;
    ensure!(
        chosen.game.sandbox().is_none(),
        "a declared game runs in a sandbox, where no debugger can follow it: `state --tick N --by-system` \
         shows what each of its systems does in a tick"
    );
    let found = find_desync(&trace, &chosen, &name, asked.is_some())?;
    let tick = asked
        .or(found.as_ref().map(|desync| desync.tick))
        .with_context(|| format!("{name} has no bad tick: say where to stop with --tick N"))?;
    let run = desync::run_to_debug(&trace, found.as_ref());
    let place = format!("before tick {tick} ({})", run.label());
    desync::debug(&trace, &*chosen.game, run, tick, |process| await_debugger(process, &place))?;
    console::say(format_args!("Tick {tick} has run."))?;
    Ok(if found.is_some() { Exit::Desync } else { Exit::Ok })
}

/// A trace that cannot be verified, as when the game crashes, can still be run to a tick that was asked for.
fn find_desync(trace: &Trace, chosen: &Chosen, name: &str, has_tick: bool) -> anyhow::Result<Option<Desync>> {
    let game = in_other_processes(chosen, trace)?;
    let verdict = match watched(|| false, |watcher| desync::verify_watched(trace, &*game, watcher)) {
        Err(error) if has_tick => {
            console::warn(error);
            return Ok(None);
        }
        Err(SearchError::Game(error)) => {
            bail!("{error}\nTo stop before a tick of your choice, add --tick N.")
        }
        verdict => verdict?,
    };
    console::say(format_args!("{name}: {}", verdict.headline()))?;
    if let Some(probes) = verdict.desync().and_then(|desync| desync.probes.as_ref()) {
        console::say(format_args!(
            "The first probe that differs is {}, in tick {}.",
            probes.probe().site,
            probes.tick
        ))?;
    }
    Ok(verdict.desync().cloned())
}

/// The search must not run a game that is built in here: it would hit the user's breakpoints, and
/// change the game's statics.
fn in_other_processes(chosen: &Chosen, trace: &Trace) -> anyhow::Result<SharedGame> {
    if chosen.origin != Origin::BuiltIn {
        return Ok(chosen.game.clone());
    }
    let served = Program::start(Launch::direct(&std::env::current_exe()?, &["serve"]))?;
    Ok(ignoring(served.source(Some(&trace.header))?, chosen.game.ignored().clone()))
}

fn await_debugger(process: u32, place: &str) {
    // With nobody to read or to answer, the tick simply runs.
    if process == std::process::id() && Breakpoint::has_debugger() {
        let _ = console::say(format_args!("Stopping {place}. Set a breakpoint in the game, and continue."));
    } else {
        let _ = console::say(format_args!(
            "The game waits {place}, in process {process}.\n\
             Attach your debugger, set a breakpoint in the game and continue. Then press Enter here."
        ));
        let _ = std::io::stdin().read_line(&mut String::new());
    }
}
