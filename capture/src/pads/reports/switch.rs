//! The reports of the Switch Pro Controller. A report's first byte says which kind it is.
//!
//! Over Bluetooth it sends a plain report until some program asks it for its full one. Over USB it sends
//! nothing until then.

use super::state::{PadState, bits, hat};

/// A full report's sticks are raw. Only a request would get a pad's calibration, so these are typical.
const CENTRE: f32 = 2048.0;
const REACH: f32 = 1500.0;

pub fn pro_controller(report: &[u8]) -> Option<PadState> {
    match report {
        [0x3f, rest @ ..] => Some(plain(*rest.first_chunk()?)),
        // These hold a timer and the battery's level first. 0x21 also answers another program's request.
        [0x21 | 0x30 | 0x31, _, _, rest @ ..] => Some(full(*rest.first_chunk()?)),
        _ => None,
    }
}

fn plain([buttons, middle, dpad, sticks @ ..]: [u8; 11]) -> PadState {
    let tilt = |at: usize| f32::from(u16::from_le_bytes([sticks[at], sticks[at + 1]])) / 32768.0 - 1.0;
    PadState {
        face: bits(buttons, [0, 1, 2, 3]),
        dpad: hat(dpad),
        shoulders: bits(buttons, [4, 5]),
        stick_buttons: bits(middle, [2, 3]),
        menu: bits(middle, [0, 1]),
        sticks: [tilt(0), -tilt(2), tilt(4), -tilt(6)],
        triggers: bits(buttons, [6, 7]).map(f32::from),
    }
}

fn full([right, middle, left, sticks @ ..]: [u8; 9]) -> PadState {
    // Each axis has 12 bits.
    let packed = sticks.iter().rev().fold(0, |packed, &byte| packed << 8 | u64::from(byte));
    let sides = u16::from_le_bytes([left, right]);
    PadState {
        face: bits(right, [2, 3, 0, 1]),
        dpad: bits(left, [1, 2, 0, 3]),
        shoulders: bits(sides, [6, 14]),
        stick_buttons: bits(middle, [3, 2]),
        menu: bits(middle, [0, 1]),
        sticks: [0, 12, 24, 36].map(|place| ((packed >> place & 0xfff) as f32 - CENTRE) / REACH),
        triggers: bits(sides, [7, 15]).map(f32::from),
    }
}
