//! Every tab of the window, on each size and shape of match: the wait for it, and then a frame.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::ensure;
use netinput::model::Tab;

use crate::commands::{self, Case};
use crate::measure::Unit;
use crate::window::Window;
use crate::workload::Scale;

/// Each view's name, its tab, and whether the game is run against a second build.
const VIEWS: [(&str, Tab, bool); 6] = [
    ("Live", Tab::Live, false),
    ("Playtest", Tab::Playtest, false),
    ("Timeline", Tab::Timeline, false),
    ("Network", Tab::Network, false),
    ("Desync, a fault at the end", Tab::Desync, false),
    ("Desync, `--against`", Tab::Desync, true),
];

/// Prints a table with a row for each view, and a column for each case.
pub fn print_table(scale: Scale) -> anyhow::Result<()> {
    commands::print_recorded("Tab", VIEWS.map(|view| view.0), scale, |case, folder| {
        VIEWS.iter().map(|&(_, tab, is_against)| cell(tab, is_against, case, folder)).collect()
    })
}

/// The time from launch until the tab's slow work is done, and the median of its next frames.
fn cell(tab: Tab, is_against: bool, case: &Case, folder: &Path) -> anyhow::Result<String> {
    let against = is_against.then(|| commands::second_build(folder)).transpose()?;
    let game = if tab == Tab::Desync && !is_against { "faulty.purr" } else { "game.purr" };
    let is_live = matches!(tab, Tab::Live | Tab::Playtest);
    let launched = Instant::now();
    let mut window = Window::open(|launch| {
        launch.flags.game = Some(folder.join(game));
        launch.against = against;
        launch.file = (!is_live).then(|| folder.join("t.ron.zst"));
        launch.bots = if is_live { case.players as u8 - 1 } else { 0 };
        launch.tab = Some(tab);
    })?;
    let frame = |window: &mut Window| {
        std::thread::sleep(Duration::from_millis(5));
        window.frame(Vec::new())
    };
    // One job can start another, a frame or two after it ends.
    let mut ready = 0.0;
    let mut quiet = 0;
    while quiet < 10 {
        frame(&mut window);
        quiet = if window.app.model.jobs.running().is_empty() { quiet + 1 } else { 0 };
        ready = if quiet == 1 { launched.elapsed().as_secs_f64() } else { ready };
    }
    let model = &window.app.model;
    ensure!(
        model.tab == tab && (is_live || model.document.is_some()),
        "the {} tab is not shown",
        tab.title()
    );
    ensure!(model.against().is_some() == is_against, "the second build is not in use");
    let mut times: Vec<f64> = (0..100).map(|_| frame(&mut window)).collect();
    let median = *times.select_nth_unstable_by(50, f64::total_cmp).1;
    Ok(format!("{}, {}", Unit::Seconds.show(ready), Unit::Seconds.show(median)))
}
