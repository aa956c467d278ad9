//! What playing a trace back into a window would send, worked out before anything is sent.

mod shortcuts;

use std::ops::Range;

use netinput_formats::devices::{Control, ControlKind, ControlSet, Device, DeviceEvent};
use netinput_formats::text::counted;
use netinput_formats::trace::Trace;
use netinput_formats::{Micros, Tick};

use crate::names::{DELTA, POSITION, SCREEN, SCROLL};
use crate::state::ControlState;

/// More notches of the wheel than a hand makes in one event.
const MOST_NOTCHES: f32 = 100.0;

/// A trace's keys and mouse as things to do to a window, with no system shortcut among them.
#[derive(Clone, Debug, Default)]
pub struct PlayScript {
    /// What to do and when, counted from the first tick that is played. Every press has its release.
    pub steps: Vec<(Micros, Action)>,
    /// The keys and buttons that are left out where they would be a system shortcut.
    pub withheld: ControlSet,
    /// Whether the trace says where the pointer was.
    pub has_positions: bool,
    /// Whether the ticks have gamepad presses, which are not played.
    pub has_gamepad: bool,
}

/// One thing to do to a window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// A key goes down or comes up.
    Key(Control, bool),
    /// A mouse button goes down or comes up.
    Button(Control, bool),
    /// The wheel turns one notch along an axis, forwards or back.
    Notch(Control, bool),
    /// The mouse moves.
    Move {
        /// Its own movement, with y up, which is what a game that holds the pointer reads.
        by: [f32; 2],
        /// Where that left the pointer.
        to: Option<Place>,
    },
}

/// A place in the recorded window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// Pixels from the bottom left.
    pub position: [f32; 2],
    /// The window's width and height then, or zero where the trace does not have them.
    pub window: [f32; 2],
}

impl Place {
    /// The same place in a window of this size, in pixels from its top left.
    pub fn within(self, size: [f32; 2]) -> [f32; 2] {
        let scale = |axis: usize| if self.window[axis] > 0.0 { size[axis] / self.window[axis] } else { 1.0 };
        [self.position[0] * scale(0), size[1] - self.position[1] * scale(1)]
    }
}

impl PlayScript {
    /// The script of some of a trace's ticks. What was held as they began is pressed first.
    pub fn of(trace: &Trace, ticks: Range<Tick>) -> Self {
        let [start, end] = [ticks.start, ticks.end].map(|tick| trace.header.tick_rate.start_of(tick));
        let all = trace.body.events.iter().flat_map(|events| events.stream()).map(|latched| latched.event);
        let mut events: Vec<DeviceEvent> = all.filter(|e| e.time < end && e.value.is_finite()).collect();
        events.sort_by_key(|event| event.time);
        let (before, during) = events.split_at(events.partition_point(|event| event.time < start));

        let mut writer = ScriptWriter::default();
        let mut opening = ControlState::default();
        for event in before.iter().filter(|event| event.control.device() != Device::Gamepad) {
            opening.change(event.control, event.value);
        }
        // A key that was down before a modifier is the safer way round: that sets off no shortcut.
        let mut held = opening.held();
        held.sort_by_key(|&control| shortcuts::is_modifier(control));
        for control in SCREEN.into_iter().chain(POSITION).chain(held) {
            writer.add(Micros(0), control, opening.value(control));
        }
        for event in during {
            writer.add(Micros(event.time.0 - start.0), event.control, event.value);
        }
        for control in writer.pressed.iter() {
            writer.add(Micros(end.0.saturating_sub(start.0)), control, 0.0);
        }
        writer.script
    }

    /// How long playing takes.
    pub fn length(&self) -> Micros {
        self.steps.last().map_or(Micros(0), |step| step.0)
    }

