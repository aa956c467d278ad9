//! Keeping a desync's cause in a report's traces, for whoever opens them without the game.

use netinput_formats::trace::KeptVerdict;

use crate::desync::{Cause, Desync, Explanation};

/// What to keep of a desync that has been cleared of all that the report leaves out.
pub(super) fn of(desync: &Desync) -> Option<KeptVerdict> {
    let evidence = match &desync.explanation {
        _ if desync.cause() == Cause::Unknown => return None,
        Explanation::Reported { evidence, .. } => evidence.clone(),
        explanation => {
            let place = desync.place.as_ref().map_or_else(String::new, |place| format!(" at {place}"));
            let system = desync.system.as_ref().map(|system| format!(" It shows in {system}{place}."));
            let field = desync.fields.first().map(|field| format!(" The first field is {field}."));
            [explanation.to_string()].into_iter().chain(system).chain(field).collect()
        }
    };
    Some(KeptVerdict { tick: desync.tick, cause: desync.cause().name().into(), evidence })
}
