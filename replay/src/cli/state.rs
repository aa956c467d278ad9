//! `state`: the state after a tick, or what each system did in it.

use std::fmt::Write;
use std::io::{self, BufWriter};
use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use netinput_formats::game::{FieldChange, SystemRun};
use netinput_formats::state::Plain;
use netinput_formats::text::printable;
use netinput_formats::trace::{Digest, Trace};
use netinput_formats::{PlayerIds, Slot, Tick, Value};
use netinput_runner::Playback;
use netinput_runner::import::Holding;
use netinput_runner::progress::Progress;
use serde::Serialize;

use super::context::{Context, open_trace};
use super::game_args::GameArgs;
use super::{Exit, console, progress};

const TICKS_BETWEEN_NOTES: u64 = 1024;
/// Each leaf repeats the keys above it, so a small state can have paths of many gigabytes.
const MOST_PATH_BYTES: usize = 1 << 30;

/// Prints the state after a tick
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netinput-replay state trace.ron.zst --tick 120 --by-system")]
pub struct Args {
    /// The trace
    trace: PathBuf,
    /// The tick
    #[arg(long, value_name = "N")]
    tick: u64,
    /// Print what each system changed during the tick, and whose input it read
    #[arg(long)]
    by_system: bool,
    /// Print one flat JSON object, or with --by-system a line for each system
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let trace = open_trace(&args.trace, Holding::Paged)?;
    let tick = Tick(args.tick);
    let ticks = trace.ticks();
    ensure!(!ticks.is_empty(), "the trace has no ticks");
    ensure!(
        ticks.contains(&tick),
        "the trace has no tick {tick}: it runs from {} to {}",
        ticks.start,
        ticks.end - 1
    );
    let chosen = match args.by_system {
        true => Some(context.game_for(&args.game, &trace.header)?),
        false => context.game_if_at_hand(&args.game, &trace.header)?,
    };
    let Some(chosen) = chosen else { return print_state(&*stored_state(&trace, tick)?, args.json) };

    let mut playback = Playback::new(chosen.game.open()?, &trace)?;
    while playback.next_tick() < tick {
        let done = playback.next_tick() - ticks.start;
        progress::NOTED.report(Progress { stage: "replaying", done, total: tick - ticks.start })?;
        playback.run_until(tick.min(playback.next_tick() + TICKS_BETWEEN_NOTES))?;
    }
    let runs =
        if args.by_system { playback.step_by_system()? } else { playback.step().map(|()| Vec::new())? };
    if let Some(recorded) = trace.body.checksums.get(tick)
        && recorded != Digest::of(tick, playback.running().checksum()?)
    {
        console::warn(format_args!(
            "this is the state in {}; its checksum is not the recorded one",
            printable(&chosen.description)
        ));
    }
    if !args.by_system {
        return print_state(&playback.running().game().state()?, args.json);
    }
    let ids = &trace.header.player_ids;
    for run in &runs {
        if args.json {
            console::say_json(&RunJson::of(run, ids))
        } else {
            console::say(describe(run, ids)?)
        }?;
    }
    Ok(Exit::Ok)
}

fn stored_state(trace: &Trace, tick: Tick) -> anyhow::Result<std::sync::Arc<Value>> {
    let advice = "name the game with --game or --exec, or list it in netinput.ron";
    if let Some(state) = trace.body.states.get(tick)? {
        return Ok(state);
    }
    match trace.body.states.ticks().min_by_key(|stored| stored.0.abs_diff(tick.0)) {
        Some(nearest) => Err(anyhow!(
            "the game is not at hand, and the nearest stored state is of tick {nearest}: {advice}"
        )),
        None => Err(anyhow!("the game is not at hand, and the trace stores no states: {advice}")),
    }
}

fn print_state(state: &Value, json: bool) -> anyhow::Result<Exit> {
    if state.is_map() && state.is_leaf() {
        console::say(if json { "{}" } else { "The match has no state." })?;
        return Ok(Exit::Ok);
    }
    let mut path_bytes = 0_usize;
    state.for_each_leaf(&mut |path, _| path_bytes = path_bytes.saturating_add(path.spelt_length()));
    ensure!(path_bytes <= MOST_PATH_BYTES, "the state's paths would take more than 1 GiB to print");
    console::written(write_leaves(state, json, BufWriter::new(io::stdout().lock())))?;
    Ok(Exit::Ok)
}

fn write_leaves(state: &Value, json: bool, mut out: impl io::Write) -> io::Result<()> {
    let mut separator = '{';
    let mut write_leaf = |path: String, leaf: &Value| -> io::Result<()> {
        if !json {
            return writeln!(out, "{} = {leaf}", printable(&path));
        }
        write!(out, "{}{}:", std::mem::replace(&mut separator, ','), serde_json::to_string(&path)?)?;
        Ok(serde_json::to_writer(&mut out, &Plain(leaf))?)
    };
    let mut written = Ok(());
    state.for_each_leaf(&mut |path, leaf| {
        if written.is_ok() {
            written = write_leaf(path.to_string(), leaf);
        }
    });
    written?;
    out.write_all(if json { b"}\n" } else { b"" })?;
    out.flush()
}

fn describe(run: &SystemRun, ids: &PlayerIds) -> Result<String, std::fmt::Error> {
    let mut text = printable(&run.name).into_owned();
    run.trigger.iter().try_for_each(|trigger| write!(text, ", on {}", printable(trigger)))?;
    run.place.iter().try_for_each(|place| write!(text, " ({place})"))?;
    for read in &run.reads {
        let reader = read.entity.map_or_else(String::new, |index| format!("#{index} "));
        write!(text, "\n  {reader}read the input of {}", ids.describe(read.slot))?;
    }
    for FieldChange { path, from, to } in &run.changes {
        let [from, to] =
            [from, to].map(|value| value.as_ref().map_or_else(|| "(none)".into(), Value::to_string));
        write!(text, "\n  {}: {from} -> {to}", printable(path))?;
    }
    text.push_str(if run.changes.is_empty() { "\n  changed nothing" } else { "" });
    Ok(text)
}

#[derive(Serialize)]
struct RunJson<'a> {
    system: &'a str,
    place: Option<&'a netinput_formats::game::Place>,
    trigger: Option<&'a str>,
    reads: Vec<serde_json::Value>,
    changes: Vec<ChangeJson<'a>>,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    path: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<Plain<&'a Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<Plain<&'a Value>>,
}

impl<'a> RunJson<'a> {
    fn of(run: &'a SystemRun, ids: &PlayerIds) -> Self {
        let whose =
            |slot: Slot| slot.player().map_or("server".into(), |player| serde_json::json!(ids.show(player)));
        let change = |change: &'a FieldChange| ChangeJson {
            path: &change.path,
            from: change.from.as_ref().map(Plain),
            to: change.to.as_ref().map(Plain),
        };
        Self {
            system: &run.name,
            place: run.place.as_ref(),
            trigger: run.trigger.as_deref(),
            reads: run
                .reads
                .iter()
                .map(|read| serde_json::json!({"entity": read.entity, "input": whose(read.slot)}))
                .collect(),
            changes: run.changes.iter().map(change).collect(),
        }
    }
}
