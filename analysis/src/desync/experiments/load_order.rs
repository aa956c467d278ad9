//! A load that keeps every value of the state, and changes an order.

use std::ops::ControlFlow;

use netinput_formats::state::{Pair, StatePath};
use netinput_formats::trace::{History, Request};
use netinput_formats::{Tick, Value};

use crate::desync::experiment_runner::{ExperimentRunner, lasting_steps, state_if_shown};
use crate::desync::{DifferenceKind, RunKind, SearchError};

/// Where the state after the last load before a history's `bad` tick is in another order than a plain
/// run's, if that is all that differs.
pub(super) fn reordered_part(
    runner: ExperimentRunner<'_>,
    history: &History,
    bad: Tick,
) -> Result<Option<String>, SearchError> {
    let Some((until_load, position)) = until_last_load(history, runner.trace.ticks().start, bad) else {
        return Ok(None);
    };
    let plain_state = || {
        Ok::<_, SearchError>(state_if_shown(&mut runner.play(RunKind::Plain, position, |_, _| Ok(()))?)?)
    };
    let Some(plain) = plain_state()? else { return Ok(None) };
    let mut playback = runner.start()?;
    playback.run_history(&until_load, |_, _| Ok(ControlFlow::Continue(())))?;
    let loaded = playback.running().game().state()?;
    drop(playback);

    let comparison = runner.comparison();
    let fields = comparison.differences(&plain, &loaded);
    if let Some(first) = fields.first() {
        let only_order = fields.iter().all(|field| field.kind == DifferenceKind::Order);
        return Ok(only_order.then(|| first.path.clone()));
    }
    // The order of an object's keys is no difference by itself, but the game may go through them in it.
    let reordered =
        |other: &Value| reordered_keys(&comparison.pair(Some(&plain), Some(other)), &StatePath::default());
    let Some(path) = reordered(&loaded) else { return Ok(None) };
    let is_steady = plain_state()?.is_some_and(|control| reordered(&control).is_none());
    Ok(is_steady.then(|| path.abridged()))
}

/// A history up to the last load before its lasting run of a tick, and where that load goes back to.
fn until_last_load(history: &History, first: Tick, tick: Tick) -> Option<(History, Tick)> {
    let mut steps_left = *lasting_steps(history, first).get((tick - first) as usize)?;
    let mut last_load = None;
    for (index, (position, request)) in history.requests(first).enumerate() {
        match request {
            Request::Step(_) if steps_left == 0 => break,
            Request::Step(_) => steps_left -= 1,
            Request::Load(back) => last_load = Some((index, position - u64::from(back))),
            Request::Save | Request::Assume(..) => {}
        }
    }
    let (index, position) = last_load?;
    Some((history.requests(first).take(index + 1).map(|(_, request)| request).collect(), position))
}

/// The first map of two equal states whose keys come in different orders.
fn reordered_keys(pair: &Pair<'_>, path: &StatePath) -> Option<StatePath> {
    let [ours, theirs] =
        pair.values.map(|value| value.map_or(&[][..], Value::entries).iter().map(|entry| &entry.0));
    if ours.len() == theirs.len() && ours.ne(theirs) {
        return Some(path.clone());
    }
    pair.parts().find_map(|(step, part)| reordered_keys(&part, &path.join(step)))
}
