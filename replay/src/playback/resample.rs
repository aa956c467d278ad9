//! Running `Sample` again on a trace's device events, to see that it still gives the stored inputs.

use netinput_formats::devices::ControlSet;
use netinput_formats::input::{Command, Schema, Word};
use netinput_formats::trace::{InputCursor, Span, Trace, in_ticks};
use netinput_formats::{PlayerId, Slot, Tick, Value};
use netinput_recorder::DeviceState;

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
    /// The tick.
    pub tick: Tick,
    /// Whose devices.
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

struct Seat {
    player: PlayerId,
    devices: DeviceState,
    next_event: usize,
    sampled: Coverage,
    edited: Coverage,
}

/// Samples every tick before `end` that the trace marks as sampled and not edited.
///
/// The game must have been started. Fields are compared by name, so new and removed ones do not count.
pub fn resample(game: &mut dyn Game, trace: &Trace, end: Tick) -> Result<Resampled, GameError> {
    let Trace { header, body, .. } = trace;
    let seat = |player: PlayerId| Seat {
        player,
        devices: DeviceState::default(),
        next_event: 0,
        sampled: Coverage::new(&body.sampled, player.into()),
        edited: Coverage::new(&body.edited, player.into()),
    };
    let mut seats: Vec<Seat> =
        PlayerId::all().map(seat).filter(|seat| !seat.sampled.spans.is_empty()).collect();
    let mut found = Resampled::default();
    if seats.is_empty() {
        return Ok(found);
    }
    let (schema, reads) = (game.interface().input.clone(), game.interface().controls);
    found.unrecorded = reads.iter().filter(|&control| !header.controls.contains(control)).collect();
    let same_schema = schema.lanes() == header.input.lanes();
    let mut stored = InputCursor::new(&body.inputs, &header.input.defaults());
    let (defaults, mut input, mut commands) = (schema.defaults(), Vec::new(), Vec::new());
    for tick in Tick::each(body.ticks.start..end.min(body.ticks.end)) {
        for setting in in_ticks(&body.settings, &(tick..tick + 1), |setting| setting.tick) {
            // A setting that the game has lost cannot matter to it, and what `Sample` gives is compared.
            let _ = game.set_setting(&setting.path, &setting.value);
        }
        stored.seek(&body.inputs, tick);
        let all_sent = in_ticks(&body.commands, &(tick..tick + 1), |command| command.tick);
        for Seat { player, devices, next_event, sampled, edited } in &mut seats {
            while let Some(latched) = body.events[player.index()].get(*next_event).filter(|e| e.tick <= tick)
            {
                devices.apply(latched.event.control, latched.event.value);
                *next_event += 1;
            }
            let devices = devices.close().only(&reads);
            if !sampled.covers(tick) || edited.covers(tick) {
                continue;
            }
            input.clone_from(&defaults);
            commands.clear();
            game.sample(&Sampled { tick, player: *player, devices: &devices }, &mut input, &mut commands)?;
            found.inputs += 1;
            let stored = &stored.inputs()[*player];
            let mut fields = match same_schema && *stored == *input {
                true => Vec::new(),
                false => differing(&header.input, stored, &schema, &input),
            };
            let sent = all_sent.iter().filter(|command| command.player == *player);
            if sent.clone().count() != commands.len() || !sent.clone().zip(&commands).all(same_command) {
                fields.push(("commands".into(), listed(sent), listed(commands.iter())));
            }
            if !fields.is_empty() {
                found.difference = Some(SampleDifference { tick, player: *player, fields });
                return Ok(found);
            }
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
