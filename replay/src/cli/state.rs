//! `state`: the state after a tick, or what each system did in it.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use netinput_analysis::desync::Progress;
use netinput_formats::game::{FieldChange, SystemRun};
use netinput_formats::state::Plain;
use netinput_formats::text::printable;
use netinput_formats::trace::{Digest, Trace};
use netinput_formats::{PlayerIds, Slot, Tick, Value};
use netinput_runner::Playback;
use netinput_runner::choice::GameFlags;
use serde::Serialize;

use super::context::{Context, open_trace};
use super::{Exit, console, progress};

const TICKS_BETWEEN_NOTES: u64 = 1024;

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
    game: GameFlags,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let (trace, tick) = (open_trace(&args.trace)?, Tick(args.tick));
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
        progress::note(Progress { stage: "replaying", done, total: tick - ticks.start });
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
    let flat = state.flatten();
    if json {
        console::say_json(&Plain(flat))?;
    } else {
        let lines: Vec<_> =
            flat.entries().iter().map(|(path, value)| format!("{} = {value}", printable(path))).collect();
        console::say(if lines.is_empty() { "The match has no state.".into() } else { lines.join("\n") })?;
    }
    Ok(Exit::Ok)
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
