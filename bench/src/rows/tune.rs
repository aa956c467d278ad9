//! Choosing an input delay for sixteen players, beside a plain replay of their match.

use anyhow::ensure;
use netinput_analysis::netcode::{Mode, Preset, Settings, tune};
use netinput_runner::Playback;
use netinput_runner::game::rust::source;
use netinput_runner::progress::UNWATCHED;

use super::synctest::{Replayed, with_setup};
use crate::measure::{Row, Unit, best_of};
use crate::workload::{Scale, Workload};

const RUNS: usize = 3;

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let trace = with_setup(&Workload::new("party", 16, 100, true, scale));
    let game = source::<Replayed>();
    let settings = Settings::new(Mode::Rollback).with_link(Preset::Wifi.link());
    let (all, tuning) = best_of(RUNS, || Ok(tune(&trace, &settings, None, UNWATCHED)?))?;
    ensure!(tuning.rows()[0].rollbacks > 0, "nothing rolled back");
    let (theirs, replayed) = best_of(RUNS, || Ok(Playback::new(game.open()?, &trace)?.compare()?))?;
    ensure!(replayed.first_bad.is_none() && replayed.agreed > 0, "the replay did not verify");
    let what = format!("`tune`, {} players, for each delay", trace.players().len());
    let ours = all / tuning.rows().len() as f64;
    Ok(vec![Row { what, unit: Unit::Seconds, ours, beside: "A plain replay", theirs, target: Some(3.0) }])
}
