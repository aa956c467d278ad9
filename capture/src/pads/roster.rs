//! The pads that have been seen, whichever back end reads them, and who is told what they do.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use netinput_formats::devices::Control;

use crate::event::CONNECTED;
use crate::state::ControlState;
use crate::{Captured, EventSource, PadId, lock};

/// A gamepad that has been seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pad {
    /// Its number, which it keeps when it is unplugged.
    pub id: PadId,
    /// The name of its model.
    pub name: String,
    /// Whether it is plugged in now.
    pub connected: bool,
    /// Whether it is asked for its state every millisecond, as XInput's are, and does not send it.
    pub polled: bool,
}

#[derive(Clone, Debug)]
pub(super) enum PadNews {
    Plugged(Pad),
    Event(Captured),
}

/// What a back end knows of a pad that it has found. Two of one model differ in serial number or port.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct PadIdentity {
    pub name: String,
    pub model: Vec<u8>,
    pub serial: String,
    pub port: String,
    pub polled: bool,
}

#[derive(Debug)]
struct KnownPad {
    pad: Pad,
    identity: PadIdentity,
    state: ControlState,
    latest: Instant,
}

#[derive(Debug, Default)]
pub(super) struct Roster {
    listeners: Vec<Sender<PadNews>>,
    known: Vec<KnownPad>,
    has_news: bool,
}

impl Roster {
    /// Adds a listener, which first learns the pads and where their sticks are.
    pub fn listen(&mut self) -> Receiver<PadNews> {
        let (sender, news) = mpsc::channel();
        let at = Instant::now();
        for KnownPad { pad, state, .. } in &self.known {
            sender.send(PadNews::Plugged(pad.clone())).ok();
            for (control, value) in state.levels() {
                let event = Captured { at, source: EventSource::Pad(pad.id), control, value };
                sender.send(PadNews::Event(event)).ok();
            }
        }
        self.listeners.push(sender);
        news
    }

    /// A pad that comes back gets the id that it had.
    pub fn plug(&mut self, identity: PadIdentity, at: Instant) -> PadId {
        let same = |known: &&KnownPad| {
            (&known.identity.model, &known.identity.serial) == (&identity.model, &identity.serial)
        };
        let away = self.known.iter().filter(|known| !known.pad.connected).filter(same);
        let returning = away.min_by_key(|known| known.identity.port != identity.port);
        let id = returning.map_or(PadId(self.known.len()), |known| known.pad.id);
        match self.known.get_mut(id.0) {
            Some(known) => known.identity = identity,
            None => {
                let pad = Pad { id, name: identity.name.clone(), connected: false, polled: identity.polled };
                self.known.push(KnownPad { pad, identity, state: ControlState::default(), latest: at });
            }
        }
        self.set_connected(id, true, at);
        id
    }

    /// Releases what the pad held.
    pub fn unplug(&mut self, id: PadId, at: Instant) {
        self.known[id.0].state.held().into_iter().for_each(|held| self.emit(id, held, 0.0, at));
        self.set_connected(id, false, at);
    }

    /// Tells of a control's value, if that is a change.
    pub fn emit(&mut self, id: PadId, control: Control, value: f32, at: Instant) {
        let known = &mut self.known[id.0];
        if known.state.change(control, value) {
            // Converting from the wall clock must not put a release before its press.
            known.latest = known.latest.max(at);
            let event = Captured { at: known.latest, source: EventSource::Pad(id), control, value };
            self.tell(&PadNews::Event(event));
        }
    }

    fn set_connected(&mut self, id: PadId, connected: bool, at: Instant) {
        let pad = &mut self.known[id.0].pad;
        pad.connected = connected;
        let news = PadNews::Plugged(pad.clone());
        self.tell(&news);
        self.emit(id, CONNECTED, f32::from(connected), at);
    }

    fn tell(&mut self, news: &PadNews) {
        self.has_news = true;
        self.listeners.retain(|listener| listener.send(news.clone()).is_ok());
    }
}

/// A back end's way to the roster, which does not keep the roster alive.
#[derive(Clone)]
pub(super) struct Feed {
    roster: Weak<Mutex<Roster>>,
    wake: Arc<Mutex<Box<dyn Fn() + Send>>>,
}

impl Feed {
    pub fn new(roster: &Arc<Mutex<Roster>>, wake: impl Fn() + Send + 'static) -> Self {
        Self { roster: Arc::downgrade(roster), wake: Arc::new(Mutex::new(Box::new(wake))) }
    }

    /// Changes the roster, and wakes its listener if there is news. It gives nothing once nobody listens.
    pub fn update<T>(&self, change: impl FnOnce(&mut Roster) -> T) -> Option<T> {
        let shared = self.roster.upgrade()?;
        let mut roster = lock(&shared);
        let result = change(&mut roster);
        let has_news = std::mem::take(&mut roster.has_news);
        drop(roster);
        if has_news {
            lock(&self.wake)();
        }
        Some(result)
    }
}
