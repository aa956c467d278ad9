//! The network figures that need no game, for sixteen players, beside a plain replay of their match.

use anyhow::ensure;
use netinput_analysis::netcode::{Mode, Preset, Settings, simulate, tune};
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
    let served = Settings::new(Mode::Server).with_link(Preset::Wifi.link());
    let (first_figures, _) = best_of(RUNS, || Ok(simulate(&trace, None, &served)?))?;
    let row = |what: &str, ours| Row {
        what: format!("{what}, {} players", trace.players().len()),
        unit: Unit::Seconds,
        ours,
        beside: "A plain replay",
        theirs,
        target: Some(3.0),
    };
    // Under `rollback` the tab shows the tuning first. Under `server` it waits for one delay's simulation.
    Ok(vec![
        row(
            "`tune` and the Network tab's first figures, rollback, for each delay",
            all / tuning.rows().len() as f64,
        ),
        row("`tune` and the Network tab's first figures, server, for each delay", first_figures),
    ])
}
