//! The middle chapters: the link, repair and bounds, `Sanitize`, and the edge that the match saw.

use netinput_formats::input::{Lane, Schema, Word};
use netinput_formats::trace::{Request, Trace, in_ticks};
use netinput_formats::{Slot, Tick};
use netinput_runner::game::{Game, GameError};
use netinput_runner::pipeline::{Stage, Stages};
use netinput_runner::playback::InputMap;

use super::chapters::{Fate, PressInput, Step, Story};
use crate::edit::Track;

/// How many ticks of a hold are searched for its edges.
const LONGEST_HOLD: u64 = 36_000;

/// Takes a trace's inputs through a game's pipeline.
struct Pipeline<'a> {
    trace: &'a Trace,
    game: &'a mut dyn Game,
    schema: Schema,
    map: InputMap,
}

impl Pipeline<'_> {
    fn of(&mut self, sent: &[Word]) -> Result<Stages, GameError> {
        Stages::of(self.game, self.map.convert(sent))
    }

    /// What the match reads of a lane on a tick. Before the first, that is the default.
    fn read(&mut self, track: Track, lane: &Lane, tick: Option<Tick>) -> Result<Word, GameError> {
        let trace = self.trace;
        let sent = tick.map_or_else(|| trace.header.input.defaults(), |tick| trace.sent(track.slot, tick));
        Ok(lane.get(self.of(&sent)?.at(Stage::Sanitized)))
    }

    /// The first tick from `first` to `last` on which the match reads a button as `held`.
    fn find(
        &mut self,
        track: Track,
        lane: &Lane,
        first: Tick,
        last: Tick,
        held: bool,
    ) -> Result<Option<Tick>, GameError> {
        for tick in Tick::each(first..(last.min(first + LONGEST_HOLD) + 1).min(self.trace.body.ticks.end)) {
            if self.read(track, lane, Some(tick))?.bool() == held {
                return Ok(Some(tick));
            }
        }
        Ok(None)
    }
}

/// How a slot's input missed a tick, if the trace says that it did.
pub(super) fn arrival(trace: &Trace, slot: Slot, tick: Tick) -> Option<String> {
    let arrivals = in_ticks(&trace.body.arrivals, &(tick..tick + 1), |arrival| arrival.tick);
    Some(match arrivals.iter().find(|arrival| Some(arrival.player) == slot.player())?.late_by {
        Some(1) => format!("It arrived 1 tick late, on tick {}.", tick + 1),
        Some(late) => format!("It arrived {late} ticks late, on tick {}.", tick + u64::from(late)),
        None => "It never arrived.".into(),
    })
}

/// Tells of a press whose tick kept a guess for good. If a tick up to `last` brought it after all,
/// the story goes on from there.
pub(super) fn tell_missed(story: &mut Story, trace: &Trace, made: &PressInput, late: &str, last: Tick) {
    let brings = |&tick: &Tick| made.lanes.iter().any(|(track, without)| track.word(trace, tick) != *without);
    match Tick::each(story.tick + 1..(last + 1).min(trace.body.ticks.end)).find(brings) {
        Some(tick) => {
            story.add(
                Step::Link,
                Fate::Changed,
                format!("{late} The input before it stood until tick {tick}."),
            );
            story.tick = tick;
        }
        None => story.add(
            Step::Link,
            Fate::Lost,
            format!("{late} The input before it stood in its place, for good."),
        ),
    }
}

