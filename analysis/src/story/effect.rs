//! The last chapter: what the match would have been without the press.

use std::sync::Arc;

use netinput_formats::state::Comparison;
use netinput_formats::trace::{Start, Trace};
use netinput_formats::{Slot, Tick, Value};
use netinput_runner::game::GameError;

use super::chapters::{Fate, PressInput, Step, Story};
use crate::edit::{Edit, Editor, cut};
use crate::seek::Seeker;

/// Looks a tick after `seen`, the one on which the match first saw the press.
pub(super) fn tell(
    story: &mut Story,
    trace: &Trace,
    seeker: Option<&mut Seeker>,
    made: &PressInput,
    seen: Tick,
) -> Result<(), GameError> {
    let Some(seeker) = seeker else {
        story.add(Step::Match, Fate::Unknown, "Attach the game to see what it did to the match.");
        return Ok(());
    };
    if holds_nothing(&seeker.state(seen)?) {
        story.is_delivered = true;
        story.add(Step::Match, Fate::Passed, "It was delivered. This game has no match for it to act on.");
        return Ok(());
    }
    let tick = story.tick;
    let end = (seen + 2).min(trace.body.ticks.end);
    let mut short = cut(trace, Start { first_tick: tick, ..Start::default() }, end);
    let its_own = |slot: Slot, at| made.commands && slot == story.slot && at == tick;
    short.body.commands.retain(|command| !its_own(command.player.into(), command.tick));
    let mut editor = Editor::new(Arc::new(short));
    for &(track, word) in &made.lanes {
        editor.apply(&Edit::Paint { track, ticks: tick..track.run_at(trace, tick).end, word });
    }
    // An effect that lasts one tick is gone by then, so the tick `seen` itself is tried next.
    for after in [end - 1, seen] {
        let without = seeker.state_if(editor.trace().clone(), tick, after)?;
        story.effects = Comparison::default().differences(&without, &seeker.state(after)?);
        let count = match story.effects.total() {
            0 => continue,
            1 => "1 field differs".into(),
            many => format!("{many} fields differ"),
        };
        story.add(Step::Match, Fate::Passed, format!("After tick {after}, {count} (without it → with it)."));
        return Ok(());
    }
    story.add(
        Step::Match,
        Fate::Lost,
        format!("Without it, the state after tick {} is the same: no system acted on it.", end - 1),
    );
    Ok(())
}

/// Whether a state has no field anywhere in it, as that of a game that only declares its controls.
fn holds_nothing(state: &Value) -> bool {
    matches!(state, Value::Map(_)) && state.entries().iter().all(|entry| holds_nothing(&entry.1))
}
