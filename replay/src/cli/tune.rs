//! `tune`: how much input delay to ship with.

use std::path::PathBuf;

use netinput_analysis::netcode::{Mode, Preset, Settings, Tuning, tune};
use netinput_formats::text::counted;
use netinput_runner::import::Holding;
use serde_json::json;

use super::context::open_trace;
use super::simulate::flags::{LinkFlags, NETCODE, by_flag};
use super::{Exit, console, progress};

const EXAMPLES: &str = "\
Examples:
  netinput-replay tune match.ron.zst
  netinput-replay tune match.ron.zst --delay 60 --jitter 10 --loss 2 --window 6

With no link flags it tries every preset. A link's delay is one way: half of the ping. It runs no game.";

/// Tries each input delay on a trace's inputs, and recommends one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("mode", |mode| mode.required(false).default_value("rollback")))]
pub struct Args {
    /// The trace
    trace: PathBuf,
    /// Print a line of JSON for each link
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    links: LinkFlags,
    /// The longest input delay to try [default: 8, or what hides the slowest link]
    #[arg(help_heading = NETCODE, long, value_name = "TICKS")]
    max_input_delay: Option<u32>,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let trace = open_trace(&args.trace, Holding::Whole)?;
    let flagged = args.links.settings(&trace).map_err(by_flag)?;
    let presets: Vec<Option<Preset>> = match args.links.describe_a_link() {
        true => vec![None],
        false => Preset::REAL.map(Some).into(),
    };
    let mut summary = Vec::new();
    for preset in presets {
        let settings = preset.map_or(flagged.clone(), |preset| flagged.clone().with_link(preset.link()));
        let tuned =
            progress::watched(|| false, |watcher| tune(&trace, &settings, args.max_input_delay, watcher));
        let tuning = tuned.map_err(by_flag)?;
        if args.json {
            console::say_json(&as_json(&tuning, &settings, preset))?;
            continue;
        }
        let mut links = trace.players().iter().map(|player| settings.links[player.index()]);
        let first = links.next().unwrap_or_default();
        let link = match preset {
            Some(preset) => format!("{}: {first}", preset.name()),
            None if links.all(|link| link == first) => format!("The link: {first}"),
            None => "Each player's own link".into(),
        };
        console::say(format_args!("{link}. {}.\n\n{}", model(&settings), table(&tuning, settings.mode)))?;
        if let Some(preset) = preset {
            let delay = tuning.in_words(tuning.recommended().input_delay);
            let caveat = if tuning.is_smooth() { "" } else { ", which is not enough" };
            summary.push(format!("  {:<12}{delay}{caveat}", preset.name()));
            console::say("")?;
        }
    }
    if !summary.is_empty() {
        console::say(format_args!("Recommended input delay, by link:\n{}", summary.join("\n")))?;
    }
    Ok(Exit::Ok)
}

fn as_json(tuning: &Tuning, settings: &Settings, preset: Option<Preset>) -> serde_json::Value {
    json!({
        "link": preset.map(Preset::name),
        "mode": settings.mode,
        "rows": tuning.rows(),
        "recommended": tuning.recommended().input_delay,
        "smooth": tuning.is_smooth(),
        "reason": tuning.reason(),
    })
}

fn model(settings: &Settings) -> String {
    match settings.mode {
        Mode::Server => "Server model".into(),
        Mode::Rollback => format!("Rollback, with a window of {}", counted(settings.window.into(), "tick")),
    }
}

fn table(tuning: &Tuning, mode: Mode) -> String {
    let best = tuning.recommended();
    let shows_lost = mode == Mode::Server;
    let lost = if shows_lost { "  Lost presses" } else { "" };
    let mut lines =
        vec![format!("  Input delay  Stalled ticks  Of the time  Rollbacks  Typical  Worst{lost}")];
    for row in tuning.rows() {
        let mark = if row == best { '>' } else { ' ' };
        let lost = if shows_lost { format!("{:>14}", row.lost_presses) } else { String::new() };
        lines.push(format!(
            "{mark} {:>2} {:>5} ms{:>15}{:>13}{:>11}{:>9}{:>7}{lost}",
            row.input_delay,
            tuning.milliseconds(row.input_delay),
            row.stalls,
            row.stalled_percent(),
            row.rollbacks,
            row.typical_rollback,
            row.max_rollback,
        ));
    }
    lines.push(format!("\nRecommended: {}. {}", tuning.in_words(best.input_delay), tuning.reason()));
    lines.join("\n")
}
