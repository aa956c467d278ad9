//! The first chapters: the device event, the tick that latched it, and what `Sample` made of it.

use netinput_capture::DeviceState;
use netinput_formats::devices::{Control, ControlKind, DeviceEvent, DeviceFrame, LatchedEvent};
use netinput_formats::input::{Command, Word};
use netinput_formats::trace::{Focus, Span, Trace, in_ticks};
use netinput_formats::{Micros, PlayerId, Slot, Tick};
use netinput_runner::game::{Game, GameError, GameSource, Sampled};
use netinput_runner::playback::InputMap;

use super::chapters::{Fate, Press, PressInput, Step, Story};
use super::journey;
use crate::edit::Track;

/// How many ticks a link is taken to hold a press back, at most.
const LONGEST_DELAY: u64 = 256;

/// An input and its commands.
type Sample = (Vec<Word>, Vec<Command>);

/// One player's devices over one tick's window, which can be sampled with an event left out.
struct DeviceWindow<'t> {
    trace: &'t Trace,
    player: PlayerId,
    tick: Tick,
    /// The devices as the window opened.
    opening: DeviceState,
    /// What the tick before latched.
    previous: DeviceFrame,
    /// The place of the window's first event in the player's list.
    first: usize,
    events: &'t [LatchedEvent],
    game: Option<Box<dyn Game>>,
}

pub(super) fn begin(
    trace: &Trace,
    source: Option<&dyn GameSource>,
    press: Press,
) -> Result<Option<(Story, PressInput)>, GameError> {
    let story = |subject: &str, slot, tick| Story {
        subject: subject.into(),
        slot,
        tick,
        chapters: Vec::new(),
        effects: Default::default(),
        is_delivered: false,
    };
    match press {
        Press::Device(player, index) => {
            let Some(latched) = trace.body.events[player.index()].get(index) else { return Ok(None) };
            let mut story = story(latched.event.control.name(), player.into(), latched.tick);
            let mut window = DeviceWindow::new(trace, source, player, latched.tick)?;
            let made = window.tell(&mut story, index - window.first, None)?;
            Ok(Some((story, made)))
        }
        Press::Input(track, tick) => {
            if !trace.ticks().contains(&tick) || track.lane >= trace.header.input.lanes().len() {
                return Ok(None);
            }
            let tick = track.run_at(trace, tick).start;
            let mut story = story(&track.lane(trace).name, track.slot, tick);
            let made = from_input(&mut story, trace, source, track)?;
            Ok(Some((story, made)))
        }
    }
}

/// Looks for the event that a track's new value came from.
fn from_input(
    story: &mut Story,
    trace: &Trace,
    source: Option<&dyn GameSource>,
    track: Track,
) -> Result<PressInput, GameError> {
    let mut origin = "The trace has no device events for this input.";
    if covers(&trace.body.edited, story) {
        origin = "This input was edited, so it did not come from a device.";
    } else if let Some(player) = track.slot.player().filter(|_| covers(&trace.body.sampled, story)) {
        origin = match source {
            Some(_) => "No single device event on this tick accounts for it.",
            None => "Telling which device event set it needs the game's Sample.",
        };
        // A press whose own tick came too late shows on the first tick after that which did not.
        let earlier = Tick::each(story.tick - LONGEST_DELAY..story.tick).rev();
        let late = earlier.take_while(|&tick| journey::arrival(trace, story.slot, tick).is_some());
        let ticks: Vec<Tick> = [story.tick].into_iter().chain(late).collect();
        for tick in ticks.into_iter().filter(|_| source.is_some()) {
            if in_ticks(&trace.body.events[player.index()], &(tick..tick + 1), |e| e.tick).is_empty() {
                continue;
            }
            let mut window = DeviceWindow::new(trace, source, player, tick)?;
            if let Some(index) = window.cause(track, track.word(trace, story.tick))? {
                story.tick = tick;
                return window.tell(story, index, Some(track));
            }
        }
    }
    story.add(Step::Device, Fate::Unknown, origin);
    let made = PressInput { lanes: vec![(track, word_before(trace, track, story.tick))], commands: false };
    story.add(Step::Sample, Fate::Passed, format!("Tick {} sent {}.", story.tick, sent(trace, story, &made)));
    Ok(made)
}

