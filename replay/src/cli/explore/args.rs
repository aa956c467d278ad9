//! The arguments of `explore`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use netinput_analysis::explore::Settings;
use netinput_formats::PlayerId;
use netinput_formats::state::Plain;

use crate::cli::against_args::AgainstArgs;
use crate::cli::game_args::GameArgs;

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
    pub(super) traces: Vec<PathBuf>,
    /// How long to search
    #[arg(long, value_name = "N", default_value = "60", value_parser = seconds)]
    seconds: Duration,
    /// How long to shrink a fault for at most [default: half of the time that is left, and at least 30]
    #[arg(long, value_name = "N", value_parser = seconds)]
    shrink_seconds: Option<Duration>,
    /// The same seed invents the same play
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
    /// Stop after this many stretches of play, if the time is not up first
    #[arg(long, value_name = "N")]
    stretches: Option<NonZeroU64>,
    /// Where to write the trace of a fault [default: a new file in this folder]
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Replace that file if it is there
    #[arg(long, requires = "output")]
    pub(super) force: bool,
    /// Add the traces that reached new ground to this folder, as regression tests
    #[arg(long, value_name = "FOLDER")]
    pub(super) suite: Option<PathBuf>,
    /// How many players a new match has [default: 2]; with traces, how many may be in theirs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=PlayerId::COUNT as i64))]
    players: Option<u8>,
    /// What a new match starts from, as JSON
    #[arg(long, value_name = "JSON", conflicts_with = "traces", value_parser = json)]
    pub(super) setup: Option<Plain>,
    /// Never have a player leave
    #[arg(long)]
    no_leaves: bool,
    /// How many copies of the game play at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Print the result as one line of JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) game: GameArgs,
    #[command(flatten)]
    pub(super) against: AgainstArgs,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it is a number of seconds above 0")
}

fn json(text: &str) -> serde_json::Result<Plain> {
    serde_json::from_str(text)
}

impl Args {
    pub(super) fn settings(&self) -> Settings {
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
