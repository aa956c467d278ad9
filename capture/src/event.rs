//! An event as a back end sees it, before it has a player or a tick.

use std::fmt;
use std::time::Instant;

use netinput_formats::Micros;
use netinput_formats::devices::{Control, ControlKind, Device, DeviceEvent};

pub(super) const CONNECTED: Control = Control::named("gamepad.connected");

/// A gamepad, counted from 0 as they are first seen. One that is plugged in again keeps its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PadId(pub usize);

/// A device that events come from, which can be paired with a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EventSource {
    /// All keyboards, as one.
    Keyboard,
    /// All mice, as one, and the size of the area that they point into.
    Mouse,
    /// One gamepad.
    Pad(PadId),
}

impl EventSource {
    /// The source of a control that is not a gamepad's.
    pub fn of_desk(control: Control) -> Self {
        if control.device() == Device::Keyboard { Self::Keyboard } else { Self::Mouse }
    }
}

impl fmt::Display for EventSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keyboard => f.write_str("Keyboard"),
            Self::Mouse => f.write_str("Mouse"),
            Self::Pad(PadId(number)) => write!(f, "Gamepad {}", number + 1),
        }
    }
}

/// A control changing on one source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Captured {
    /// When the control changed.
    pub at: Instant,
    /// The device that the control is on.
    pub source: EventSource,
    /// The control that changed.
    pub control: Control,
    /// The new value, or the distance moved for a mouse's delta and scroll.
    pub value: f32,
}

impl Captured {
    /// Whether this is a button going down.
    pub fn is_press(&self) -> bool {
        self.control.kind() == ControlKind::Button && self.value != 0.0
    }

    /// The event at a time in the match, which [`PlayClock::time_of`](super::PlayClock::time_of) gives.
    pub fn timed(&self, time: Micros) -> DeviceEvent {
        DeviceEvent { time, control: self.control, value: self.value }
    }
}