/// Returns the tick on which the match first saw the press.
pub(super) fn tell(
    story: &mut Story,
    trace: &Trace,
    game: &mut dyn Game,
    at_hand: bool,
    made: &PressInput,
) -> Result<Tick, GameError> {
    if story.chapters.last().is_none_or(|chapter| chapter.step < Step::Link) {
        tell_link(story, trace);
    }
    let schema = game.interface().input.clone();
    let map = InputMap::new(&trace.header.input, &schema);
    let lanes: Vec<(Track, Lane)> = (made.lanes.iter())
        .filter_map(|&(track, _)| Some((track, schema.find(&track.lane(trace).name)?.clone())))
        .collect();
    if lanes.is_empty() {
        return Ok(story.tick);
    }
    let mut pipeline = Pipeline { trace, game, schema, map };
    let mut sent = trace.sent(story.slot, story.tick);
    let with = pipeline.of(&sent)?;
    made.lanes.iter().for_each(|&(track, word)| trace.header.input.put(&mut sent, track.lane(trace), word));
    let without = pipeline.of(&sent)?;

    let mut edges = Vec::new();
    for (track, lane) in &lanes {
        edges.extend(edge(&mut pipeline, *track, lane, story.tick)?);
    }
    let seen = edges.iter().map(|(tick, _)| *tick).min().unwrap_or(story.tick);
    // A button that is let through later in its hold is late, and not lost.
    let late = seen > story.tick;
    for (step, stages) in [(Step::Bounds, &Stage::ALL[1..3]), (Step::Sanitize, &Stage::ALL[3..])] {
        let mut changes = Vec::new();
        for ((_, lane), &stage) in lanes.iter().flat_map(|lane| stages.iter().map(move |stage| (lane, stage)))
        {
            if let Some(rule) = with.rule(&pipeline.schema, lane, stage) {
                let from = lane.value(with.at(Stage::ALL[stage as usize - 1]));
                let to = lane.value(with.at(stage));
                changes.push(format!("{} went from {from} to {to} ({rule}).", lane.name));
            }
        }
        let last = stages[stages.len() - 1];
        if with.at(last) == without.at(last) && !changes.is_empty() && !late && !made.commands {
            story.add(
                step,
                Fate::Lost,
                format!("{} That leaves the input as it is without it.", changes.join(" ")),
            );
            return Ok(story.tick);
        }
        match step {
            _ if !changes.is_empty() => story.add(step, Fate::Changed, changes.join(" ")),
            Step::Bounds => story.add(step, Fate::Passed, "Repair and bounds left it alone."),
            _ if at_hand => story.add(step, Fate::Passed, "Sanitize left it alone."),
            _ => story.add(step, Fate::Unknown, "The game's Sanitize is not at hand."),
        }
    }
    if edges.is_empty() {
        let fate = if made.commands { Fate::Passed } else { Fate::Lost };
        story.add(
            Step::Edge,
            fate,
            format!("The match saw no edge: {} was as on the tick before.", lanes[0].1.name),
        );
    } else {
        let texts: Vec<_> = edges.into_iter().map(|(_, text)| text).collect();
        story.add(Step::Edge, if late { Fate::Changed } else { Fate::Passed }, texts.join(" "));
    }
    Ok(seen)
}

fn tell_link(story: &mut Story, trace: &Trace) {
    let history = &trace.body.history;
    let guessed = history.requests(trace.body.ticks.start).any(|(tick, request)| {
        let player = story.slot.player().filter(|_| tick == story.tick);
        matches!((request, player), (Request::Step(guessed), Some(player)) if guessed.contains(player))
    });
    let rolled_back = "The tick first ran on a guess, and again after a rollback if that was wrong.";
    match arrival(trace, story.slot, story.tick) {
        Some(late) if guessed => story.add(Step::Link, Fate::Changed, format!("{late} {rolled_back}")),
        Some(late) => story.add(Step::Link, Fate::Changed, format!("{late} The tick first ran on a guess.")),
        // A history marks even local input as guessed past the confirmed ticks, so arrivals are preferred.
        None if guessed && trace.body.arrivals.is_empty() => {
            story.add(Step::Link, Fate::Changed, format!("It was not there in time. {rolled_back}"))
        }
        None => story.add(Step::Link, Fate::Passed, "The trace shows no delay to it."),
    }
}

/// When and what the match saw of a lane's new value. None for a button that made no edge.
fn edge(
    pipeline: &mut Pipeline<'_>,
    track: Track,
    lane: &Lane,
    tick: Tick,
) -> Result<Option<(Tick, String)>, GameError> {
    let trace = pipeline.trace;
    let name = &lane.name;
    let before = pipeline.read(track, lane, tick.previous())?;
    if !lane.is_button() {
        let [before, now] =
            [before, pipeline.read(track, lane, Some(tick))?].map(|word| lane.kind.value(word));
        return Ok(Some((tick, format!("The match read {name} = {now}, after {before}."))));
    }
    let held = track.word(trace, tick).bool();
    let run = track.run_at(trace, tick);
    let first = pipeline.find(track, lane, tick, run.end - 1, held)?.filter(|_| before.bool() != held);
    let Some(first) = first else { return Ok(None) };
    let mut text = format!("The match saw {name}.{} on tick {first}", if held { "down" } else { "up" });
    if let Some(up) = pipeline.find(track, lane, first, run.end, false)?.filter(|_| held) {
        text += &format!(" and {name}.up on tick {up}");
    }
    Ok(Some((first, text + ".")))
}
