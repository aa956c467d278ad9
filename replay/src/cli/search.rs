//! What the commands that search for a desync share: their verdict and reproducing trace.

use std::path::{Path, PathBuf};

use netinput_analysis::desync::{Hunt, SearchError, Verdict};
use netinput_formats::output::Existing;
use netinput_formats::trace::Trace;
use netinput_runner::game::GameSource;
use netinput_runner::import::Holding;
use netinput_runner::overwrite;
use netinput_runner::progress::Watcher;

use super::context::{Context, open_trace};
use super::game_args::GameArgs;
use super::progress::watched;
use super::{Exit, console};

/// Prints a verdict. In JSON an error is a verdict too, so that a script always has a line to read.
pub fn conclude(verdict: anyhow::Result<Verdict>, trace: &Path, json: bool) -> anyhow::Result<Exit> {
    match verdict {
        Ok(verdict) if json => console::say_json(&verdict).map(|()| (&verdict).into()),
        Ok(verdict) => console::say(&verdict).map(|()| (&verdict).into()),
        Err(error) if json => {
            console::say_json(&Verdict::error(trace.to_string_lossy(), format!("{error:#}")))?;
            Err(error)
        }
        Err(error) => Err(error),
    }
}

/// The arguments of a hunt for a new desync.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct HuntArgs {
    /// The trace whose inputs to play
    trace: PathBuf,
    /// Where to write the trace that reproduces a failure [default: a new file in this folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file if it is there
    #[arg(long, requires = "output")]
    force: bool,
    /// Print the verdict as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
}

impl HuntArgs {
    /// Runs the hunt that the command called `name` makes.
    pub fn run(
        &self,
        name: &str,
        context: &Context,
        hunt: impl FnOnce(&Trace, &dyn GameSource, Watcher<'_>) -> Result<Hunt, SearchError>,
    ) -> anyhow::Result<Exit> {
        let hunted = || {
            let existing = Existing::forced(self.force);
            if let Some(path) = &self.output {
                overwrite::check(path, existing, context.inputs([&self.trace], &self.game))?;
            }
            let trace = open_trace(&self.trace, Holding::Whole)?;
            let chosen = context.game_for(&self.game, &trace.header)?;
            let Hunt { mut verdict, reproducer } =
                watched(|| false, |watcher| hunt(&trace, &*chosen.game, watcher))?;
            if let Some(reproducer) = reproducer {
                let path = self.output.clone().unwrap_or_else(|| unused_name(name));
                match reproducer.save(&path, existing) {
                    Ok(()) => verdict.reproducer = Some(path.to_string_lossy().into()),
                    // The desync is worth telling of even where its trace has nowhere to go.
                    Err(error) => console::warn(error),
                }
            }
            verdict.game_source = Some(chosen.description);
            Ok(context.named(verdict, &self.trace, &self.game))
        };
        conclude(hunted(), &self.trace, self.json)
    }
}

/// A name for a command's trace that no file in this folder has.
pub fn unused_name(command: &str) -> PathBuf {
    let mut names = (1..).map(|number| PathBuf::from(format!("{command}-{number}.ron.zst")));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}
