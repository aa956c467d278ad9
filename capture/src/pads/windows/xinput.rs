//! Xbox pads, and those that pass for one. XInput has no events, so they are polled.

use std::time::Duration;

use rusty_xinput::XInputHandle;

use super::unplugged::Unplugged;
use crate::pads::reports::{PadState, xbox};
use crate::pads::roster::PadIdentity;

const SLOTS: u32 = 4;
const POLL: Duration = Duration::from_millis(1);

pub(super) struct Slots(XInputHandle);

pub(super) struct XboxPad {
    xinput: XInputHandle,
    slot: u32,
}

impl Slots {
    pub fn open() -> Option<Self> {
        XInputHandle::load_default().ok().map(Self)
    }

    pub fn find(&self, is_new: impl Fn(&str) -> bool) -> Vec<(PadIdentity, XboxPad)> {
        let found = |slot: u32| {
            let port = slot.to_string();
            (is_new(&port) && self.0.get_state(slot).is_ok()).then(|| {
                let identity = PadIdentity {
                    name: "Xbox Controller".into(),
                    port,
                    polled: true,
                    ..PadIdentity::default()
                };
                (identity, XboxPad { xinput: self.0.clone(), slot })
            })
        };
        (0..SLOTS).filter_map(found).collect()
    }
}

impl XboxPad {
    pub fn next_state(&self) -> Result<Option<PadState>, Unplugged> {
        std::thread::sleep(POLL);
        let pad = self.xinput.get_state(self.slot).map_err(|_| Unplugged)?.raw.Gamepad;
        let sticks = [pad.sThumbLX, pad.sThumbLY, pad.sThumbRX, pad.sThumbRY];
        Ok(Some(xbox(pad.wButtons, sticks, [pad.bLeftTrigger, pad.bRightTrigger])))
    }
}
