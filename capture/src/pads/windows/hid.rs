//! PlayStation and Switch pads, by their own reports. Nothing is ever sent to one, since a change of its
//! mode would change what the game gets.

use hidapi::{DeviceInfo, HidApi, HidDevice};

use super::unplugged::Unplugged;
use crate::pads::reports::{MODELS, Model, PadState};
use crate::pads::roster::PadIdentity;

/// How long an idle thread waits before it looks whether it is still wanted.
const IDLE_CHECK_MILLIS: i32 = 500;
/// Room for the part of any report that is read, and to tell its length over USB from that over Bluetooth.
const REPORT_BYTES: usize = 128;

pub(super) struct Devices(HidApi);

pub(super) struct HidPad {
    device: HidDevice,
    model: &'static Model,
}

impl Devices {
    pub fn open() -> Option<Self> {
        HidApi::new().ok().map(Self)
    }

    pub fn find(&mut self, is_new: impl Fn(&str) -> bool) -> Vec<(PadIdentity, HidPad)> {
        let mut vendors = MODELS.map(|model| model.vendor).to_vec();
        vendors.dedup();
        // Asking by vendor leaves other makers' devices undisturbed. A failure shows as no pad.
        self.0.reset_devices().ok();
        vendors.into_iter().for_each(|vendor| drop(self.0.add_devices(vendor, 0)));
        let new = self.0.device_list().filter(|info| is_new(&info.path().to_string_lossy()));
        new.filter_map(|info| self.connect(info)).collect()
    }

    fn connect(&self, info: &DeviceInfo) -> Option<(PadIdentity, HidPad)> {
        let ids = [info.vendor_id(), info.product_id()];
        let model = Model::with_ids(ids)?;
        let device = info.open_device(&self.0).ok()?;
        // A pad that another program keeps to itself opens, and then cannot be read.
        device.read_timeout(&mut [0; REPORT_BYTES], 0).ok()?;
        let identity = PadIdentity {
            name: model.name.into(),
            model: ids.map(u16::to_be_bytes).concat(),
            serial: info.serial_number().unwrap_or_default().into(),
            port: info.path().to_string_lossy().into(),
            polled: false,
        };
        Some((identity, HidPad { device, model }))
    }
}

impl HidPad {
    pub fn next_state(&self) -> Result<Option<PadState>, Unplugged> {
        let mut report = [0; REPORT_BYTES];
        let length = self.device.read_timeout(&mut report, IDLE_CHECK_MILLIS).map_err(|_| Unplugged)?;
        Ok((self.model.read)(&report[..length]))
    }
}
