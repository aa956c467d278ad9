//! `info`: what a trace holds.

use std::fmt::Write;
use std::path::PathBuf;

use netinput_analysis::findings::{Finding, findings, findings_in_game, is_cut_off, summary};
use netinput_analysis::overview;
use netinput_formats::text::printable;
use netinput_formats::trace::{Marker, Trace};
use netinput_runner::choice::ChoiceError;
use netinput_runner::import::Holding;
use serde::Serialize;
use serde_json::json;

use super::context::{Context, open_trace};
use super::game_args::GameArgs;
use super::{Exit, console, progress};

const EXAMPLE: &str = "\
Example:
  netinput-replay info trace.ron.zst

To find the presses that Sanitize took, it needs the game. It starts a command only if --exec gives one.";

/// Describes a trace: its game, players, length, markers and findings
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The trace
    trace: PathBuf,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let trace = open_trace(&args.trace, Holding::Paged)?;
    let in_game = match found_in_game(&trace, &args.game, context) {
        Err(error) if args.game.ask_for_a_game() => return Err(error),
        Err(error) => {
            let cause = format!("{error:#}");
            let cause = printable(cause.lines().next().unwrap_or_default());
            console::warn(format_args!("presses that Sanitize took are not listed: {cause}"));
            None
        }
        Ok(found) => found,
    };
    let sanitize_checked = in_game.is_some();
    let findings = in_game.unwrap_or_else(|| findings(&trace));
    match args.json {
        true => console::say_json(&as_json(&trace, findings, sanitize_checked))?,
        false => console::say(as_text(&trace, &findings, sanitize_checked)?.trim_end())?,
    }
    Ok(Exit::Ok)
}

/// The findings with the game's `Sanitize`. None if that would take a command which no flag gave.
fn found_in_game(trace: &Trace, flags: &GameArgs, context: &Context) -> anyhow::Result<Option<Vec<Finding>>> {
    let chosen = match context.chooser(flags).asking_first().for_trace(&trace.header) {
        Err(
            ChoiceError::NeedsApproval(_) | ChoiceError::NotAtHand { .. } | ChoiceError::NotListed { .. },
        ) => {
            return Ok(None);
        }
        chosen => chosen?,
    };
    Ok(Some(findings_in_game(trace, &mut *chosen.game.open()?, progress::NOTED)?))
}

/// The long lists are written as they are, with no tree of JSON made for them.
#[derive(Serialize)]
struct InfoJson<'a> {
    #[serde(flatten)]
    facts: serde_json::Value,
    markers: &'a [Marker],
    findings: Vec<Finding>,
    /// Whether the trace may show more findings than are listed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    more_findings: bool,
}

fn as_json(trace: &Trace, findings: Vec<Finding>, sanitize_checked: bool) -> InfoJson<'_> {
    let Trace { header, body, complete } = trace;
    let facts = json!({
        "game": header.game.name,
        "tick_rate": header.tick_rate,
        "ticks": body.tick_count(),
        "players": trace.players().iter().map(|player| header.player_ids.show(player)).collect::<Vec<_>>(),
        "complete": complete,
        "first_tick": body.ticks.start,
        "build": header.game.build,
        "os": header.os,
        "arch": header.arch,
        "local_player": header.local_player.map(|player| header.player_ids.show(player)),
        "checksums": body.checksums.len(),
        "device_events": body.events.iter().map(|events| events.len()).sum::<usize>(),
        "commands": body.commands.len(),
        "rollbacks": body.history.rollbacks(body.ticks.start).count(),
        "states": body.states.len(),
        "controls": header.controls,
        "all_controls": header.capture.all_controls,
        "any_window": header.capture.any_window,
        "sanitize_checked": sanitize_checked,
    });
    InfoJson { facts, markers: &body.markers, more_findings: is_cut_off(&findings), findings }
}

fn as_text(trace: &Trace, findings: &[Finding], sanitize_checked: bool) -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    for (label, fact) in overview::facts(trace) {
        writeln!(text, "{:<15}{fact}", format!("{label}:"))?;
    }
    for (index, marker) in trace.body.markers.iter().enumerate() {
        let time = trace.header.tick_rate.start_of(marker.tick);
        let label = if index == 0 { "Markers:" } else { "" };
        writeln!(text, "{label:<15}tick {} ({time})  {}", marker.tick, printable(&marker.note))?;
    }
    if !sanitize_checked {
        writeln!(
            text,
            "{:<15}not checked: give --game or --exec to find the presses that it took",
            "Sanitize:"
        )?;
    }
    for (index, line) in summary(findings, 10).iter().enumerate() {
        writeln!(text, "{:<15}{line}", if index == 0 { "Findings:" } else { "" })?;
    }
    Ok(text)
}
