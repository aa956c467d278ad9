//! Running `Sample` again on a trace's device events, to see that it still gives the stored inputs.

use netinput_capture::DeviceState;
use netinput_formats::devices::{ControlSet, LatchedEvent};
use netinput_formats::input::{Command, Schema, Word};
use netinput_formats::trace::{Body, InputCursor, SeriesReader, Span, Trace, in_ticks};
use netinput_formats::{PlayerId, PlayerSet, Slot, Tick, Value};

use crate::game::{Game, GameError, Sampled};

/// What running `Sample` again found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resampled {
    /// How many inputs were sampled again and compared.
    pub inputs: u64,
    /// The first that came out differently.
    pub difference: Option<SampleDifference>,
    /// Controls that the game reads and the trace did not record. `Sample` saw them at rest.
    pub unrecorded: ControlSet,
}

/// A tick on which `Sample` no longer gives what the trace stored.
#[derive(Clone, Debug, PartialEq)]
pub struct SampleDifference {
    /// The tick that was sampled.
    pub tick: Tick,
    /// The player whose devices were sampled.
    pub player: PlayerId,
    /// Each field that differs, or `commands`, with the stored value and today's.
    pub fields: Vec<(String, Value, Value)>,
}

/// Tells whether each tick in turn lies in any of one slot's spans.
struct Coverage {
    /// Latest first, so that the next to begin is at the end.
    spans: Vec<Span>,
    covered_until: Tick,
}

impl Coverage {
    fn new(spans: &[Span], slot: Slot) -> Self {
        let mut spans: Vec<Span> = spans.iter().filter(|span| span.slot == slot).copied().collect();
        spans.sort_by_key(|span| std::cmp::Reverse(span.first));
        Self { spans, covered_until: Tick(0) }
    }

    fn covers(&mut self, tick: Tick) -> bool {
        while let Some(span) = self.spans.pop_if(|span| span.first <= tick) {
            self.covered_until = self.covered_until.max(span.end);
        }
        tick < self.covered_until
    }
}

struct SampledPlayer {
    player: PlayerId,
    devices: DeviceState,
    events: SeriesReader<LatchedEvent>,
    next_event: usize,
    sampled: Coverage,
    edited: Coverage,
}

/// Runs `Sample` on a trace's device events, a tick at a time from its first.
pub struct Sampler<'t> {
    body: &'t Body,
    seats: Vec<SampledPlayer>,
    reads: ControlSet,
    defaults: Vec<Word>,
    input: Vec<Word>,
    commands: Vec<Command>,
}

impl<'t> Sampler<'t> {
    /// Starts before the body's first tick.
    pub fn new(game: &dyn Game, body: &'t Body) -> Self {
        let seat = |player: PlayerId| SampledPlayer {
            player,
            devices: DeviceState::default(),
            events: SeriesReader::default(),
            next_event: 0,
            sampled: Coverage::new(&body.sampled, player.into()),
            edited: Coverage::new(&body.edited, player.into()),
        };
        let sampled: PlayerSet = body.sampled.iter().filter_map(|span| span.slot.player()).collect();
        Self {
            body,
            seats: sampled.iter().map(seat).filter(|seat| !seat.sampled.spans.is_empty()).collect(),
            reads: game.interface().controls,
            defaults: game.interface().input.defaults(),
            input: Vec::new(),
            commands: Vec::new(),
        }
    }

