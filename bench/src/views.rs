//! Every tab of the window, on each size and shape of match: the wait for it, and then a frame.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::ensure;
use netinput::model::Tab;

use crate::commands::{self, Case};
use crate::measure::Unit;
use crate::window::Window;
use crate::workload::Scale;

const TABS: [Tab; 5] = [Tab::Live, Tab::Playtest, Tab::Timeline, Tab::Network, Tab::Desync];

/// Prints a table with a row for each tab, and a column for each case.
pub fn print_table(scale: Scale) -> anyhow::Result<()> {
    let cases = Case::all(scale);
    let column = |case: &Case| {
        let folder = tempfile::tempdir()?;
        case.write_files(folder.path())?;
        commands::run(folder.path(), commands::RECORD, 0)?;
        TABS.iter().map(|&tab| cell(tab, case, folder.path())).collect()
    };
    let columns = cases.iter().map(column).collect::<anyhow::Result<Vec<_>>>()?;
    commands::print_columns("Tab", TABS.map(Tab::title), &cases, &columns);
    Ok(())
}

/// The time from launch until the tab's slow work is done, and the median of its next frames.
fn cell(tab: Tab, case: &Case, folder: &Path) -> anyhow::Result<String> {
    let is_live = matches!(tab, Tab::Live | Tab::Playtest);
    let launched = Instant::now();
    let mut window = Window::open(|launch| {
        launch.flags.game = Some(folder.join(if tab == Tab::Desync { "faulty.purr" } else { "game.purr" }));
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
    let mut times: Vec<f64> = (0..100).map(|_| frame(&mut window)).collect();
    let median = *times.select_nth_unstable_by(50, f64::total_cmp).1;
    Ok(format!("{}, {}", Unit::Seconds.show(ready), Unit::Seconds.show(median)))
}
