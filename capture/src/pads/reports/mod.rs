//! What the bytes of each kind of pad mean. Only Windows needs them, but they are tested everywhere.

mod playstation;
mod state;
mod switch;
#[cfg(test)]
mod tests;

pub use state::PadState;
use state::{bits, pull};

/// A kind of pad that is read by its own reports.
pub struct Model {
    pub name: &'static str,
    pub vendor: u16,
    pub products: &'static [u16],
    /// Gives nothing for a report that is about something else.
    pub read: fn(&[u8]) -> Option<PadState>,
}

impl Model {
    /// The model with these USB ids, if it is known.
    pub fn with_ids([vendor, product]: [u16; 2]) -> Option<&'static Self> {
        MODELS.iter().find(|model| model.vendor == vendor && model.products.contains(&product))
    }
}

const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;

/// One maker's models stand together.
pub const MODELS: [Model; 3] = [
    Model { name: "DualShock 4", vendor: SONY, products: &[0x05c4, 0x09cc], read: playstation::dualshock_4 },
    Model { name: "DualSense", vendor: SONY, products: &[0x0ce6, 0x0df2], read: playstation::dualsense },
    Model {
        name: "Switch Pro Controller",
        vendor: NINTENDO,
        products: &[0x2009],
        read: switch::pro_controller,
    },
];

/// The state from the fields that XInput gives.
pub fn xbox(buttons: u16, sticks: [i16; 4], triggers: [u8; 2]) -> PadState {
    PadState {
        face: bits(buttons, [12, 13, 14, 15]),
        dpad: bits(buttons, [0, 3, 1, 2]),
        shoulders: bits(buttons, [8, 9]),
        stick_buttons: bits(buttons, [6, 7]),
        menu: bits(buttons, [5, 4]),
        sticks: sticks.map(|tilt| f32::from(tilt) / f32::from(i16::MAX)),
        triggers: triggers.map(pull),
    }
}
