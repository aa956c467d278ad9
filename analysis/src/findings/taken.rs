//! Presses that were sent, and that a bound or the game's `Sanitize` took before the match saw them.

use std::collections::BTreeMap;
use std::ops::Range;

use netinput_formats::input::{Lane, Schema, Word};
use netinput_formats::trace::{Change, InputCursor, Trace};
use netinput_formats::{Slot, Tick};
use netinput_runner::game::{Game, GameError};
use netinput_runner::pipeline::{self, Stage, repair};
use netinput_runner::playback::{InputMap, SanitizeAhead};
use netinput_runner::progress::{Progress, Watcher};

use super::finding::{Finding, FindingKind, Found, subject};
use super::runs::Attendance;

/// An axis is pressed once it is this far from its default. Less is what a dead zone is meant to take.
const AXIS_PRESS: f64 = 0.5;

/// A lane away from its default, on one tick or on a run of them.
#[derive(Clone, Copy, Debug)]
struct Pressed {
    /// Whether it is below its default. An axis that swings across is a new press.
    is_below: bool,
    /// The last stage that any of its ticks has got through.
    reached: Stage,
}

/// A press that has not ended, with its first tick.
type OpenPress = (Tick, Pressed);

/// What becomes of a lane's press on one tick. None if it is not pressed.
fn pressed(schema: &Schema, lane: &Lane, sent: Word, read: Option<Word>) -> Option<Pressed> {
    let field = &schema.fields()[lane.field];
    let moved = |word: Word| lane.kind.number(lane.of(word)) - lane.kind.number(lane.of(field.default));
    let repaired = repair(field, sent);
    let reached = match read {
        Some(read) if moved(read) != 0.0 => Stage::Sanitized,
        _ if moved(field.bound(repaired)) != 0.0 => Stage::Bounded,
        _ => Stage::Repaired,
    };
    (moved(repaired).abs() >= AXIS_PRESS).then_some(Pressed { is_below: moved(repaired) < 0.0, reached })
}

/// Takes a lane's next tick. Returns the press that it ends: its ticks, and how far it got.
fn advance(open: &mut Option<OpenPress>, tick: Tick, now: Option<Pressed>) -> Option<(Range<Tick>, Stage)> {
    let ended = open.take_if(|(_, press)| now.is_none_or(|now| now.is_below != press.is_below));
    if let Some(now) = now {
        let (_, press) = open.get_or_insert((tick, now));
        press.reached = press.reached.max(now.reached);
    }
    ended.map(|(first, press)| (first..tick, press.reached))
}

/// The finding on a press that got no further than a stage, unless the match saw it.
fn finding(slot: Slot, lane: &Lane, ticks: Range<Tick>, reached: Stage) -> Option<Finding> {
    let kind = match reached {
        Stage::Sent | Stage::Repaired => FindingKind::BoundedPress,
        Stage::Bounded => FindingKind::SanitizedPress,
        Stage::Sanitized => return None,
    };
    Some(Finding::new(kind, slot.player(), ticks).about(&subject(&lane.name)))
}

/// Watches a match as it is played, for presses that a bound or `Sanitize` takes.
#[derive(Debug, Default)]
pub struct TakenPresses {
    open: BTreeMap<Slot, Vec<Option<OpenPress>>>,
}

impl TakenPresses {
    /// Takes a slot's input on a tick, as it was sent and as the match read it. Each press that was
    /// taken is given to `found` on the tick that ends it. A tick with no change can be left out.
    pub fn watch(
        &mut self,
        schema: &Schema,
        slot: Slot,
        tick: Tick,
        [sent, read]: [&[Word]; 2],
        mut found: impl FnMut(Finding),
    ) {
        let lanes = schema.lanes();
        let open = self.open.entry(slot).or_insert_with(|| vec![None; lanes.len()]);
        for (lane, open) in lanes.iter().zip(open).filter(|(lane, _)| can_be_pressed(schema, lane)) {
            let now = pressed(schema, lane, sent[lane.field], Some(read[lane.field]));
            if let Some((ticks, reached)) = advance(open, tick, now) {
                finding(slot, lane, ticks, reached).into_iter().for_each(&mut found);
            }
        }
    }

