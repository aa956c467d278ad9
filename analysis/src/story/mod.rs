//! Following one press from the device to the match, to see what became of it.
//!
//! Which control set which field, and what the press did to the match, are found by experiment:
//! the tick is sampled and run again with the press taken away.

mod chapters;
mod devices;
mod effect;
mod journey;

pub use chapters::{Chapter, Fate, Press, Step, Story};
use netinput_formats::trace::Trace;
use netinput_runner::game::{GameError, InputsOnly};

use crate::seek::Seeker;

/// Tells a press's story. With no seeker, and so no game, it tells what the trace alone shows.
/// None if the trace has no such press.
pub fn follow(
    trace: &Trace,
    mut seeker: Option<&mut Seeker>,
    press: Press,
) -> Result<Option<Story>, GameError> {
    let source = seeker.as_ref().map(|seeker| seeker.source().clone());
    let Some((mut story, made)) = devices::begin(trace, source.as_deref(), press)? else { return Ok(None) };
    let mut absent = InputsOnly(trace.header.interface());
    let at_hand = seeker.is_some();
    if story.lost().is_none() && (made.commands || !made.lanes.is_empty()) {
        let game = match &mut seeker {
            Some(seeker) => seeker.seek(story.tick)?.game(),
            None => &mut absent,
        };
        let seen = journey::tell(&mut story, trace, game, at_hand, &made)?;
        if story.lost().is_none() {
            effect::tell(&mut story, trace, seeker, &made, seen)?;
        }
    }
    Ok(Some(story))
}
