//! Adding chunks to a trace, with the checks that make a stranger's chunk safe to use.

use std::ops::Range;

use super::budget::Budget;
use crate::devices::{Control, DeviceEvent, LatchedEvent};
use crate::input::{Kind, Word};
use crate::trace::body::Span;
use crate::trace::checksums::{Checksums, Digest, DigestRun, Window};
use crate::trace::file::chunk::{Chunk, Column, Events};
use crate::trace::header::Header;
use crate::trace::history::Entry;
use crate::trace::incident::Trouble;
use crate::trace::inputs::Change;
use crate::trace::recorded_match::Trace;
use crate::{Tick, limits};

/// How far the chunks read so far have come, which the next must carry on from.
pub(super) struct Decoder {
    next_checksum: Tick,
    history_position: Tick,
}

impl Decoder {
    pub fn new(first_tick: Tick) -> Self {
        Self { next_checksum: first_tick, history_position: first_tick }
    }

    /// Adds the next chunk. The items that may be of any tick are left for the caller to sort.
    pub fn add(&mut self, chunk: Chunk, trace: &mut Trace, budget: &mut Budget) -> Result<(), String> {
        let ticks = chunk.first..chunk.first + chunk.ticks;
        if ticks.start != trace.body.ticks.end {
            return Err(format!(
                "a chunk starts at tick {}, and tick {} is next",
                ticks.start, trace.body.ticks.end
            ));
        } else if ticks.end - trace.body.ticks.start > limits::TICKS {
            return Err(format!("it has more than the limit of {} ticks", limits::TICKS));
        }
        require(in_order(chunk.presence.iter().map(|p| p.tick), &ticks), "a join or leave is out of order")?;
        require(in_order(chunk.commands.iter().map(|c| c.tick), &ticks), "a command is out of order")?;
        require(in_order(chunk.settings.iter().map(|s| s.tick), &ticks), "a setting is out of order")?;
        let inside =
            |span: &Span| ticks.start <= span.first && span.first < span.end && span.end <= ticks.end;
        require(chunk.sampled.iter().chain(&chunk.edited).all(inside), "a span is outside its chunk")?;
        self.check_history(&chunk.history, &trace.header)?;
        charge(&chunk, budget);

        for column in chunk.inputs {
            let place = format!("`{}` of {}", column.field, column.slot);
            add_column(column, &ticks, trace).map_err(|fault| format!("{place}: {fault}"))?;
        }
        for events in chunk.events {
            let player = events.player;
            add_events(events, &ticks, trace)
                .map_err(|fault| format!("player {player}'s events: {fault}"))?;
        }
        let body = &mut trace.body;
        body.ticks.end = ticks.end;
        body.checksums.append(&self.checksums(chunk.digests, chunk.windows, ticks.end)?);
        body.history.entries.extend(chunk.history.0);
        body.presence.extend(chunk.presence);
        body.commands.extend(chunk.commands);
        chunk.sampled.into_iter().for_each(|span| span.add_to(&mut body.sampled));
        chunk.edited.into_iter().for_each(|span| span.add_to(&mut body.edited));
        body.settings.extend(chunk.settings);
        body.focus.extend(chunk.focus);
        body.arrivals.extend(chunk.arrivals.0);
        body.incidents.extend(chunk.incidents);
        body.markers.extend(chunk.markers);
        Ok(chunk.probes.into_iter().try_for_each(|run| run.decode(&mut body.probes))?)
    }

    fn checksums(
        &mut self,
        runs: Vec<(Tick, String)>,
        hashes: Vec<Option<u64>>,
        end: Tick,
    ) -> Result<Checksums, String> {
        let mut checksums = Checksums::default();
        let mut hashes = hashes.into_iter();
        for (first, hex) in runs {
            let mut bytes = vec![0; hex.len() / 2];
            let is_whole = !hex.is_empty() && hex.len() % 4 == 0;
            let is_hex = is_whole && faster_hex::hex_decode(hex.as_bytes(), &mut bytes).is_ok();
            require(is_hex, "a digest is not four hex digits")?;
            let digests: Vec<Digest> =
                bytes.as_chunks().0.iter().map(|&two| Digest(u16::from_be_bytes(two))).collect();
            let run_end = first + digests.len() as u64;
            require(self.next_checksum <= first && run_end <= end, "a digest is out of order")?;
            self.next_checksum = run_end;
            checksums.push_digests(first, &digests);
            let windows =
                (Checksums::window_of(first).start.0..run_end.0).step_by(Checksums::WINDOW as usize);
            for first in windows.map(Tick) {
                if checksums.windows.last().is_none_or(|window| window.first != first) {
                    checksums
                        .windows
                        .push(Window { first, hash: hashes.next().ok_or("a window has no hash")? });
                }
            }
        }
        require(hashes.next().is_none(), "there are more hashes than windows")?;
        Ok(checksums)
    }