impl<'t> DeviceWindow<'t> {
    fn new(
        trace: &'t Trace,
        source: Option<&dyn GameSource>,
        player: PlayerId,
        tick: Tick,
    ) -> Result<Self, GameError> {
        let all = &trace.body.events[player.index()];
        let first = all.partition_point(|latched| latched.tick < tick);
        let (earlier, last) = all[..first].split_at(all.partition_point(|latched| latched.tick < tick - 1));
        let mut opening = DeviceState::default();
        latch(&mut opening, earlier);
        let previous = latch(&mut opening, last);
        let mut game = source.map(GameSource::open).transpose()?.filter(|game| game.sample_is_repeatable());
        if let Some(game) = &mut game {
            game.start(&trace.header)?;
            for setting in trace.body.settings.iter().take_while(|setting| setting.tick <= tick) {
                // A setting that the game has lost cannot matter to it.
                let _ = game.set_setting(&setting.path, &setting.value);
            }
        }
        let events = in_ticks(all, &(tick..tick + 1), |latched| latched.tick);
        Ok(Self { trace, player, tick, opening, previous, first, events, game })
    }

    /// What `Sample` gives, in the trace's fields. None if there is no `Sample` to run.
    /// A button's event is left out alone; an axis's goes with the rest of its movement in the window.
    fn sample(&mut self, without: Option<usize>) -> Result<Option<Sample>, GameError> {
        self.sample_frame(self.tick, &self.close(without).1)
    }

    /// The devices as the window closed, and what it latched.
    fn close(&self, without: Option<usize>) -> (DeviceState, DeviceFrame) {
        let axis =
            without.map(|index| self.events[index].event.control).filter(|&control| !is_button(control));
        let kept = self.events.iter().enumerate();
        let kept = kept.filter(|(index, e)| Some(*index) != without && Some(e.event.control) != axis);
        let mut devices = self.opening;
        let frame = latch(&mut devices, kept.map(|(_, e)| e));
        (devices, frame)
    }

    fn sample_frame(&mut self, tick: Tick, frame: &DeviceFrame) -> Result<Option<Sample>, GameError> {
        let Some(game) = &mut self.game else { return Ok(None) };
        let devices = frame.only(&game.interface().controls);
        let mut input = game.interface().input.defaults();
        let mut commands = Vec::new();
        match game.sample(
            &Sampled { tick, player: self.player, devices: &devices },
            &mut input,
            &mut commands,
        ) {
            Err(GameError::Unsupported(_)) => return Ok(None),
            sampled => sampled?,
        }
        let input = InputMap::new(&game.interface().input, &self.trace.header.input).convert(&input).to_vec();
        Ok(Some((input, commands)))
    }

    /// What a button's release set on the next tick, which is the first that does not have it pressed.
    fn set_by_release(&mut self, index: usize) -> Result<Vec<(Track, Word)>, GameError> {
        let trace = self.trace;
        let next = self.tick + 1;
        let DeviceEvent { control, value, .. } = self.events[index].event;
        if !is_button(control) || value >= 0.5 || !trace.ticks().contains(&next) {
            return Ok(Vec::new());
        }
        let events = in_ticks(&trace.body.events[self.player.index()], &(next..next + 1), |e| e.tick);
        let [with, without] = [None, Some(index)].map(|without| latch(&mut self.close(without).0, events));
        let Some((with, without)) = self.sample_frame(next, &with)?.zip(self.sample_frame(next, &without)?)
        else {
            return Ok(Vec::new());
        };
        let set = |track: Track| {
            let [with, without] = [&with, &without].map(|sample| track.lane(trace).get(&sample.0));
            (with != without && with == track.word(trace, next)).then_some((track, without))
        };
        Ok(Track::all_of(trace, self.player.into()).filter_map(set).collect())
    }

