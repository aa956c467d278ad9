//! `explore`: invents play, to find a desync, a crash or a NaN.

mod report;
mod starts;
mod suite;

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use netinput_analysis::explore::{Settings, explore};
use netinput_formats::PlayerId;
use netinput_formats::output::Existing;
use netinput_formats::state::Plain;
use netinput_runner::overwrite;
use report::Report;

use super::against_args::AgainstArgs;
use super::context::{Context, shown};
use super::game_args::GameArgs;
use super::headless::selection::select;
use super::progress::watched;
use super::search::{conclude, unused_name};
use super::stop_signals::on_stop;
use super::{Exit, console};

const EXAMPLES: &str = "\
Examples:
  netinput-replay explore traces --seconds 600 --seed 7 -o found.ron.zst
  netinput-replay explore --game game.purr --suite traces/explored";

/// Invents play, to find a desync, a crash or a state that turns NaN
///
/// It goes on from the states that are new in some way, and checks each stretch of play under rollback.
/// A fault is shrunk and written as a trace. Ctrl+C stops the search.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Traces, reports and folders to start from; with none, a new match of a game that declares its input
    #[arg(value_name = "TRACE")]
    traces: Vec<PathBuf>,
    /// How long to search
    #[arg(long, value_name = "N", default_value = "60", value_parser = seconds)]
    seconds: Duration,
    /// How long to shrink a fault for at most [default: half of the time that is left, and at least 30]
    #[arg(long, value_name = "N", value_parser = seconds)]
    shrink_seconds: Option<Duration>,
    /// The same seed invents the same play
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop after this many stretches of play, if the time is not up first
    #[arg(long, value_name = "N")]
    stretches: Option<NonZeroU64>,
    /// Where to write the trace of a fault [default: a new file in this folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file if it is there
    #[arg(long, requires = "output")]
    force: bool,
    /// Add the traces that reached new ground to this folder, as regression tests
    #[arg(long, value_name = "FOLDER")]
    suite: Option<PathBuf>,
    /// How many players a new match has [default: 2]; with traces, how many may be in theirs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=PlayerId::COUNT as i64))]
    players: Option<u8>,
    /// What a new match starts from, as JSON
    #[arg(long, value_name = "JSON", conflicts_with = "traces", value_parser = json)]
    setup: Option<Plain>,
    /// Never have a player leave
    #[arg(long)]
    no_leaves: bool,
    /// How many copies of the game play at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    against: AgainstArgs,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it is a number of seconds above 0")
}

fn json(text: &str) -> serde_json::Result<Plain> {
    serde_json::from_str(text)
}

impl Args {
    fn settings(&self) -> Settings {
        let jobs = self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into()));
        Settings {
            seed: self.seed,
            time: self.seconds,
            shrinking_time: self.shrink_seconds,
            stretches: self.stretches.map(NonZeroU64::get),
            jobs: jobs.unwrap_or(Settings::default().jobs),
            players: self.players.map(usize::from),
            leaves: !self.no_leaves,
            suite: self.suite.is_some(),
        }
    }
}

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
