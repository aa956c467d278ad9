//! The command line of `netinput record`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use netinput_capture::Pairing;
use netinput_capture::desktop::{Hotkeys, Key, Target};
use netinput_formats::output::Existing;
use netinput_formats::{Micros, PlayerId, TickRate, limits};
use netinput_runner::playtest::{Plan, general_controls};
use netinput_runner::{game, overwrite};

const EXAMPLES: &str = "\
Examples:
  netinput record -o playtest.ron.zst --window \"My Game\" --pictures
  netinput record -o playtest.ron.zst --window \"My Game\" --game input.purr --marker-key f9
  netinput record -o pads.ron.zst --seconds 60";

/// Records another program's play: gamepads always, and the keyboard and mouse of one window
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The trace to write
    #[arg(short, long, value_name = "TRACE", required_unless_present = "list_windows")]
    output: Option<PathBuf>,
    /// The game, which says which controls are stored [default: the bundled controls.purr]
    #[arg(long, value_name = "FILE")]
    game: Option<PathBuf>,
    /// Stop after this long, and not only on Ctrl+C
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<Micros>,
    /// Record the keyboard and mouse while a window whose title contains this has the focus
    #[arg(long, value_name = "TITLE", value_parser = title)]
    window: Option<String>,
    /// Record the keyboard and mouse in every window, password prompts included
    #[arg(long, conflicts_with = "window")]
    any_window: bool,
    /// Also keep pictures of that window, while it has the focus, in TRACE.pictures
    #[arg(long, requires = "window", conflicts_with = "any_window")]
    pictures: bool,
    /// Store every control, and not only those that the game reads
    #[arg(long)]
    all_controls: bool,
    /// Ticks a second, such as 59.94 [default: the game's, or 60]
    #[arg(long, value_name = "N")]
    tick_rate: Option<TickRate>,
    /// The first gamepad's player. The keyboard and mouse are player 0's
    #[arg(long, value_name = "PLAYER", default_value_t, value_parser = player)]
    first_pad: PlayerId,
    /// The key that pauses and carries on
    #[arg(long, value_name = "KEY", default_value_t = Hotkeys::default().pause)]
    pause_key: Key,
    /// The key that drops a marker
    #[arg(long, value_name = "KEY", default_value_t = Hotkeys::default().marker)]
    marker_key: Key,
    /// Replace the trace if it exists
    #[arg(long)]
    force: bool,
    /// Print the titles of the open windows, and record nothing
    #[arg(long, exclusive = true)]
    pub(super) list_windows: bool,
}

impl Args {
    pub(super) fn into_plan(self) -> anyhow::Result<Plan> {
        let mut pairing = Pairing::default();
        pairing.reserve(PlayerId::all().take(self.first_pad.index()).collect());
        let path = self.output.context("name the trace to write with -o")?;
        let existing = Existing::forced(self.force);
        overwrite::check(&path, existing, &self.game)?;
        let game = match self.game {
            Some(path) => game::load_declared(&game::prefer_file(".".as_ref(), &path))?,
            None => general_controls()?,
        };
        Ok(Plan {
            path,
            existing,
            tick_rate: self.tick_rate.or(game.tick_rate()).unwrap_or_default(),
            game,
            length: self.seconds,
            target: self.window.map(Target::Title).or(self.any_window.then_some(Target::Anywhere)),
            all_controls: self.all_controls,
            pictures: self.pictures,
            hotkeys: Hotkeys { pause: self.pause_key, marker: self.marker_key },
            pairing,
        })
    }
}

fn seconds(text: &str) -> anyhow::Result<Micros> {
    let length = Duration::try_from_secs_f64(text.parse()?).ok().filter(|length| !length.is_zero());
    Ok(length.context("it must be more than 0")?.into())
}

fn title(text: &str) -> anyhow::Result<String> {
    ensure!(!text.trim().is_empty(), "that would match nearly every window. For that, use --any-window");
    Ok(text.into())
}

fn player(text: &str) -> anyhow::Result<PlayerId> {
    let number = text.parse()?;
    let last = limits::DECLARED_PLAYERS - 1;
    anyhow::ensure!(number <= last, "there is no player {number}: players run from 0 to {last}");
    Ok(PlayerId::new(number)?)
}