    /// The first of its events without which `Sample` would not give a track this value.
    fn cause(&mut self, track: Track, word: Word) -> Result<Option<usize>, GameError> {
        let lane = track.lane(self.trace);
        if self.sample(None)?.is_some_and(|(with, _)| lane.get(&with) == word) {
            for index in 0..self.events.len() {
                if self.sample(Some(index))?.is_some_and(|(without, _)| lane.get(&without) != word) {
                    return Ok(Some(index));
                }
            }
        }
        Ok(None)
    }

    /// Tells of one of the window's events, as far as `Sample`, and perhaps of only one track.
    fn tell(
        &mut self,
        story: &mut Story,
        index: usize,
        only: Option<Track>,
    ) -> Result<PressInput, GameError> {
        let trace = self.trace;
        let event = self.events[index].event;
        let name = event.control;
        let released = self.tell_device(story, index);
        let tracks = Track::all_of(trace, story.slot).filter(|track| only.is_none_or(|only| only == *track));
        let experiment = self.sample(None)?.zip(self.sample(Some(index))?);
        let mut made = match &experiment {
            Some((with, without)) => {
                let part = |track: Track| (track, track.lane(trace).get(&without.0));
                let set = |(track, word): &(Track, Word)| track.lane(trace).get(&with.0) != *word;
                PressInput { lanes: tracks.map(part).filter(set).collect(), commands: with.1 != without.1 }
            }
            None => {
                let part = |track| (track, word_before(trace, track, self.tick));
                let set = |(track, word): &(Track, Word)| track.word(trace, self.tick) != *word;
                PressInput { lanes: tracks.map(part).filter(set).collect(), commands: false }
            }
        };
        let held_on = |&(track, _): &(Track, Word)| {
            track.lane(trace).is_button()
                && track.word(trace, self.tick) == word_before(trace, track, self.tick)
        };
        let stands_out = made.commands || !made.lanes.iter().all(held_on);
        let edited = covers(&trace.body.edited, story);
        if let Some(merged) = self.merged(index).filter(|_| !stands_out && !edited) {
            story.add(Step::Latch, Fate::Lost, merged);
            return Ok(made);
        }
        self.tell_latch(story, event, released);

        let overwritten = edited
            && !made.lanes.is_empty()
            && made.lanes.iter().all(|(track, word)| track.word(trace, self.tick) == *word);
        let late = journey::arrival(trace, story.slot, self.tick).filter(|_| overwritten);
        let (fate, text) = if late.is_some() {
            (Fate::Passed, format!("Sample set {}.", names(trace, &made)))
        } else if overwritten {
            (
                Fate::Lost,
                format!("Sample set {}, but this tick's input was edited afterwards.", names(trace, &made)),
            )
        } else if !edited && !covers(&trace.body.sampled, story) {
            made = PressInput { lanes: Vec::new(), commands: false };
            (Fate::Unknown, "The trace does not tie this tick's input to the devices.".into())
        } else if experiment.is_none() {
            let changed = if made.lanes.is_empty() { "no change".into() } else { sent(trace, story, &made) };
            (Fate::Unknown, format!("The game's Sample is not at hand. This tick sent {changed}."))
        } else if made.lanes.is_empty() && !made.commands {
            made.lanes = self.set_by_release(index)?;
            if made.lanes.is_empty() {
                (Fate::Lost, format!("Sample gives the same input with and without this {name} event."))
            } else {
                story.tick += 1;
                let sent = sent(trace, story, &made);
                (Fate::Passed, format!("It counts as pressed for all of that tick. The next sent {sent}."))
            }
        } else {
            (Fate::Passed, format!("Sample turned {name} into {}.", sent(trace, story, &made)))
        };
        story.add(Step::Sample, fate, text);
        if let Some(late) = late {
            let last = released.map_or(Tick(u64::MAX), |up| up.tick).min(self.tick + LONGEST_DELAY);
            journey::tell_missed(story, trace, &made, &late, last);
        }
        Ok(made)
    }

