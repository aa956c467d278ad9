//! A trace as another game, or the same game with other inputs, would have recorded it.

use netinput_formats::trace::{
    Body, Checksums, Header, History, InputCursor, Request, Span, States, Trace, TraceBuilder, in_ticks,
};
use netinput_formats::{PlayerSet, SlotSet, Tick};
use netinput_runner::Playback;
use netinput_runner::game::{Game, GameError, GameSource};
use netinput_runner::playback::{InputMap, Sampler, resample};
use netinput_runner::progress::{Progress, Watcher};

use super::spans::mark;
use super::{EditError, STRIDE};

/// Where [`rerecord`] takes the inputs from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputsFrom {
    /// As they were sent. Where the game's `Sample` gives others, they are marked as edited.
    Stored,
    /// The game's `Sample`, run on the stored device events. Edited ticks keep their inputs, and so
    /// do players with no events.
    Devices,
}

/// The trace as this game would have recorded it, which therefore verifies against this game.
///
/// It has the game's identity and input, with fields matched by name, and a checksum for every tick.
/// Stored states are taken again. The rollback history stays unless sampling changed an input.
pub fn rerecord(
    trace: &Trace,
    source: &dyn GameSource,
    inputs: InputsFrom,
    watcher: Watcher<'_>,
) -> Result<Trace, EditError> {
    let mut game = source.open()?;
    let mut trace = by_name(trace, source, &*game);
    if !trace.body.sampled.is_empty() {
        match inputs {
            InputsFrom::Stored => excuse_samples(&mut trace, &mut *game)?,
            InputsFrom::Devices => sample_again(&mut trace, &mut *game, watcher)?,
        }
    }
    record_match(&mut trace, game, watcher)?;
    Ok(trace)
}

/// The trace under the game's header, with its inputs in the game's fields.
fn by_name(trace: &Trace, source: &dyn GameSource, game: &dyn Game) -> Trace {
    let recorded = &trace.header;
    let interface = game.interface();
    let header = Header {
        player_ids: recorded.player_ids.clone(),
        local_player: recorded.local_player,
        host: recorded.host,
        capture: recorded.capture,
        start: recorded.start.clone(),
        controls: recorded.controls,
        ..Header::for_game(source.identity(), interface, recorded.tick_rate)
    };
    let mut body = trace.body.clone();
    if interface.input != recorded.input {
        let mut map = InputMap::new(&recorded.input, &interface.input);
        let mut cursor = InputCursor::new(&trace.body.inputs, &recorded.input.defaults());
        let mut due = SlotSet::from(trace.players());
        let mut builder = TraceBuilder::new(&header);
        while builder.next_tick() < body.ticks.end {
            let changed = cursor.seek(&trace.body.inputs, builder.next_tick());
            for slot in (changed | std::mem::take(&mut due)).iter() {
                builder.input(slot, map.convert(&cursor.inputs()[slot]));
            }
            builder.end_ticks_before(cursor.next_change());
        }
        body.inputs = builder.take().inputs;
        let convert = |(_, request)| match request {
            Request::Assume(player, input) => Request::Assume(player, map.convert(&input).into()),
            other => other,
        };
        body.history = trace.body.history.requests(body.ticks.start).map(convert).collect();
    }
    Trace { header, body, complete: true }
}

/// Marks each player as edited from the first tick on which `Sample` does not give their input.
pub(super) fn excuse_samples(trace: &mut Trace, game: &mut dyn Game) -> Result<(), GameError> {
    let end = trace.body.ticks.end;
    loop {
        game.start(&trace.header)?;
        let found = match resample(game, trace, end) {
            Err(GameError::Unsupported(_)) => None,
            found => found?.difference,
        };
        let Some(found) = found else { return Ok(()) };
        mark(&mut trace.body.edited, Span { slot: found.player.into(), first: found.tick, end });
    }
}

fn sample_again(trace: &mut Trace, game: &mut dyn Game, watcher: Watcher<'_>) -> Result<(), EditError> {
    let Trace { header, body, .. } = trace;
    game.start(header)?;
    let mut stored = InputCursor::new(&body.inputs, &header.input.defaults());
    let mut builder = TraceBuilder::new(header);
    let mut sampler = Sampler::new(game, body);
    let mut was_sampled = PlayerSet::EMPTY;
    let mut commands = Vec::new();
    for tick in Tick::each(body.ticks.clone()) {
        let mut sampled = PlayerSet::EMPTY;
        sampler.sample(game, tick, |player, input, sent| {
            sampled.set(player, true);
            builder.input(player.into(), input);
            commands.extend_from_slice(sent);
        })?;
        let due = stored.seek(&body.inputs, tick) | std::mem::replace(&mut was_sampled, sampled).into();
        for slot in (due - sampled.into()).iter() {
            builder.input(slot, &stored.inputs()[slot]);
        }
        let kept = in_ticks(&body.commands, &(tick..tick + 1), |command| command.tick).iter();
        commands.extend(kept.filter(|command| !sampled.contains(command.player)).cloned());
        if !sampled.is_empty() {
            commands.sort_by_key(|command| command.player);
        }
        commands.drain(..).for_each(|command| builder.command(command.player, command.name, command.value));
        builder.end_tick();
        if tick.0.is_multiple_of(STRIDE) {
            // Only the match that follows counts as progress, but this can be cancelled too.
            watcher.report(Progress { stage: "sampling", done: 0, total: 1 })?;
        }
    }
    let Body { inputs, commands, .. } = builder.take();
    if inputs != body.inputs || commands != body.commands {
        *body = Body { inputs, commands, history: History::default(), ..std::mem::take(body) };
    }
    Ok(())
}

/// Runs the match, and replaces everything that the trace says of its states.
fn record_match(trace: &mut Trace, game: Box<dyn Game>, watcher: Watcher<'_>) -> Result<(), EditError> {
    let ticks = trace.ticks();
    let mut playback = Playback::new(game, &*trace)?;
    let start = &trace.header.start;
    let checksum = start.checksum.map(|_| playback.running().checksum()).transpose()?;
    let state = start.state.as_ref().and_then(|_| playback.running().game().state().ok());
    let mut checksums = Checksums::default();
    let mut states = States::default();
    while playback.next_tick() < ticks.end {
        let stride = playback.next_tick()..ticks.end.min(playback.next_tick() + STRIDE);
        let stored = trace.body.states.ticks_in(&stride).next();
        playback.checksums_until(stored.map_or(stride.end, |tick| tick + 1), |_| true, &mut checksums)?;
        if let Some(tick) = stored
            && let Ok(state) = playback.running().game().state()
        {
            states.push(tick, state).map_err(GameError::from)?;
        }
        watcher.report(Progress::through("recording", &ticks, playback.next_tick()))?;
    }
    trace.header.start.checksum = checksum;
    trace.header.start.state = state;
    trace.body.checksums = checksums;
    trace.body.states = states;
    trace.body.probes.clear();
    Ok(())
}
