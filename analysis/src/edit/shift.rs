//! Inserting and deleting ticks, which moves everything after them.

use std::ops::Range;

use netinput_formats::input::Word;
use netinput_formats::trace::{Change, Span, Trace};
use netinput_formats::{Micros, Tick};

use super::spans::mark;

/// Some ticks that give way to some blank ones. One of the two counts is 0.
pub(super) struct Shift {
    pub removed: Range<Tick>,
    pub blanks: u64,
}

impl Shift {
    /// The first tick after the blank ones.
    fn resumed(&self) -> Tick {
        self.removed.start + self.blanks
    }

    /// Where a tick goes. One that is removed goes to the first that follows.
    fn moved(&self, tick: Tick) -> Tick {
        if tick < self.removed.start { tick } else { self.resumed() + (tick - self.removed.end) }
    }

    /// Moves a trace's inputs and all that goes with them. Its checksums, states and history are the
    /// caller's to void.
    pub fn apply(&self, trace: &mut Trace) {
        let at = self.removed.start;
        let slots = trace.slots();
        let Trace { header, body, .. } = trace;
        let end = self.moved(body.ticks.end);
        body.ticks.end = end;

        let columns: Vec<_> = body.inputs.columns().map(|(slot, field, _)| (slot, field)).collect();
        for (slot, field) in columns {
            self.move_column(body.inputs.column_mut(slot, field), header.input.fields()[field].default, end);
        }
        body.commands.retain(|command| !self.removed.contains(&command.tick));
        body.commands.iter_mut().for_each(|command| command.tick = self.moved(command.tick));
        // Who is in the match, how it is set up and what was noted all outlast the ticks that they were on.
        let joins = body.presence.iter_mut().filter(|change| change.tick > at);
        joins.for_each(|change| change.tick = self.moved(change.tick));
        body.presence.retain(|change| change.tick < end);
        body.settings.iter_mut().for_each(|setting| setting.tick = self.moved(setting.tick));
        body.settings.retain(|setting| setting.tick < end);
        body.markers.iter_mut().for_each(|marker| marker.tick = self.moved(marker.tick).min(end - 1));
        // What a link did to the old ticks says nothing of the new.
        body.arrivals.retain(|arrival| arrival.tick < at);
        body.incidents.retain(|incident| incident.tick < at);

        let [from, to] = [self.removed.end, self.resumed()].map(|tick| header.tick_rate.start_of(tick).0);
        for events in
            body.events.iter_mut().filter(|events| events.last().is_some_and(|last| last.tick >= at))
        {
            let events = events.to_mut();
            events.retain(|latched| !self.removed.contains(&latched.tick));
            let mut latest = Micros(0);
            for latched in events {
                if latched.tick >= at {
                    latched.tick = self.moved(latched.tick);
                    latched.event.time = latest.max(Micros((latched.event.time.0 + to).saturating_sub(from)));
                }
                latest = latched.event.time;
            }
        }
        for change in body.focus.iter_mut().filter(|change| change.tick >= at) {
            change.tick = self.moved(change.tick);
            change.time = Micros(change.time.0.saturating_sub(from) + to);
        }
        body.focus.retain(|change| change.tick < end);
        // The pictures are timed by the old ticks.
        header.capture.pictures = None;
        for spans in [&mut body.sampled, &mut body.edited] {
            for span in spans.iter_mut() {
                span.first = self.moved(span.first);
                span.end = if span.end == at { at } else { self.moved(span.end) };
            }
            spans.retain(|span| span.first < span.end);
        }
        // A key may now lack its press or its release, so no later input need be what the devices give.
        slots
            .iter()
            .filter(|_| at < end)
            .for_each(|slot| mark(&mut body.edited, Span { slot, first: at, end }));
    }

    fn move_column(&self, column: &mut Vec<Change>, default: Word, end: Tick) {
        let at = self.removed.start;
        let held = |changes: &[Change]| changes.last().map_or(default, |change| change.word);
        let later = column.split_off(column.partition_point(|change| change.tick <= self.removed.end));
        let resumed = Change { tick: self.resumed(), word: held(column) };
        column.truncate(column.partition_point(|change| change.tick < at));
        let blank = (self.blanks > 0).then_some(Change { tick: at, word: default });
        let later = later.into_iter().map(|change| Change { tick: self.moved(change.tick), ..change });
        for change in blank.into_iter().chain([resumed]).chain(later) {
            if change.tick < end && change.word != held(column) {
                column.push(change);
            }
        }
    }
}
