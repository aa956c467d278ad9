//! Keeping only some of a trace's ticks.

use std::collections::BTreeMap;
use std::ops::Range;

use netinput_formats::devices::{ControlKind, DeviceEvent, LatchedEvent};
use netinput_formats::trace::{Body, Change, Checksums, History, Request, Setting, Span, Start, Trace};
use netinput_formats::{PlayerId, Tick};
use netinput_runner::Playback;
use netinput_runner::game::GameSource;
use netinput_runner::progress::{Progress, Watcher};

use super::rerecord::excuse_samples;
use super::spans::mark;
use super::{EditError, STRIDE, overlap};

/// Some ticks of a trace, under their own numbers and with their recorded checksums.
///
/// Cutting off the beginning needs the game: the new trace resumes from the state that it reached.
pub fn trim(
    trace: &Trace,
    source: Option<&dyn GameSource>,
    ticks: Range<Tick>,
    watcher: Watcher<'_>,
) -> Result<Trace, EditError> {
    let ticks = overlap(&ticks, &trace.ticks());
    if ticks.is_empty() {
        return Err(EditError::NoTicks);
    }
    if ticks.start == trace.body.ticks.start {
        return Ok(cut(trace, trace.header.start.clone(), ticks.end));
    }
    let mut playback = Playback::new(source.ok_or(EditError::NeedsGame)?.open()?, trace)?;
    let recorded = &trace.body.checksums;
    let mut replayed = Checksums::default();
    while playback.next_tick() < ticks.start {
        let end = ticks.start.min(playback.next_tick() + STRIDE);
        playback.checksums_until(end, |tick| recorded.get(tick).is_some(), &mut replayed)?;
        watcher.report(Progress::through("replaying", &(trace.body.ticks.start..ticks.start), end))?;
    }
    if let Some(tick) = recorded.compare(&replayed).first_bad {
        return Err(EditError::Departs(tick));
    }
    let running = playback.running();
    let start = Start {
        first_tick: ticks.start,
        setup: trace.header.start.setup.clone(),
        checksum: Some(running.checksum()?),
        state: None,
        resume: Some(running.export()?),
    };
    let mut trimmed = cut(trace, start, ticks.end);
    // `Sample` can remember things from the ticks that are gone.
    excuse_samples(&mut trimmed, running.game())?;
    Ok(trimmed)
}

/// The ticks from `start.first_tick` up to `end`, as a trace that begins with `start`.
///
/// Inputs, device controls and settings that were being held are set again on the first tick.
pub fn cut(trace: &Trace, start: Start, end: Tick) -> Trace {
    let old = &trace.body;
    let first = start.first_tick;
    let mut body = Body { history: history_in(old, first..end), ..old.slice(first..end) };
    for (slot, field, _) in old.inputs.columns() {
        let column = body.inputs.column_mut(slot, field);
        if let Some(word) = old.inputs.word(slot, field, first)
            && column.first().is_none_or(|change| change.tick > first)
        {
            column.insert(0, Change { tick: first, word });
        }
    }
    let earlier = old.settings.iter().take_while(|setting| setting.tick < first);
    let held: BTreeMap<_, _> = earlier.map(|setting| (&setting.path, setting)).collect();
    body.settings.splice(..0, held.into_values().map(|setting| Setting { tick: first, ..setting.clone() }));

    let time = trace.header.tick_rate.start_of(first);
    for player in PlayerId::all() {
        let earlier = old.events[player.index()].iter().take_while(|latched| latched.tick < first);
        let mut held = BTreeMap::new();
        held.extend(earlier.map(|latched| (latched.event.control, latched.event.value)));
        held.retain(|control, value| control.kind() != ControlKind::Motion && value.to_bits() != 0);
        if held.keys().any(|control| control.kind() == ControlKind::Button) {
            // A held button now goes down on this tick, which `Sample` did not see.
            mark(&mut body.edited, Span { slot: player.into(), first, end: first + 1 });
        }
        let event =
            |(control, value)| LatchedEvent { tick: first, event: DeviceEvent { time, control, value } };
        body.events[player.index()].to_mut().splice(..0, held.into_iter().map(event));
    }
    let mut header = trace.header.clone();
    header.start = start;
    Trace { header, body, complete: trace.complete || end < old.ticks.end }
}

/// The requests between the last run of the tick before `ticks` and the last run of one of them.
fn history_in(body: &Body, ticks: Range<Tick>) -> History {
    let requests = || body.history.requests(body.ticks.start);
    let past_last_step_before = |end: Tick| {
        let steps = requests()
            .enumerate()
            .filter(|(_, (at, request))| *at < end && matches!(request, Request::Step(_)));
        steps.last().map_or(0, |(index, _)| index + 1)
    };
    let first = past_last_step_before(ticks.start);
    let end = past_last_step_before(ticks.end);
    let mut assumed = BTreeMap::new();
    for (_, request) in requests().take(first) {
        if let Request::Assume(player, input) = request {
            assumed.insert(player, input);
        }
    }
    let kept = requests().take(end).skip(first).map(|(_, request)| request);
    assumed.into_iter().map(|(player, input)| Request::Assume(player, input)).chain(kept).collect()
}