    /// What will be pressed and what will not, as sentences to show before anything is sent.
    pub fn describe(&self) -> Vec<String> {
        let mut presses = [0; Control::COUNT];
        let mut moves = false;
        for (_, action) in &self.steps {
            match *action {
                Action::Key(control, true) | Action::Button(control, true) | Action::Notch(control, _) => {
                    presses[control.index()] += 1;
                }
                Action::Move { .. } => moves = true,
                Action::Key(..) | Action::Button(..) => {}
            }
        }
        let list = |device| {
            let used = Control::all().filter(|used| used.device() == device && presses[used.index()] > 0);
            let named = used.map(|used| format!("{} ×{}", used.short_name(), presses[used.index()]));
            named.collect::<Vec<_>>().join(", ")
        };
        let keys = list(Device::Keyboard);
        let clicks = list(Device::Mouse);
        let withheld: Vec<_> = self.withheld.iter().map(Control::short_name).collect();
        let seconds = counted(self.length().seconds().ceil() as u64, "second");
        let lines = [
            (true, format!("It takes {seconds}.")),
            (!keys.is_empty(), format!("Keys: {keys}.")),
            (!clicks.is_empty(), format!("Mouse: {clicks}.")),
            (moves, "The pointer moves, inside that window only.".into()),
            (
                !clicks.is_empty() && !self.has_positions,
                "The trace does not say where the clicks were, so they may land elsewhere in the window."
                    .into(),
            ),
            (!withheld.is_empty(), format!("Left out as system shortcuts: {}.", withheld.join(", "))),
            (self.has_gamepad, "Gamepads are not played back.".into()),
        ];
        lines.into_iter().filter_map(|(applies, line)| applies.then_some(line)).collect()
    }
}

#[derive(Default)]
struct ScriptWriter {
    script: PlayScript,
    levels: ControlState,
    /// The keys and buttons that the script has down.
    pressed: ControlSet,
    /// The part of a notch that each axis of the wheel has turned.
    turned: [f32; 2],
}

impl ScriptWriter {
    fn add(&mut self, time: Micros, control: Control, value: f32) {
        let axis_in = |pair: [Control; 2]| pair.iter().position(|&axis| axis == control);
        if control.device() == Device::Gamepad {
            self.script.has_gamepad |= control.kind() != ControlKind::Flag;
        } else if control.kind() == ControlKind::Button {
            self.hold(time, control, value >= 0.5);
        } else if let Some(axis) = axis_in(SCROLL) {
            self.turn(time, axis, value);
        } else if let Some(axis) = axis_in(DELTA) {
            self.movement(time).0[axis] += value;
        } else if self.levels.change(control, value) && POSITION.contains(&control) {
            let [position, window] = [POSITION, SCREEN].map(|pair| pair.map(|axis| self.levels.value(axis)));
            *self.movement(time).1 = Some(Place { position, window });
            self.script.has_positions = true;
        }
    }

    fn hold(&mut self, time: Micros, control: Control, down: bool) {
        if self.pressed.contains(control) == down || down && self.withholds(control) {
            return;
        }
        self.pressed.set(control, down);
        let action = if control.device() == Device::Keyboard { Action::Key } else { Action::Button };
        self.script.steps.push((time, action(control, down)));
    }

    fn turn(&mut self, time: Micros, axis: usize, notches: f32) {
        let turned = (self.turned[axis] + notches).clamp(-MOST_NOTCHES, MOST_NOTCHES);
        self.turned[axis] = turned.fract();
        if !self.withholds(SCROLL[axis]) {
            let notch = (time, Action::Notch(SCROLL[axis], turned > 0.0));
            self.script.steps.extend(std::iter::repeat_n(notch, turned.abs() as usize));
        }
    }

    fn withholds(&mut self, control: Control) -> bool {
        let is_shortcut = shortcuts::is_system_shortcut(control, &self.pressed);
        if is_shortcut {
            self.script.withheld.set(control, true);
        }
        is_shortcut
    }

    /// The movement at this time. Its axes are separate events in a trace, and one step here.
    fn movement(&mut self, time: Micros) -> (&mut [f32; 2], &mut Option<Place>) {
        let steps = &mut self.script.steps;
        if !matches!(steps.last(), Some(&(last, Action::Move { .. })) if last == time) {
            steps.push((time, Action::Move { by: [0.0; 2], to: None }));
        }
        match steps.last_mut() {
            Some((_, Action::Move { by, to })) => (by, to),
            _ => unreachable!("the last step is a movement"),
        }
    }
}
