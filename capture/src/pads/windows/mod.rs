//! Reading gamepads on Windows, whichever program has the focus.
//!
//! gilrs is not used here. One of its back ends needs the focus, and the other knows only Xbox pads and
//! asks them every 10 ms, which is slower than they report and hides their bounces.

mod hid;
mod unplugged;
mod xinput;

use std::collections::HashMap;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use unplugged::Unplugged;

use super::reports::PadState;
use super::roster::{Feed, PadIdentity};

/// Looking for pads is slow, so it is done seldom and never on a thread that reads one.
const LOOK_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Reader {
    xinput: Option<xinput::Slots>,
    hid: Option<hid::Devices>,
    /// The thread that reads each pad, by the pad's port.
    threads: HashMap<String, JoinHandle<()>>,
    feed: Feed,
}

impl Reader {
    /// Tells of the pads that are plugged in already.
    pub fn open(feed: Feed) -> Result<Self, String> {
        let xinput = xinput::Slots::open();
        let hid = hid::Devices::open();
        if xinput.is_none() && hid.is_none() {
            return Err("neither XInput nor the list of devices is there".into());
        }
        let mut reader = Self { xinput, hid, threads: HashMap::new(), feed };
        reader.look();
        Ok(reader)
    }

    /// Looks for new pads until nobody listens.
    pub fn run(mut self) {
        while self.feed.update(|_| ()).is_some() {
            thread::sleep(LOOK_EVERY);
            self.look();
        }
    }

    fn look(&mut self) {
        self.threads.retain(|_, thread| !thread.is_finished());
        let is_new = |port: &str| !self.threads.contains_key(port);
        let xbox = self.xinput.as_ref().map(|slots| slots.find(is_new)).unwrap_or_default();
        let others = self.hid.as_mut().map(|devices| devices.find(is_new)).unwrap_or_default();
        xbox.into_iter().for_each(|(identity, pad)| self.follow(identity, move || pad.next_state()));
        others.into_iter().for_each(|(identity, pad)| self.follow(identity, move || pad.next_state()));
    }

    fn follow(
        &mut self,
        identity: PadIdentity,
        next_state: impl Fn() -> Result<Option<PadState>, Unplugged> + Send + 'static,
    ) {
        let port = identity.port.clone();
        let feed = self.feed.clone();
        let Some(id) = feed.update(|roster| roster.plug(identity, Instant::now())) else { return };
        let read = move || {
            while let Ok(state) = next_state() {
                let at = Instant::now();
                let values = state.into_iter().flat_map(PadState::values);
                let told = feed
                    .update(|roster| values.for_each(|(control, value)| roster.emit(id, control, value, at)));
                if told.is_none() {
                    return;
                }
            }
            feed.update(|roster| roster.unplug(id, Instant::now()));
        };
        self.threads.insert(port, thread::spawn(read));
    }
}