    /// Returns the event that ended a press.
    fn tell_device(&self, story: &mut Story, index: usize) -> Option<LatchedEvent> {
        let DeviceEvent { time, control, value } = self.events[index].event;
        let mut later = self.trace.body.events[self.player.index()][self.first + index + 1..].iter();
        let pressed = is_button(control) && value >= 0.5;
        let released = pressed.then(|| later.find(|later| later.event.control == control).copied()).flatten();
        let forced = |event| Focus::forcing(&self.trace.body.focus, &event).map(Focus::describe);
        let text = match (control.kind(), released) {
            _ if let Some(why) = forced(self.events[index].event) => {
                format!("The recorder released {control} at {time}, because {why}.")
            }
            (_, Some(up)) if let Some(why) = forced(up.event) => {
                let held = between(time, up.event.time);
                format!(
                    "{control} went down at {time}. The recorder released it {held} later, because {why}."
                )
            }
            (_, Some(up)) => {
                format!("{control} went down at {time} and came up {} later.", between(time, up.event.time))
            }
            _ if pressed => format!("{control} went down at {time} and was held to the end."),
            _ if is_button(control) => format!("{control} came up at {time}."),
            (ControlKind::Motion, _) => format!("{control} moved by {value} at {time}."),
            _ => format!("{control} moved to {value} at {time}."),
        };
        story.add(Step::Device, Fate::Passed, text);
        released
    }

    fn tell_latch(&self, story: &mut Story, event: DeviceEvent, released: Option<LatchedEvent>) {
        let rate = self.trace.header.tick_rate;
        let tick = self.tick;
        let own = rate.tick_at(event.time);
        let (fate, mut text) = if own < tick {
            (Fate::Changed, format!("It turned up after tick {own} was sampled, so tick {tick} took it."))
        } else {
            (
                Fate::Passed,
                format!("Tick {tick} took it, {} into its window.", between(rate.start_of(tick), event.time)),
            )
        };
        if released.is_some_and(|up| up.tick == tick) {
            text += " The tap was over within the window, and the latch kept it.";
        }
        story.add(Step::Latch, fate, text);
    }

    /// Why a press cannot be told from the one before it, if it cannot.
    fn merged(&self, index: usize) -> Option<String> {
        let DeviceEvent { control, value, .. } = self.events[index].event;
        let in_window = self.events[..index].iter().any(|earlier| earlier.event.control == control);
        let tick = if in_window { self.tick } else { self.tick - 1 };
        (is_button(control) && value >= 0.5 && (in_window || self.previous.pressed.contains(control))).then(
            || {
                format!(
                    "It merged with the press before it, which ended in the window of tick {tick}. \
                 No tick saw {control} released between them."
                )
            },
        )
    }
}

fn latch<'e>(devices: &mut DeviceState, events: impl IntoIterator<Item = &'e LatchedEvent>) -> DeviceFrame {
    for latched in events {
        devices.apply(latched.event.control, latched.event.value);
    }
    devices.close()
}

fn is_button(control: Control) -> bool {
    control.index() >= Control::AXES
}

fn covers(spans: &[Span], story: &Story) -> bool {
    spans.iter().any(|span| span.holds(story.slot, story.tick))
}

fn word_before(trace: &Trace, track: Track, tick: Tick) -> Word {
    tick.previous().map_or(track.default_word(trace), |before| track.word(trace, before))
}

fn between(from: Micros, to: Micros) -> String {
    format!("{:.1} ms", to.0.saturating_sub(from.0) as f64 / 1000.0)
}

fn names(trace: &Trace, made: &PressInput) -> String {
    made.lanes.iter().map(|(track, _)| track.lane(trace).name.as_str()).collect::<Vec<_>>().join(", ")
}

/// Describes what a press set, such as `move.x = 1.0, the command Buy`.
fn sent(trace: &Trace, story: &Story, made: &PressInput) -> String {
    let lanes = made.lanes.iter().map(|&(track, _)| {
        let lane = track.lane(trace);
        format!("{} = {}", lane.name, lane.kind.value(track.word(trace, story.tick)))
    });
    let commands = in_ticks(&trace.body.commands, &story.ticks(), |command| command.tick).iter();
    let commands = commands.filter(|command| made.commands && Slot::from(command.player) == story.slot);
    lanes
        .chain(commands.map(|command| format!("the command {}", command.name)))
        .collect::<Vec<_>>()
        .join(", ")
}
