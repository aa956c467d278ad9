//! `--update`: accepting today's results for a trace whose game has changed.

use std::path::Path;

use anyhow::{Context as _, bail, ensure};
use netinput_analysis::desync::{self, Cause, Verdict, listed};
use netinput_analysis::edit::{self, InputsFrom, Rename};
use netinput_formats::devices::ControlSet;
use netinput_formats::output::Existing;
use netinput_formats::text::printable;
use netinput_formats::trace::{GameIdentity, Trace};
use netinput_runner::choice::{Chosen, Origin};
use netinput_runner::progress::UNWATCHED;
use netinput_runner::shell::Shell;

use crate::cli::progress;

/// Whether to update traces, and what the user has said of the game's changes.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct UpdateFlags {
    /// Accept today's results: rewrite the traces whose cause is game-changed, keeping their inputs
    #[arg(id = "update", long, requires = "headless", conflicts_with = "against")]
    pub wanted: bool,
    /// Carry a renamed input field, enum member, command or game over to its new name
    #[arg(long, value_name = "OLD=NEW", requires = "update")]
    rename: Vec<Rename>,
    /// Give up what was recorded for an input field or a command that the game no longer has
    #[arg(long, value_name = "NAME", requires = "update")]
    drop: Vec<String>,
    /// Replace the inputs with what today's Sample makes of the recorded device events
    #[arg(long, requires = "update")]
    resample: bool,
}

impl UpdateFlags {
    /// The same flags as arguments, to hand to a parallel job.
    pub fn to_args(&self) -> Vec<String> {
        let switches = [("--update", self.wanted), ("--resample", self.resample)];
        let switches = switches.into_iter().filter(|switch| switch.1).map(|switch| switch.0.into());
        let renames = self.rename.iter().map(|Rename { old, new }| format!("--rename={old}={new}"));
        switches.chain(renames).chain(self.drop.iter().map(|name| format!("--drop={name}"))).collect()
    }
}

/// Rewrites the trace at `path` if `before`, its verdict, calls for that. Returns the verdict that
/// stands afterwards, and whether the file was rewritten.
pub fn accept(
    path: &Path,
    trace: &Trace,
    chosen: &Chosen,
    before: Verdict,
    flags: &UpdateFlags,
) -> anyhow::Result<(Verdict, bool)> {
    let changed = before.desync().filter(|desync| desync.cause() == Cause::GameChanged);
    let Some(tick) = changed.map(|desync| desync.tick) else { return Ok((before, false)) };
    ensure!(
        netinput_formats::report::traces_in(path)? == [path] && path.is_file(),
        "a trace inside a report cannot be updated"
    );
    ensure!(
        !netinput_runner::import::is_log(path),
        "a log cannot be updated: `import` it, and update that trace"
    );
    let name = name_after_update(&trace.header.game, chosen, &flags.rename)?;
    let renamed = edit::renamed(trace, &flags.rename).context("--rename does not fit the trace")?;
    let mut notes = check_nothing_is_lost(&renamed, chosen, flags)?;

    let inputs = if flags.resample { InputsFrom::Devices } else { InputsFrom::Stored };
    let mut today = edit::rerecord(&renamed, &*chosen.game, inputs, UNWATCHED)?;
    today.complete = trace.complete;
    today.header.game.name = name;
    let unsampled = today.body.edited.iter().filter(|span| !trace.body.edited.contains(span));
    let unsampled_from = unsampled.map(|span| span.first).min();
    notes.extend(unsampled_from.map(|first| {
        format!(
            "Sample now gives other inputs from tick {first}. The recorded inputs were kept, so the trace \
             no longer checks Sample from there."
        )
    }));

    // A trace is only replaced by one that passes, so that accepting a change hides no other fault.
    let verified = desync::verify_watched(&today, &*chosen.game, progress::NOTED);
    let mut verdict = verified.context(match unsampled_from {
        Some(_) => "it was not updated, since it would not pass with its inputs kept (see --resample)",
        None => "it was not updated, since it would not pass",
    })?;
    if !verdict.is_ok() {
        return Ok((verdict, false));
    }
    today.save(path, Existing::Replace)?;
    verdict.notes.extend(notes);
    verdict.notes.push(format!("updated to today's results, which part from the old ones at tick {tick}."));
    Ok((verdict, true))
}

/// The game's name in the updated trace, unless the chosen game is another one. A folder can hold
/// several games' traces, and a flag names one game for them all.
fn name_after_update(recorded: &GameIdentity, chosen: &Chosen, renames: &[Rename]) -> anyhow::Result<String> {
    let today = chosen.game.identity();
    if renames.iter().any(|rename| rename.old == recorded.name && rename.new == today.name) {
        return Ok(today.name.clone());
    }
    // Two games can both be `main.purr`, each in its own folder.
    let is_still_elsewhere = |path: &String| {
        let is_today = |today: &String| same_file::is_same_file(path, today).unwrap_or(false);
        Path::new(path).exists() && !today.path.as_ref().is_some_and(is_today)
    };
    let elsewhere = recorded.path.as_ref().filter(|path| is_still_elsewhere(path));
    // The project file lists its game under the trace's name, whatever the game calls itself.
    if chosen.origin == Origin::Project || recorded.name == today.name && elsewhere.is_none() {
        return Ok(recorded.name.clone());
    }
    let was = printable(&recorded.name);
    let is = printable(&today.name);
    let place = elsewhere.map_or_else(String::new, |path| format!(" in {}", printable(path)));
    bail!(
        "it is a trace of `{was}`{place}, and {} is another game, so it was not updated: if they are one \
         game, add --rename {}",
        chosen.description,
        Shell::of_user().argument(&format!("{was}={is}"))
    )
}

/// Fails if today's game would not be given something that the players did. Returns a note of what
/// the user has agreed to give up.
fn check_nothing_is_lost(trace: &Trace, chosen: &Chosen, flags: &UpdateFlags) -> anyhow::Result<Vec<String>> {
    let game = chosen.game.open()?;
    let today = game.interface();
    let is_dropped = |name: &String| flags.drop.iter().any(|given| edit::is_within(name, given));
    let (dropped, lost): (Vec<_>, Vec<_>) = edit::lost_names(trace, today).into_iter().partition(is_dropped);
    if let Some(first) = lost.first() {
        let first = printable(first);
        let gained = edit::gained_names(trace, today);
        let hint = match gained.is_empty() {
            true => String::new(),
            false => format!(" (it has gained {})", listed(&gained)),
        };
        let new = match (&lost[..], &gained[..]) {
            ([_], [only]) => printable(only),
            _ => "NEW_NAME".into(),
        };
        bail!(
            "updating it would lose what was recorded for {}, which today's game does not take{hint}: \
             carry a renamed one over with --rename {first}={new}, or give it up with --drop {first}",
            listed(&lost)
        );
    }
    if flags.resample {
        let used =
            trace.body.events.iter().flat_map(|events| events.stream()).map(|latched| latched.event.control);
        let unread: ControlSet = used.filter(|&control| !today.controls.contains(control)).collect();
        ensure!(
            trace.header.capture.all_controls || unread.iter().next().is_none(),
            "--resample would lose what was done with {}, which Sample no longer reads: without it, the \
             recorded inputs are kept",
            listed(unread.iter().map(|control| control.to_string()))
        );
    }
    let note =
        (!dropped.is_empty()).then(|| format!("what was recorded for {} was dropped.", listed(&dropped)));
    Ok(note.into_iter().collect())
}
