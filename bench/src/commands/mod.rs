//! Every subcommand of `netinput-replay`, timed as a whole process, with its peak memory.

mod cases;
mod process;

use std::path::Path;

pub use cases::{Case, Game};
pub use process::{Cost, measure_and_print, run, second_build};

use crate::logs;
use crate::measure::Unit;
use crate::workload::{Scale, Workload};

/// Makes the trace that most jobs read.
const RECORD: &str = "run script.ron --game game.purr -o t.ron.zst --force";

/// Each job's name, arguments and exit code, in an order where each has the files that it needs.
const JOBS: &[(&str, &str, i32)] = &[
    ("check", "check game.purr", 0),
    ("run", RECORD, 0),
    ("--headless", "t.ron.zst --headless", 0),
    ("--headless, a field added", "t.ron.zst --headless --game grown.purr", 0),
    ("--headless, a fault at the end", "t.ron.zst --headless --game faulty.purr", 1),
    ("--against", "t.ron.zst --headless --against SECOND", 0),
    ("--against, a field added", "t.ron.zst --headless --game grown.purr --against SECOND", 0),
    ("info", "info t.ron.zst", 0),
    ("inputs, CSV", "inputs t.ron.zst", 0),
    ("inputs, JSON", "inputs t.ron.zst --format json", 0),
    ("state, last tick", "state t.ron.zst --by-system --tick LAST", 0),
    ("diff", "diff t.ron.zst t.ron.zst", 0),
    ("report", "report t.ron.zst -o bug.zip --force", 0),
    ("synctest", "synctest t.ron.zst", 0),
    ("simulate, server", "simulate t.ron.zst --mode server --delay 40 --loss 2", 0),
    ("simulate, rollback", "simulate t.ron.zst --mode rollback --delay 40 --loss 2", 0),
    ("tune", "tune t.ron.zst --mode rollback --delay 40 --loss 2", 0),
    ("explore, 1,000 stretches", "explore t.ron.zst --stretches 1000 --seconds 600", 0),
    ("sweep, one link", "sweep t.ron.zst --seeds 1 --limits 8", 0),
    ("shrink", "shrink t.ron.zst --game faulty.purr -o small.ron.zst --force", 0),
    ("import", "import log.jsonl -o log.ron.zst --force", 0),
];

/// What each job whose name is wanted costs on one case.
pub fn costs(case: &Case, is_wanted: impl Fn(&str) -> bool) -> anyhow::Result<Vec<(&'static str, Cost)>> {
    let folder = tempfile::tempdir()?;
    case.write_files(folder.path())?;
    let mut costs = Vec::new();
    if !is_wanted("run") {
        run(folder.path(), RECORD, 0)?;
    }
    if is_wanted("import") {
        let scale = Scale { seed: case.seed, ticks: case.ticks };
        logs::write_inputs(
            &folder.path().join("log.jsonl"),
            &Workload::new("log", case.players, 0, false, scale),
        )?;
    }
    for &(name, arguments, code) in JOBS.iter().filter(|job| is_wanted(job.0)) {
        let arguments = arguments.replace("LAST", &(case.ticks - 1).to_string());
        let arguments = arguments.replace("SECOND", &shlex::try_quote(&second_build(folder.path())?)?);
        costs.push((name, quickest(folder.path(), &arguments, code)?));
    }
    Ok(costs)
}

/// A short job is run three times, as one run of it is mostly noise.
pub fn quickest(folder: &Path, arguments: &str, code: i32) -> anyhow::Result<Cost> {
    let mut best = run(folder, arguments, code)?;
    for _ in 0..if best.seconds < 1.0 { 2 } else { 0 } {
        best = std::cmp::min_by(best, run(folder, arguments, code)?, |a, b| a.seconds.total_cmp(&b.seconds));
    }
    Ok(best)
}

/// Prints a table with a row for each job, and a column for each size and shape of match.
pub fn print_table(scale: Scale, only: &str) -> anyhow::Result<()> {
    let cases = Case::all(scale);
    let costs = cases
        .iter()
        .map(|case| costs(case, |job| job.starts_with(only)))
        .collect::<anyhow::Result<Vec<_>>>()?;
    let cell =
        |(_, cost): &(_, Cost)| format!("{}, {:.0} MB", Unit::Seconds.show(cost.seconds), cost.bytes / 1e6);
    let columns: Vec<Vec<_>> = costs.iter().map(|column| column.iter().map(cell).collect()).collect();
    print_columns("Command", costs[0].iter().map(|job| job.0), &cases, &columns);
    Ok(())
}

/// Records each case's trace in a folder of its own, and prints a table of the `column` for each.
pub fn print_recorded<'a>(
    corner: &str,
    rows: impl IntoIterator<Item = &'a str>,
    scale: Scale,
    column: impl Fn(&Case, &Path) -> anyhow::Result<Vec<String>>,
) -> anyhow::Result<()> {
    let cases = Case::all(scale);
    let recorded = |case: &Case| {
        let folder = tempfile::tempdir()?;
        case.write_files(folder.path())?;
        run(folder.path(), RECORD, 0)?;
        column(case, folder.path())
    };
    let columns = cases.iter().map(recorded).collect::<anyhow::Result<Vec<_>>>()?;
    print_columns(corner, rows, &cases, &columns);
    Ok(())
}

/// Prints a Markdown table from each case's column of cells.
fn print_columns<'a>(
    corner: &str,
    rows: impl IntoIterator<Item = &'a str>,
    cases: &[Case],
    columns: &[Vec<String>],
) {
    println!("| {corner} | {} |", cases.iter().map(|case| case.name).collect::<Vec<_>>().join(" | "));
    println!("|---|{}", "--:|".repeat(cases.len()));
    for (row, name) in rows.into_iter().enumerate() {
        println!(
            "| {name} | {} |",
            columns.iter().map(|column| &*column[row]).collect::<Vec<_>>().join(" | ")
        );
    }
}