    fn check_history(&mut self, entries: &[Entry], header: &Header) -> Result<(), String> {
        let fields = header.input.fields();
        let fits = |input: &[Word]| {
            input.len() == fields.len()
                && fields.iter().zip(input).all(|(field, &word)| field.kind.holds(word))
        };
        for entry in entries {
            match entry {
                &Entry::Load(back) => {
                    let run = self.history_position - header.start.first_tick;
                    require(u64::from(back) <= run, "a rollback goes back before the first tick")?;
                    if back > limits::ROLLBACK {
                        return Err(format!(
                            "a rollback is deeper than the limit of {} ticks",
                            limits::ROLLBACK
                        ));
                    }
                }
                Entry::Assume(_, input) => {
                    require(fits(input), "an assumed input does not fit the header's")?
                }
                _ => {}
            }
            self.history_position = entry.moved(self.history_position);
        }
        Ok(())
    }
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

/// Whether these ticks never go back, and all lie in the range.
fn in_order(mut ticks: impl Iterator<Item = Tick>, range: &Range<Tick>) -> bool {
    let mut last = range.start;
    ticks.all(|tick| std::mem::replace(&mut last, tick) <= tick && tick < range.end)
}

/// Counts the ticks that a chunk claims, and the memory that it goes on taking once it is added.
fn charge(chunk: &Chunk, budget: &mut Budget) {
    fn of<T>(items: &[T], more: impl Fn(&T) -> usize) -> usize {
        size_of_val(items) + items.iter().map(more).sum::<usize>()
    }
    budget.ticks += chunk.ticks;
    budget.steps += chunk.history.iter().map(Entry::steps).sum::<u64>();
    // What a link did is worked out from whole columns of input.
    budget.is_streamed &= chunk.arrivals.is_empty() && chunk.incidents.is_empty();
    // An experiment with the history keeps a list of its steps.
    budget.history +=
        of(&chunk.history, |entry| (entry.numbers() + entry.steps() as usize / 2) * size_of::<Word>());
    budget.inputs += of(&chunk.inputs, |column| column.gaps.len() * size_of::<Change>())
        + of(&chunk.events, |events| events.gaps.len() * size_of::<LatchedEvent>());
    budget.held += size_of_val(&chunk.presence[..])
        + size_of_val(&chunk.focus[..])
        + size_of_val(&chunk.arrivals[..])
        + (chunk.sampled.len() + chunk.edited.len()) * size_of::<Span>()
        + chunk.windows.len() * size_of::<Window>()
        + chunk.digests.iter().map(|run| size_of::<DigestRun>() + run.1.len() / 2).sum::<usize>()
        + of(&chunk.commands, |command| command.name.len() + command.value.memory())
        + of(&chunk.settings, |setting| setting.path.len() + setting.value.memory())
        + of(&chunk.probes, |run| run.memory())
        + of(&chunk.markers, |marker| marker.note.len())
        + of(&chunk.incidents, |incident| match &incident.trouble {
            Trouble::Unused { sent, .. } => sent.memory(),
            _ => 0,
        });
}

fn add_column(column: Column, ticks: &Range<Tick>, trace: &mut Trace) -> Result<(), String> {
    let lane = trace.header.input.find(&column.field).filter(|lane| lane.bit.is_none());
    let lane = lane.ok_or("the header's input has no such field")?;
    let words = column.values.decode(&lane.kind, column.gaps.len())?;
    let changes = trace.body.inputs.series_mut(column.slot, lane.field);
    require(changes.last().is_none_or(|last| last.tick < ticks.start), "the chunk has two columns for it")?;
    require(column.gaps.iter().skip(1).all(|&gap| gap > 0), "it changes twice in one tick")?;
    let mut tick = ticks.start;
    changes.extend(column.gaps.iter().zip(words).map(|(&gap, word)| {
        tick += gap.into();
        Change { tick, word }
    }));
    require(column.gaps.is_empty() || tick < ticks.end, "it changes after its chunk's last tick")
}

fn add_events(stored: Events, ticks: &Range<Tick>, trace: &mut Trace) -> Result<(), String> {
    let Trace { header, body, .. } = trace;
    let listed = |&control: &Control| header.controls.contains(control);
    require(stored.controls.iter().all(listed), "the header does not list one of their controls")?;
    require(stored.which.len() == stored.gaps.len(), "`which` and `gaps` differ in length")?;
    let words = stored.values.decode(&Kind::F32, stored.gaps.len())?;
    let mut events = Vec::with_capacity(words.len());
    let mut time = header.tick_rate.start_of(ticks.start);
    for ((which, gap), word) in stored.which.0.into_iter().zip(stored.gaps.0).zip(words) {
        time.0 = time.0.checked_add_signed(gap).ok_or("one is timed before the start")?;
        let control = *stored.controls.get(usize::from(which)).ok_or("one is of no listed control")?;
        let event = DeviceEvent { time, control, value: word.f32() };
        events.push(LatchedEvent { tick: header.tick_rate.tick_at(time), event });
    }
    for (index, tick) in stored.late {
        let late = events.get_mut(index).filter(|late| late.tick <= tick);
        late.ok_or("one that is listed as late is not")?.tick = tick;
    }
    require(in_order(events.iter().map(|latched| latched.tick), ticks), "one is out of order")?;
    let all = &mut body.events[stored.player.index()];
    require(all.last().is_none_or(|last| last.tick < ticks.start), "the chunk has two lists of them")?;
    all.extend(events);
    Ok(())
}
