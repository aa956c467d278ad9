//! `--update`: accepting today's results for a trace whose game has changed.

use std::path::Path;

use anyhow::ensure;
use netinput_formats::output::Existing;
use netinput_formats::text::printable;
use netinput_formats::trace::Trace;

use crate::choice::Chosen;
use crate::desync::{self, Cause, Verdict};
use crate::edit::{self, InputsFrom};
use crate::playback::InputMap;

/// Rewrites the trace at `path` if `before`, its verdict, calls for that. Returns the verdict that
/// stands afterwards, and whether the file was rewritten.
pub fn accept(
    path: &Path,
    trace: &Trace,
    chosen: &Chosen,
    before: Verdict,
) -> anyhow::Result<(Verdict, bool)> {
    let changed = before.desync().filter(|desync| desync.cause() == Cause::GameChanged);
    let Some(tick) = changed.map(|desync| desync.tick) else { return Ok((before, false)) };
    ensure!(
        netinput_formats::report::traces_in(path)? == [path] && path.is_file(),
        "a trace inside a report cannot be updated"
    );
    let mut today = edit::rerecord(trace, &*chosen.game, InputsFrom::Devices, &mut edit::unwatched)?;
    today.complete = trace.complete;
    let (was, is) = (&trace.header, &today.header);
    // A folder can hold several games' traces, and a flag names one game for them all.
    ensure!(
        was.game.name == is.game.name || InputMap::new(&was.input, &is.input).removed.is_empty(),
        "it is a trace of `{}`, and updating it to `{}` would lose recorded inputs: if the game \
         was renamed, list it in netinput.ron under its old name",
        printable(&was.game.name),
        printable(&is.game.name)
    );
    // A trace is only replaced by one that passes, so that accepting a change hides no other fault.
    let mut verdict = desync::verify(&today, &*chosen.game)?;
    if !verdict.is_ok() {
        return Ok((verdict, false));
    }
    // They tell of recorded inputs that the new trace no longer has.
    verdict.notes.extend(before.notes.into_iter().filter(|note| note.starts_with(desync::INPUT_LOST)));
    today.save(path, Existing::Replace)?;
    verdict.notes.push(format!("updated to today's results, which part from the old ones at tick {tick}."));
    Ok((verdict, true))
}
