//! What a trace shows about its inputs, in plain words. None of it needs the game.

mod devices;
mod finding;
mod link;
mod presses;
mod wording;

use finding::Found;
pub use finding::{Finding, FindingKind, is_cut_off};
use netinput_formats::trace::Trace;
pub use wording::summary;

/// Everything that a trace shows, in tick order, up to [a limit](is_cut_off).
pub fn findings(trace: &Trace) -> Vec<Finding> {
    let mut found = Found::default();
    devices::merged_taps(trace, &mut found);
    devices::repaired(trace, &mut found);
    link::incidents(trace, &mut found);
    link::deep_rollbacks(trace, &mut found);
    // A player whose link never worked is known only by what did not arrive.
    let late = trace.body.arrivals.iter().map(|arrival| arrival.player);
    let troubled = trace.body.incidents.iter().map(|incident| incident.player);
    for player in (trace.slots().players | late.chain(troubled).collect()).iter() {
        let late = link::late_inputs(trace, player, &mut found);
        link::wrong_guesses(trace, player, &late, &mut found);
        presses::changed(trace, player, &late, &mut found);
    }
    let mut found = found.all;
    found.iter_mut().for_each(|finding| finding.ids = trace.header.player_ids.clone());
    found.sort_by_key(|finding| (finding.tick, finding.kind));
    found
}
