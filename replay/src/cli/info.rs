//! `info`: what a trace holds.

use std::fmt::Write;
use std::path::PathBuf;

use netinput_analysis::findings::{Finding, findings, is_cut_off, summary};
use netinput_analysis::overview;
use netinput_formats::text::printable;
use netinput_formats::trace::{Marker, Trace};
use netinput_runner::import::Holding;
use serde::Serialize;
use serde_json::json;

use super::context::open_trace;
use super::{Exit, console};

/// Describes a trace: its game, players, length, markers and findings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netinput-replay info trace.ron.zst")]
pub struct Args {
    /// The trace
    trace: PathBuf,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let trace = open_trace(&args.trace, Holding::Paged)?;
    if args.json { console::say_json(&as_json(&trace)) } else { console::say(as_text(&trace)?.trim_end()) }?;
    Ok(Exit::Ok)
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

fn as_json(trace: &Trace) -> InfoJson<'_> {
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
    });
    let findings = findings(trace);
    InfoJson { facts, markers: &body.markers, more_findings: is_cut_off(&findings), findings }
}

fn as_text(trace: &Trace) -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    for (label, fact) in overview::facts(trace) {
        writeln!(text, "{:<15}{fact}", format!("{label}:"))?;
    }
    for (index, marker) in trace.body.markers.iter().enumerate() {
        let time = trace.header.tick_rate.start_of(marker.tick);
        let label = if index == 0 { "Markers:" } else { "" };
        writeln!(text, "{label:<15}tick {} ({time})  {}", marker.tick, printable(&marker.note))?;
    }
    for (index, line) in summary(&findings(trace), 10).iter().enumerate() {
        writeln!(text, "{:<15}{line}", if index == 0 { "Findings:" } else { "" })?;
    }
    Ok(text)
}
