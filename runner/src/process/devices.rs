//! One tick's devices, as the protocol spells them.

use std::collections::HashMap;

use netinput_formats::devices::{Control, ControlSet, DeviceFrame};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Devices {
    pressed: ControlSet,
    down: ControlSet,
    up: ControlSet,
    /// The controls that are not at rest. JSON has no NaN, so one that is not finite is null.
    axes: HashMap<Control, Option<f32>>,
}

impl From<&DeviceFrame> for Box<Devices> {
    fn from(&DeviceFrame { pressed, down, up, axes }: &DeviceFrame) -> Self {
        let moved = Control::all().zip(axes).filter(|(_, value)| value.to_bits() != 0);
        Box::new(Devices {
            pressed,
            down,
            up,
            axes: moved.map(|(axis, value)| (axis, Some(value))).collect(),
        })
    }
}

impl Devices {
    pub fn frame(&self) -> DeviceFrame {
        let mut frame =
            DeviceFrame { pressed: self.pressed, down: self.down, up: self.up, ..DeviceFrame::default() };
        for (axis, value) in Control::all().zip(&mut frame.axes) {
            *value = self.axes.get(&axis).map_or(0.0, |value| value.unwrap_or(f32::NAN));
        }
        frame
    }
}
