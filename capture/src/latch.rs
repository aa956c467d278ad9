//! Binning one player's device events into ticks, so that no tap is lost.

use std::collections::VecDeque;

use netinput_formats::devices::{Control, ControlKind, ControlSet, DeviceEvent, DeviceFrame, LatchedEvent};
use netinput_formats::{Micros, Tick, TickRate};

/// One player's devices, part of the way through a tick's window.
///
/// A replay applies a trace's stored events to this. Live play goes through a [`Latch`].
#[derive(Clone, Copy, Debug, Default)]
pub struct DeviceState {
    held: ControlSet,
    frame: DeviceFrame,
}

impl DeviceState {
    /// Takes an event into the open window. Returns false if it changed nothing, as key repeat does.
    pub fn apply(&mut self, control: Control, value: f32) -> bool {
        let Some(axis) = self.frame.axes.get_mut(control.index()) else {
            return self.hold(control, value >= 0.5);
        };
        if control.kind() == ControlKind::Motion {
            *axis += value;
            value != 0.0
        } else {
            std::mem::replace(axis, value).to_bits() != value.to_bits()
        }
    }

    /// Closes the window and opens the next.
    pub fn close(&mut self) -> DeviceFrame {
        let mut axes = self.frame.axes;
        for (axis, control) in axes.iter_mut().zip(Control::all()) {
            *axis = if control.kind() == ControlKind::Motion { 0.0 } else { *axis };
        }
        std::mem::replace(&mut self.frame, DeviceFrame { pressed: self.held, axes, ..DeviceFrame::default() })
    }

    /// The buttons that are down now.
    pub fn held(&self) -> ControlSet {
        self.held
    }

    fn hold(&mut self, button: Control, held: bool) -> bool {
        if self.held.contains(button) == held {
            return false;
        }
        self.held.set(button, held);
        if held {
            self.frame.pressed.set(button, true);
            self.frame.down.set(button, true);
        } else {
            self.frame.up.set(button, true);
        }
        true
    }
}

/// Holds events until their tick is sampled. Each is binned by its own time, whenever it is pushed.
///
/// ```
/// use netinput_formats::devices::{Control, DeviceEvent};
/// use netinput_formats::{Micros, Tick, TickRate};
/// use netinput_capture::Latch;
///
/// let control = Control::named("keyboard.space");
/// let mut latch = Latch::new(TickRate::default(), Tick(0));
/// latch.push(DeviceEvent { time: Micros(2_000), control, value: 1.0 });
/// latch.push(DeviceEvent { time: Micros(5_000), control, value: 0.0 });
///
/// // The tap was over long before the tick was sampled.
/// assert!(latch.sample(&mut Vec::new()).pressed.contains(control));
/// ```
#[derive(Clone, Debug)]
pub struct Latch {
    rate: TickRate,
    next_tick: Tick,
    waiting: VecDeque<DeviceEvent>,
    latest: [Micros; Control::COUNT],
    state: DeviceState,
}

impl Latch {
    /// A latch with every control at rest.
    pub fn new(rate: TickRate, first_tick: Tick) -> Self {
        Self {
            rate,
            next_tick: first_tick,
            waiting: Default::default(),
            latest: [Micros(0); Control::COUNT],
            state: DeviceState::default(),
        }
    }

    /// Adds an event. One whose tick has been sampled already goes into the next.
    pub fn push(&mut self, mut event: DeviceEvent) {
        // A control's own events keep their order whatever their clocks say, or a key could stick.
        let latest = &mut self.latest[event.control.index()];
        event.time = event.time.max(*latest);
        *latest = event.time;
        let place = self.waiting.iter().rposition(|earlier| earlier.time <= event.time);
        self.waiting.insert(place.map_or(0, |index| index + 1), event);
    }

    /// Closes the next tick's window, adding the events that changed something to `latched`.
    pub fn sample(&mut self, latched: &mut Vec<LatchedEvent>) -> DeviceFrame {
        let tick = self.next_tick;
        self.next_tick += 1;
        if !self.waiting.is_empty() {
            let end = self.rate.start_of(self.next_tick);
            while let Some(event) = self.waiting.pop_front_if(|event| event.time < end) {
                if self.state.apply(event.control, event.value) {
                    latched.push(LatchedEvent { tick, event });
                }
            }
        }
        self.state.close()
    }

    /// Releases every button and centres the sticks, as losing focus, pausing or unplugging does.
    pub fn release_all(&mut self, time: Micros) {
        let springs = |control: &Control| {
            matches!(control.kind(), ControlKind::Button | ControlKind::Stick | ControlKind::Trigger)
        };
        for control in Control::all().filter(springs) {
            self.push(DeviceEvent { time, control, value: 0.0 });
        }
    }
}
