//! What an exploration goes on from: the given traces, or a new match.

use std::path::PathBuf;

use anyhow::{Context as _, ensure};
use netinput_analysis::explore::{Settings, Start, new_match};
use netinput_runner::choice::{Chooser, ignoring};
use netinput_runner::import::Holding;

use super::args::Args;
use crate::cli::console;
use crate::cli::context::{open_trace, shown};

/// The starts, and for each the game that was chosen, in words.
pub fn open(
    args: &Args,
    paths: &[PathBuf],
    chooser: &Chooser,
    settings: &Settings,
) -> anyhow::Result<(Vec<Start>, Vec<String>)> {
    if paths.is_empty() {
        return without_trace(args, chooser, settings).map(|opened| [opened].into_iter().unzip());
    }
    let from_trace = |path: &PathBuf| {
        let trace = open_trace(path, Holding::Whole)?;
        ensure!(!trace.ticks().is_empty(), "{} has no ticks to go on from", shown(path));
        let chosen = chooser.for_trace(&trace.header).with_context(|| shown(path))?;
        let second = args.against.second_build(chooser, Some(&trace.header))?.map(|second| second.game);
        Ok((Start { trace, game: chosen.game, second }, chosen.description))
    };
    paths.iter().map(from_trace).collect()
}

fn without_trace(args: &Args, chooser: &Chooser, settings: &Settings) -> anyhow::Result<(Start, String)> {
    let chosen = chooser.without_trace()?;
    ensure!(
        chosen.game.declares_input(),
        "the game declares no input, so give a trace or a log to start from"
    );
    chosen.game.warnings().iter().for_each(console::aside);
    let setup = args.setup.clone().unwrap_or_default().0;
    let trace = new_match(&*chosen.game, setup, settings)
        .context("cannot begin a match: give a trace to start from, or try --setup or --players")?;
    let game = ignoring(chosen.game, chooser.ignored(&trace.header)?);
    let second = args.against.second_build(chooser, Some(&trace.header))?.map(|second| second.game);
    Ok((Start { trace, game, second }, chosen.description))
}
