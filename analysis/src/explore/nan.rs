//! Finding the fields of a state that are NaN.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use netinput_formats::state::Comparison;
use netinput_formats::trace::Trace;
use netinput_formats::{Tick, Value};
use netinput_runner::game::{GameError, GameSource};
use netinput_runner::{IgnoredPaths, Playback};

use super::crash::Pace;
use super::leaves::{is_nan, without_ignored};

/// How many states a process is asked for at once.
const BATCH: usize = 64;
/// A quick look reads the states of a trace's last ticks, and one in this many of the rest.
const QUICK_STRIDE: u64 = 16;

/// The fields that are NaN, each spelt without indexes and ids, with the first whole path that it has.
pub(super) fn fields(state: &Value, ignored: &IgnoredPaths) -> BTreeMap<String, String> {
    fn has_nan(value: &Value) -> bool {
        is_nan(value) || value.items().iter().chain(value.entries().iter().map(|entry| &entry.1)).any(has_nan)
    }
    let mut found = BTreeMap::new();
    if has_nan(state) {
        without_ignored(state, &Comparison::ignoring(ignored)).for_each_leaf(&mut |path, leaf| {
            if is_nan(leaf) {
                let path = path.abridged();
                found.entry(path.replace(|letter: char| letter.is_ascii_digit(), "")).or_insert(path);
            }
        });
    }
    found
}

/// The fields that are NaN at any time in a trace, as far as it plays.
pub(super) fn fields_in(trace: &Trace, game: &dyn GameSource) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let _: Result<Option<()>, _> = each_state(trace, game, Pace::Careful, |_, state| {
        names.extend(fields(state, game.ignored()).into_keys());
        ControlFlow::Continue(())
    });
    names
}

/// The first tick after which a field that is `blamed` is NaN, and its whole path. A quick look may
/// give a later tick, or none.
pub(super) fn first(
    trace: &Trace,
    game: &dyn GameSource,
    blamed: &BTreeSet<String>,
    pace: Pace,
) -> Result<Option<(Tick, String)>, GameError> {
    each_state(trace, game, pace, |after, state| {
        let path = fields(state, game.ignored()).into_iter().find(|field| blamed.contains(&field.0));
        after.zip(path).map_or(ControlFlow::Continue(()), |(tick, field)| ControlFlow::Break((tick, field.1)))
    })
}

/// Visits the state before a trace's first tick, and after each tick.
fn each_state<T>(
    trace: &Trace,
    game: &dyn GameSource,
    pace: Pace,
    mut visit: impl FnMut(Option<Tick>, &Value) -> ControlFlow<T>,
) -> Result<Option<T>, GameError> {
    let mut playback = Playback::new(game.open_isolated()?, trace)?;
    let mut flow = visit(None, &playback.running().game().state()?);
    let mut states = Vec::new();
    let end = trace.ticks().end;
    let is_read = |tick: &Tick| {
        pace == Pace::Careful || end - *tick <= QUICK_STRIDE || tick.0.is_multiple_of(QUICK_STRIDE)
    };
    while flow.is_continue() && playback.next_tick() < end {
        let ticks: Vec<Tick> = Tick::each(playback.next_tick()..end).filter(is_read).take(BATCH).collect();
        for &tick in &ticks {
            playback.run_until(tick + 1)?;
            playback.running().game().request_state(&mut states)?;
        }
        playback.running().game().flush_states(&mut states)?;
        flow =
            ticks.into_iter().zip(states.drain(..)).try_for_each(|(tick, state)| visit(Some(tick), &state));
    }
    Ok(flow.break_value())
}
