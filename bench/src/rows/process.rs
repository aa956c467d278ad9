//! Verifying a trace of a game in another process: in batches, and with a reply for each tick.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use netinput_formats::trace::{Checksums, Trace};
use netinput_formats::{Checksum, PlayerId, Tick};
use netinput_runner::Playback;
use netinput_runner::game::rust::source;
use netinput_runner::process::{self, Launch, Program};
use serde::{Deserialize, Serialize};

use super::synctest::{Replayed, with_setup};
use crate::measure::{Row, Unit, best_of};
use crate::workload::{Input, Scale, Workload};

const SERVE: &str = "--serve";

/// The child's side of both runs.
pub fn serve() -> anyhow::Result<()> {
    Ok(process::serve(&*source::<Replayed>())?)
}

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (workload, target) in [(Workload::duel(scale), None), (Workload::party(scale), Some(0.2))] {
        let trace = with_setup(&workload);
        let (ours, batched) = best_of(5, || {
            let program = Program::start(Launch::direct(&std::env::current_exe()?, &[SERVE]))?;
            Ok(Playback::new(program.source(Some(&trace.header))?.open()?, &trace)?.compare()?)
        })?;
        let (theirs, checksums) = best_of(3, || tick_by_tick(&workload, &trace))?;
        ensure!(
            batched.agreed == scale.ticks && checksums == trace.body.checksums,
            "a process gave other checksums"
        );
        let what = format!("Process game, {}", workload.name);
        let beside = "One request and reply per tick";
        rows.push(Row { what, unit: Unit::Seconds, ours, beside, theirs, target });
    }
    Ok(rows)
}

#[derive(Serialize)]
struct Step {
    id: u64,
    op: &'static str,
    tick: Tick,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    inputs: BTreeMap<PlayerId, Vec<u64>>,
    then: &'static str,
}

#[derive(Deserialize)]
struct Reply {
    checksum: Option<Checksum>,
}

/// The same requests to the same child, at their cheapest: straight on the pipes, with no thread
/// between, no time-out and no pipeline.
fn tick_by_tick(workload: &Workload, trace: &Trace) -> anyhow::Result<Checksums> {
    let mut child = Command::new(std::env::current_exe()?)
        .arg(SERVE)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (mut stdin, stdout) =
        child.stdin.take().zip(child.stdout.take()).context("the child has no pipes")?;
    let mut stdout = BufReader::new(stdout);
    let mut line = String::new();
    let mut ask = |mut request: Vec<u8>| {
        request.push(b'\n');
        stdin.write_all(&request)?;
        line.clear();
        stdout.read_line(&mut line)?;
        anyhow::Ok(serde_json::from_str::<Reply>(&line)?.checksum)
    };
    let setup = ron::to_string(&trace.header.start.setup)?;
    ask(serde_json::to_vec(&serde_json::json!({"id": 0, "op": "start", "tick_rate": 60, "setup": setup}))?)?;
    let mut checksums = Checksums::default();
    let mut held = vec![Input::default().words(); workload.players];
    for (tick, inputs) in (0..).map(Tick).zip(workload.ticks()) {
        let mut changed = BTreeMap::new();
        for ((player, input), held) in PlayerId::all().zip(inputs).zip(&mut held) {
            let words = (0..).zip(input.words()).zip(std::mem::replace(held, input.words()));
            let list: Vec<_> = words
                .filter(|((_, word), was)| word != was)
                .flat_map(|((field, word), _)| [field, word.0])
                .collect();
            changed.extend((!list.is_empty()).then_some((player, list)));
        }
        let step = Step { id: tick.0 + 1, op: "step", tick, inputs: changed, then: "checksum" };
        checksums.push(tick, ask(serde_json::to_vec(&step)?)?.context("a reply has no checksum")?);
    }
    drop(stdin);
    child.wait()?;
    Ok(checksums)
}
