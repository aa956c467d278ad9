//! The reports of the DualShock 4 and the DualSense. A report's first byte says which kind it is.
//!
//! Over Bluetooth a pad sends a plain report until some program asks it for its longer one.

use super::state::{PadState, bits, hat, pull};

/// Windows pads every report to the longest that the connection has, which over USB is this.
const USB_LENGTH: usize = 64;

pub fn dualshock_4(report: &[u8]) -> Option<PadState> {
    match report {
        [0x01, rest @ ..] => buttons_first(rest),
        // Without this bit the report holds only sound.
        [0x11..=0x19, flags, _, rest @ ..] if flags & 0x80 != 0 => buttons_first(rest),
        _ => None,
    }
}

pub fn dualsense(report: &[u8]) -> Option<PadState> {
    match report {
        [0x01, rest @ ..] if report.len() == USB_LENGTH => triggers_first(rest),
        [0x01, rest @ ..] => buttons_first(rest),
        [0x31, _, rest @ ..] => triggers_first(rest),
        _ => None,
    }
}

fn buttons_first(bytes: &[u8]) -> Option<PadState> {
    let &[sticks @ .., face, others, _, left, right] = bytes.first_chunk::<9>()?;
    Some(state(sticks, face, others, [left, right]))
}

fn triggers_first(bytes: &[u8]) -> Option<PadState> {
    let &[sticks @ .., left, right, _, face, others] = bytes.first_chunk::<9>()?;
    Some(state(sticks, face, others, [left, right]))
}

fn state(sticks: [u8; 4], face_and_hat: u8, others: u8, triggers: [u8; 2]) -> PadState {
    let [left_x, left_down, right_x, right_down] = sticks.map(|byte| (f32::from(byte) - 128.0) / 127.0);
    PadState {
        face: bits(face_and_hat, [5, 6, 4, 7]),
        dpad: hat(face_and_hat & 0x0f),
        shoulders: bits(others, [0, 1]),
        stick_buttons: bits(others, [6, 7]),
        menu: bits(others, [4, 5]),
        sticks: [left_x, -left_down, right_x, -right_down],
        triggers: triggers.map(pull),
    }
}
