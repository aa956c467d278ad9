//! Which traces a run verifies.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, ensure};
use netinput_formats::text::{self, counted};
use netinput_formats::trace::{TraceError, TraceReader, is_trace_name, starts_like_a_trace};
use netinput_formats::{limits, report};
use netinput_runner::folder::{is_hidden, trace_candidates};
use netinput_runner::import::{is_log, is_log_name};

use crate::cli::console;
use crate::cli::context::shown;

/// The extensions that a log in a folder may have.
const LOG_ENDINGS: [&str; 7] = ["jsonl", "ndjson", "json", "log", "txt", "gz", "zst"];

/// One machine's share of a suite.
#[derive(Clone, Copy)]
pub struct Shard {
    number: usize,
    of: usize,
}

impl FromStr for Shard {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed =
            text.split_once('/').and_then(|(number, of)| Some((number.parse().ok()?, of.parse().ok()?)));
        match parsed {
            Some((number, of)) if (1..=of).contains(&number) => Ok(Self { number, of }),
            _ => Err("write it as I/N, with I from 1 to N, such as 2/4"),
        }
    }
}

/// The traces that some paths mean, in an order that is the same on every machine.
pub fn select(paths: &[PathBuf], shard: Option<Shard>) -> anyhow::Result<Vec<PathBuf>> {
    let mut traces = Vec::new();
    for path in paths {
        if path.is_dir() {
            let mut found =
                trace_candidates(path).with_context(|| format!("cannot read the folder {}", shown(path)))?;
            found.retain(|file| belongs_to_a_suite(file));
            ensure!(!found.is_empty(), "there is no trace under {}, so nothing was verified", shown(path));
            traces.extend(found.iter().flat_map(|file| opened_out(file)));
        } else {
            traces.extend(opened_out(path));
        }
    }
    let Some(Shard { number, of }) = shard else { return Ok(traces) };
    ensure!(
        number <= traces.len(),
        "shard {number}/{of} of {} is empty, so nothing was verified",
        counted(traces.len() as u64, "trace")
    );
    Ok(traces.into_iter().skip(number - 1).step_by(of).collect())
}

/// A report's traces. A broken report stands for itself, and gets its error in its turn.
fn opened_out(path: &Path) -> Vec<PathBuf> {
    report::traces_in(path).unwrap_or_else(|_| vec![path.into()])
}

/// Whether a file is a trace, a report or a log by its content, or a damaged one by its name.
fn belongs_to_a_suite(path: &Path) -> bool {
    let has_extension = |wanted: &str| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(wanted));
    let has_log_lines = is_log(path);
    if has_log_lines || is_log_name(path) && !is_hidden(path) {
        // A page of notes or a test's source can have a log's lines in it.
        let is_data = path.extension().is_none() || LOG_ENDINGS.into_iter().any(has_extension);
        // A log that a game began and never wrote to must fail. Other JSON Lines need not.
        let belongs = has_log_lines && is_data || path.metadata().is_ok_and(|file| file.len() == 0);
        if !belongs {
            console::aside(format_args!("Passing over {}, which is not a log.", shown(path)));
        }
        return belongs;
    }
    // Editors and macOS leave hidden files that have a trace's name and are no traces.
    let is_named = !is_hidden(path) && ["ron", "zst", "trace", "zip"].into_iter().any(has_extension);
    let is_foreign = || matches!(TraceReader::open(path), Err(TraceError::Foreign));
    let is_something_else = match File::open(path).and_then(starts_like_a_trace) {
        // A file that cannot be read may be a trace, and gets its error in its turn.
        Err(_) => false,
        // Not everything in zstd is a trace.
        Ok(true) => !is_trace_name(path) && is_foreign(),
        // Scripts and netinput.ron are RON too, and often lie beside the traces.
        Ok(false) if is_named => has_extension("ron") && is_foreign() && is_ron(path),
        Ok(false) => return report::traces_in(path).is_ok_and(|inside| inside != [path]),
    };
    if is_something_else {
        console::aside(format_args!("Passing over {}, which is not a trace.", shown(path)));
    }
    !is_something_else
}

fn is_ron(path: &Path) -> bool {
    text::read(path, limits::TRACE_BYTES)
        .is_ok_and(|text| ron::from_str::<serde::de::IgnoredAny>(&text).is_ok())
}
