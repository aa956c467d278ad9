//! Device events, and what they add up to in one tick.

use super::{Control, ControlSet};
use crate::{Micros, Tick};

/// A control changing.
#[derive(Clone, Copy, Debug)]
pub struct DeviceEvent {
    /// When it happened.
    pub time: Micros,
    /// What changed.
    pub control: Control,
    /// The new value, or the distance moved for a mouse's delta and scroll.
    pub value: f32,
}

/// Values compare by their bits, as traces keep them.
impl PartialEq for DeviceEvent {
    fn eq(&self, other: &Self) -> bool {
        (self.time, self.control, self.value.to_bits()) == (other.time, other.control, other.value.to_bits())
    }
}

/// An event and the tick that took it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LatchedEvent {
    /// The tick of the event's time, or a later one if it turned up after that tick was sampled.
    pub tick: Tick,
    /// The event.
    pub event: DeviceEvent,
}

/// One player's devices as one tick's `Sample` sees them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DeviceFrame {
    /// Buttons held at any moment of the tick's window, its start included.
    pub pressed: ControlSet,
    /// Buttons that went down in the window.
    pub down: ControlSet,
    /// Buttons that came up in the window.
    pub up: ControlSet,
    /// Everything that is not a button, by [`Control::index`].
    pub axes: [f32; Control::AXES],
}

impl DeviceFrame {
    /// The same frame with every other control at rest.
    pub fn only(&self, controls: &ControlSet) -> Self {
        let mut axes = self.axes;
        for (axis, control) in axes.iter_mut().zip(Control::all()) {
            *axis = if controls.contains(control) { *axis } else { 0.0 };
        }
        let [pressed, down, up] = [self.pressed, self.down, self.up].map(|buttons| buttons & *controls);
        Self { pressed, down, up, axes }
    }

    /// An axis's value, or 1 for a pressed button and 0 for any other.
    pub fn value(&self, control: Control) -> f32 {
        match self.axes.get(control.index()) {
            Some(&axis) => axis,
            None => f32::from(self.pressed.contains(control)),
        }
    }
}
