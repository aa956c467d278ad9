//! Each player's devices at any moment of the open trace.

use netinput_analysis::device_events::DeviceHistory;
use netinput_formats::devices::{Control, DeviceFrame};
use netinput_formats::trace::Trace;
use netinput_formats::{PerPlayer, PlayerId};

const POSITION: [Control; 2] = [Control::named("mouse.position.x"), Control::named("mouse.position.y")];

/// Each player's devices, gone through when they are first looked at.
#[derive(Default)]
pub(super) struct Histories(PerPlayer<Option<DeviceHistory>>);

impl Histories {
    pub fn of(&mut self, trace: &Trace, player: PlayerId) -> &DeviceHistory {
        self.0[player.index()].get_or_insert_with(|| DeviceHistory::of(trace, player))
    }

    /// Where the pointer was before an event, from the window's bottom left, if the trace says.
    pub fn pointer_before(&mut self, trace: &Trace, player: PlayerId, index: usize) -> Option<[f32; 2]> {
        pointer_in(&self.of(trace, player).before(trace, index))
    }
}

/// A trace that stores no position has the pointer at zero.
pub(super) fn pointer_in(frame: &DeviceFrame) -> Option<[f32; 2]> {
    Some(POSITION.map(|axis| frame.value(axis))).filter(|&position| position != [0.0; 2])
}