    /// Gives the input and commands of each player whose tick is marked as sampled and not edited.
    pub fn sample(
        &mut self,
        game: &mut dyn Game,
        tick: Tick,
        mut give: impl FnMut(PlayerId, &[Word], &[Command]),
    ) -> Result<(), GameError> {
        let Self { body, seats, reads, defaults, input, commands } = self;
        if !seats.is_empty() && !game.sample_is_repeatable() {
            return Err(GameError::Unsupported("sample devices again: its input depends on more than them"));
        }
        for setting in in_ticks(&body.settings, &(tick..tick + 1), |setting| setting.tick) {
            // A setting that the game has lost cannot matter to it, and what `Sample` gives is compared.
            let _ = game.set_setting(&setting.path, &setting.value);
        }
        for SampledPlayer { player, devices, events, next_event, sampled, edited } in seats {
            while let Some(latched) =
                events.get(&body.events[player.index()], *next_event).filter(|e| e.tick <= tick)
            {
                devices.apply(latched.event.control, latched.event.value);
                *next_event += 1;
            }
            let devices = devices.close().only(reads);
            if sampled.covers(tick) && !edited.covers(tick) {
                input.clone_from(defaults);
                commands.clear();
                game.sample(&Sampled { tick, player: *player, devices: &devices }, input, commands)?;
                give(*player, input, commands);
            }
        }
        Ok(())
    }
}

/// Samples every tick before `end` that the trace marks as sampled and not edited.
///
/// The game must have been started. Fields are compared by name, so new and removed ones do not count.
pub fn resample(game: &mut dyn Game, trace: &Trace, end: Tick) -> Result<Resampled, GameError> {
    let Trace { header, body, .. } = trace;
    let mut sampler = Sampler::new(game, body);
    let mut found = Resampled::default();
    if sampler.seats.is_empty() {
        return Ok(found);
    }
    let schema = game.interface().input.clone();
    found.unrecorded = sampler.reads.iter().filter(|&control| !header.controls.contains(control)).collect();
    let same_schema = schema.lanes() == header.input.lanes();
    let mut stored = InputCursor::new(&body.inputs, &header.input.defaults());
    for tick in Tick::each(body.ticks.start..end.min(body.ticks.end)) {
        stored.seek(&body.inputs, tick);
        let all_sent = in_ticks(&body.commands, &(tick..tick + 1), |command| command.tick);
        sampler.sample(game, tick, |player, input, commands| {
            if found.difference.is_some() {
                return;
            }
            found.inputs += 1;
            let stored = &stored.inputs()[player];
            let mut fields = match same_schema && stored == input {
                true => Vec::new(),
                false => differing(&header.input, stored, &schema, input),
            };
            let sent = all_sent.iter().filter(|command| command.player == player);
            if sent.clone().count() != commands.len() || !sent.clone().zip(commands).all(same_command) {
                fields.push(("commands".into(), listed(sent), listed(commands.iter())));
            }
            if !fields.is_empty() {
                found.difference = Some(SampleDifference { tick, player, fields });
            }
        })?;
        if found.difference.is_some() {
            break;
        }
    }
    Ok(found)
}

fn differing(
    recorded: &Schema,
    stored: &[Word],
    current: &Schema,
    input: &[Word],
) -> Vec<(String, Value, Value)> {
    let lanes = recorded.lanes().iter().filter_map(|was| Some((was, current.find(&was.name)?)));
    lanes
        .filter(|(was, now)| was.kind != now.kind || was.get(stored) != now.get(input))
        // Where bits are named they are compared one by one, since they may have moved.
        .filter(|(was, _)| {
            was.bit.is_some()
                || recorded.fields()[was.field].bits.is_empty()
                || recorded.lanes() == current.lanes()
        })
        .map(|(was, now)| (was.name.clone(), was.value(stored), now.value(input), &now.kind))
        .filter(|(_, was, now, kind)| kind.word(was).is_none_or(|word| kind.value(word) != *now))
        .map(|(name, was, now, _)| (name, was, now))
        .collect()
}

fn same_command((was, now): (&Command, &Command)) -> bool {
    let kept = |(field, value): &(_, Value)| {
        now.value.get(AsRef::<str>::as_ref(field)).is_none_or(|now| now == value)
    };
    was.name == now.name
        && if was.name.is_empty() { was.value == now.value } else { was.value.entries().iter().all(kept) }
}

fn listed<'a>(commands: impl Iterator<Item = &'a Command>) -> Value {
    Value::List(commands.map(|command| format!("{} {}", command.name, command.value).trim().into()).collect())
}
