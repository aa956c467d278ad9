//! What a trace shows about its inputs, in plain words. Only what `Sanitize` took needs the game.

mod devices;
mod finding;
mod link;
mod presses;
mod runs;
mod taken;
mod wording;

use finding::Found;
pub use finding::{Finding, FindingKind, is_cut_off};
use netinput_formats::trace::Trace;
use netinput_runner::game::{Game, GameError};
use netinput_runner::progress::Watcher;
use runs::Attendance;
pub use taken::TakenPresses;
pub use wording::summary;

/// Everything that a trace shows by itself, in tick order, up to [a limit](is_cut_off).
pub fn findings(trace: &Trace) -> Vec<Finding> {
    let mut found = Found::default();
    let attendance = Attendance::of(trace);
    taken::by_bounds(trace, &attendance, &mut found);
    with_the_rest(trace, &attendance, found)
}

/// [`findings`], with the presses that a game's `Sanitize` takes. It runs no tick of the match.
///
/// # Errors
///
/// If the game does not start or its `Sanitize` fails, or the watcher cancels.
pub fn findings_in_game(
    trace: &Trace,
    game: &mut dyn Game,
    watcher: Watcher<'_>,
) -> Result<Vec<Finding>, GameError> {
    let mut found = Found::default();
    let attendance = Attendance::of(trace);
    taken::by_game(trace, game, &attendance, &mut found, watcher)?;
    Ok(with_the_rest(trace, &attendance, found))
}

/// Adds every other kind of finding to the presses that were taken, and puts them in order.
fn with_the_rest(trace: &Trace, attendance: &Attendance, mut found: Found) -> Vec<Finding> {
    devices::merged_taps(trace, &mut found);
    devices::repaired(trace, attendance, &mut found);
    link::incidents(trace, &mut found);
    // A player whose link never worked is known only by what did not arrive.
    let late = trace.body.arrivals.iter().map(|arrival| arrival.player);
    let troubled = trace.body.incidents.iter().map(|incident| incident.player);
    for player in (trace.slots().players | late.chain(troubled).collect()).iter() {
        let late = link::late_inputs(trace, player, &mut found);
        link::wrong_guesses(trace, player, &late, &mut found);
        presses::changed(trace, player, &late, &mut found);
    }
    link::deep_rollbacks(trace, &mut found);
    let mut found = found.all;
    found.iter_mut().for_each(|finding| finding.ids = trace.header.player_ids.clone());
    found.sort_by_key(|finding| (finding.tick, finding.kind));
    found
}
