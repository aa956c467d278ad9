//! Keyboard, mouse and gamepad: their controls, their events, and what one tick sees of them.

mod control;
mod frame;

pub use control::{Control, ControlKind, ControlSet, Device, UnknownControl};
pub use frame::{DeviceEvent, DeviceFrame, LatchedEvent};
