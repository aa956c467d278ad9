//! Which traces a run verifies.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, ensure};
use netinput_formats::report;
use netinput_formats::text::counted;
use netinput_formats::trace::{TraceError, TraceReader, is_trace_name};

use crate::cli::console;
use crate::cli::context::shown;
use crate::folder::{Links, files_under};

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
            let found = files_under(path, Links::Follow, belongs_to_a_suite)
                .with_context(|| format!("cannot read the folder {}", shown(path)))?;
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

fn belongs_to_a_suite(path: &Path) -> bool {
    let ends_in = |wanted: &str| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(wanted));
    // Scripts and netinput.ron are RON too, and often lie beside the traces.
    if ends_in("ron") && is_trace_name(path) && matches!(TraceReader::open(path), Err(TraceError::Foreign)) {
        console::aside(format_args!("Passing over {}, which is not a trace.", shown(path)));
        return false;
    }
    is_trace_name(path) || ends_in("zip")
}