    /// The presses that are still held before the tick `end`, and that the match has not seen so far.
    pub fn still_held(&self, schema: &Schema, end: Tick) -> impl Iterator<Item = Finding> {
        self.open.iter().flat_map(move |(&slot, open)| {
            let held = schema.lanes().iter().zip(open).filter_map(|(lane, open)| Some((lane, (*open)?)));
            held.filter_map(move |(lane, (first, press))| finding(slot, lane, first..end, press.reached))
        })
    }
}

/// An integer whose bits have names is pressed a bit at a time.
fn can_be_pressed(schema: &Schema, lane: &Lane) -> bool {
    lane.bit.is_some() || schema.fields()[lane.field].bits.is_empty()
}

/// Adds a finding for the ticks on which its player is in the match.
fn push_if_present(finding: Finding, attendance: &Attendance, found: &mut Found) {
    let slot = finding.player.map_or(Slot::Server, Slot::Player);
    if let Some(ticks) = attendance.during(slot, finding.ticks()).next() {
        found.push(Finding { tick: ticks.start, length: ticks.end - ticks.start, ..finding });
    }
}

/// The presses that bounds took. The trace has the bounds, so this needs no game.
pub(super) fn by_bounds(trace: &Trace, attendance: &Attendance, found: &mut Found) {
    let schema = &trace.header.input;
    for lane in schema.lanes().iter().filter(|lane| can_be_pressed(schema, lane)) {
        let field = &schema.fields()[lane.field];
        for slot in Slot::all().filter(|_| field.min.is_some() || field.max.is_some()) {
            let release = Change { tick: trace.body.ticks.end, word: field.default };
            let mut open = None;
            for Change { tick, word } in trace.body.inputs.column(slot, lane.field).stream().chain([release])
            {
                let ended = advance(&mut open, tick, pressed(schema, lane, word, None));
                let taken = ended.filter(|(_, reached)| *reached < Stage::Bounded);
                if let Some(finding) = taken.and_then(|(ticks, reached)| finding(slot, lane, ticks, reached))
                {
                    push_if_present(finding, attendance, found);
                }
            }
        }
    }
}

/// The presses that a game's bounds or its `Sanitize` take.
pub(super) fn by_game(
    trace: &Trace,
    game: &mut dyn Game,
    attendance: &Attendance,
    found: &mut Found,
    watcher: Watcher<'_>,
) -> Result<(), GameError> {
    let Trace { header, body, .. } = trace;
    if let Some(declared) = game.declared() {
        declared.expect_ticks(body.tick_count());
    }
    game.start(header)?;
    let schema = game.interface().input.clone();
    let mut cursor = InputCursor::new(&body.inputs, &header.input.defaults());
    let mut map = InputMap::new(&header.input, &schema);
    let mut sanitize_ahead = SanitizeAhead::new(&body.inputs, &header.input, game);
    let mut presses = TakenPresses::default();
    let mut read = Vec::new();
    let mut tick = body.ticks.start;
    let mut next_report = tick;
    while tick < body.ticks.end {
        if tick >= next_report {
            next_report = tick + 4096;
            let progress = Progress::through("Following the presses", &body.ticks, tick);
            watcher.report(progress).map_err(|cancelled| GameError::Failed(cancelled.to_string()))?;
        }
        sanitize_ahead.reach(game, tick)?;
        for slot in cursor.seek(&body.inputs, tick).iter() {
            let sent = map.convert(&cursor.inputs()[slot]);
            sent.clone_into(&mut read);
            pipeline::run(game, &mut read, Stage::Sanitized)?;
            presses.watch(&schema, slot, tick, [sent, &read], |it| push_if_present(it, attendance, found));
        }
        tick = cursor.next_change();
    }
    presses.still_held(&schema, body.ticks.end).for_each(|it| push_if_present(it, attendance, found));
    Ok(())
}
