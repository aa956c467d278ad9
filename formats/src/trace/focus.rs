//! When a recorded window had the keys, which tells a forced release from the tester's own.

use serde::{Deserialize, Serialize};

use crate::devices::{ControlKind, Device, DeviceEvent};
use crate::{Micros, Tick};

/// Whether the recorded window's keyboard and mouse are being stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Focus {
    /// The window has the focus.
    Held,
    /// Another window has the focus, or the listener has died.
    Lost,
    /// The recording is paused.
    Paused,
}

/// A recorded window getting or losing the focus, or a pause beginning or ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FocusChange {
    /// The tick that the change falls in.
    pub tick: Tick,
    /// The time of the change. The releases that it forces have the same time.
    pub time: Micros,
    /// What holds from then on.
    pub focus: Focus,
}

impl Focus {
    /// What holds at a time. None before the first change, and so in a trace that marks none.
    pub fn at(changes: &[FocusChange], time: Micros) -> Option<Self> {
        changes[..changes.partition_point(|change| change.time <= time)].last().map(|change| change.focus)
    }

    /// What forced an event, if it is a release that the recorder made and the tester did not.
    pub fn forcing(changes: &[FocusChange], event: &DeviceEvent) -> Option<Self> {
        use ControlKind::{Button, Stick, Trigger};
        if event.value != 0.0 || !matches!(event.control.kind(), Button | Stick | Trigger) {
            return None;
        }
        let later = &changes[changes.partition_point(|change| change.time < event.time)..];
        let mut now = later.iter().take_while(|change| change.time == event.time).map(|change| change.focus);
        let needs_focus = event.control.device() != Device::Gamepad;
        now.find(|&focus| focus == Self::Paused || focus == Self::Lost && needs_focus)
    }

    /// The state as a clause, such as "the window lost the focus".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Held => "input is stored from here",
            Self::Lost => "the window lost the focus",
            Self::Paused => "the recording was paused",
        }
    }
}
