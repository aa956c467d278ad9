//! `explore`: invents play, to find a desync, a crash or a NaN.

mod args;
mod report;
mod starts;
mod suite;

use std::sync::atomic::{AtomicBool, Ordering};

pub use args::Args;
use netinput_analysis::explore::explore;
use netinput_formats::output::Existing;
use netinput_runner::overwrite;
use report::Report;

use super::context::{Context, shown};
use super::headless::selection::select;
use super::progress::watched;
use super::search::{conclude, unused_name};
use super::stop_signals::on_stop;
use super::{Exit, console};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    match search(args, context) {
        Ok(report) if args.json => console::say_json(&report.json()?).map(|()| report.exit()),
        Ok(report) => console::say(&report).map(|()| report.exit()),
        Err(error) => conclude(Err(error), &args.traces.first().cloned().unwrap_or_default(), args.json),
    }
}

fn search(args: &Args, context: &Context) -> anyhow::Result<Report> {
    let chooser = context.chooser(&args.game);
    let paths = select(&args.traces, None)?;
    let existing = Existing::forced(args.force);
    if let Some(path) = &args.output {
        overwrite::check(
            path,
            existing,
            args.against.with_files(&chooser, context.inputs(&paths, &args.game)),
        )?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        anyhow::ensure!(
            folder.is_none_or(|folder| folder.is_dir()),
            "there is no folder for {}",
            shown(path)
        );
    }
    args.suite.iter().try_for_each(|folder| suite::prepare(folder))?;
    let settings = args.settings();
    let (starts, game_sources) = starts::open(args, &paths, &chooser, &settings)?;
    on_stop(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Exit::Error as i32);
        }
        console::aside("stopping, to tell what has been found so far");
    })?;
    let stopped = || INTERRUPTED.load(Ordering::Relaxed);
    let exploration = watched(stopped, |watcher| explore(&starts, &settings, watcher))?;

    let start = exploration.finding.as_ref().map_or(0, |finding| finding.start);
    let mut written = None;
    if let Some(finding) = &exploration.finding {
        let path = args.output.clone().unwrap_or_else(|| unused_name("explore"));
        // The fault is worth telling of even where its trace has nowhere to go.
        written = finding.trace.save(&path, existing).map_err(console::warn).ok().map(|()| path);
    }
    let suite = args.suite.as_ref().map(|folder| suite::write(folder, &exploration.suite));
    let suite = match suite.transpose() {
        Err(error) if exploration.finding.is_some() => {
            console::warn(format_args!("{error:#}"));
            None
        }
        added => added?,
    };
    Ok(Report {
        exploration,
        seed: args.seed,
        written: written.map(|path| path.to_string_lossy().into()),
        suite: args.suite.clone().zip(suite),
        game_source: game_sources[start].clone(),
        against: args.against.command.clone(),
        invocation: context.invocation(&args.game),
    })
}
