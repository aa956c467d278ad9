//! Gamepads, read by gilrs on a thread of their own: a slow reader would lose events.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant, SystemTime};

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, Button, Event, EventType, Gamepad, GamepadId, Gilrs, GilrsBuilder};
use netinput_formats::devices::{Control, ControlKind};

use super::event::CONNECTED;
use super::names::controls;
use super::state::ControlState;
use super::{Captured, EventSource, PadId, lock};

/// An event's own time is believed up to this age. Past it the clock was set, or a buffer overflowed.
const OLDEST_EVENT: Duration = Duration::from_millis(500);
/// How often an idle thread looks whether it is still wanted.
const IDLE_CHECK: Duration = Duration::from_millis(500);

/// A gamepad that has been seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pad {
    /// Its number, which it keeps when it is unplugged.
    pub id: PadId,
    /// The name of its model.
    pub name: String,
    /// Whether it is plugged in now.
    pub connected: bool,
}

/// The system's gamepad service did not start.
#[derive(Debug, thiserror::Error)]
#[error("gamepads cannot be read: {0}")]
pub struct PadsError(String);

/// Every gamepad, those plugged in later too, with no dead zone or smoothing.
///
/// A pad's first event sets `gamepad.connected`. Unplugging releases what it held, then clears that.
#[derive(Debug)]
pub struct Pads {
    news: Receiver<PadNews>,
    pads: Vec<Pad>,
    /// The thread ends once no `Pads` holds this.
    reader: Arc<Mutex<Reader>>,
}

#[derive(Clone, Debug)]
enum PadNews {
    Plugged(Pad),
    Event(Captured),
}

impl Pads {
    /// Starts reading. `wake` is called from another thread whenever there is something to drain.
    pub fn start(wake: impl Fn() + Send + 'static) -> Result<Self, PadsError> {
        let pads = Self::listening_to(Arc::default());
        let reader = Arc::downgrade(&pads.reader);
        let (report, started) = mpsc::channel();
        let read = move || match GilrsBuilder::new()
            .with_default_filters(false)
            .set_update_state(false)
            .with_force_feedback(false)
            .build()
        {
            Ok(gilrs) => {
                if let Some(reader) = reader.upgrade() {
                    gilrs.gamepads().for_each(|(_, pad)| lock(&reader).plug(&pad, Instant::now()));
                }
                report.send(Ok(())).ok();
                run(gilrs, &reader, wake);
            }
            Err(error) => drop(report.send(Err(error.to_string()))),
        };
        let thread = std::thread::Builder::new().name("gamepads".into());
        thread.spawn(read).map_err(|error| PadsError(error.to_string()))?;
        started.recv().unwrap_or_else(|_| Err("their thread stopped".into())).map_err(PadsError)?;
        Ok(pads)
    }

    /// The same pads under the same ids, for a second reader. It first learns where the sticks are.
    pub fn share(&self) -> Self {
        Self::listening_to(Arc::clone(&self.reader))
    }

    fn listening_to(reader: Arc<Mutex<Reader>>) -> Self {
        let (sender, news) = mpsc::channel();
        let mut locked = lock(&reader);
        let at = Instant::now();
        for KnownPad { pad, state, .. } in &locked.known {
            sender.send(PadNews::Plugged(pad.clone())).ok();
            for (control, value) in state.levels() {
                sender
                    .send(PadNews::Event(Captured { at, source: EventSource::Pad(pad.id), control, value }))
                    .ok();
            }
        }
        locked.listeners.push(sender);
        drop(locked);
        Self { news, pads: Vec::new(), reader }
    }

    /// The events since the last call, oldest first.
    pub fn drain(&mut self) -> impl Iterator<Item = Captured> + '_ {
        self.news.try_iter().filter_map(|news| {
            match news {
                PadNews::Event(event) => return Some(event),
                PadNews::Plugged(pad) => match self.pads.get_mut(pad.id.0) {
                    Some(known) => *known = pad,
                    None => self.pads.push(pad),
                },
            }
            None
        })
    }

    /// The pads seen up to the last [`Pads::drain`], in the order of their ids.
    pub fn list(&self) -> &[Pad] {
        &self.pads
    }
}

/// What tells one pad from another. gilrs goes by the model alone, so two of a kind could swap.
#[derive(Clone, Debug, Default, PartialEq)]
struct PadIdentity {
    model: [u8; 16],
    serial: String,
    port: String,
}

impl PadIdentity {
    #[cfg(target_os = "linux")]
    fn of(pad: &Gamepad<'_>) -> Self {
        use gilrs::LinuxGamepadExt;
        let node = pad.devpath().file_name().unwrap_or_default();
        let folder = std::path::Path::new("/sys/class/input").join(node).join("device");
        let read = |name| std::fs::read_to_string(folder.join(name)).unwrap_or_default();
        Self { model: pad.uuid(), serial: read("uniq"), port: read("phys") }
    }

    #[cfg(not(target_os = "linux"))]
    fn of(pad: &Gamepad<'_>) -> Self {
        Self { model: pad.uuid(), serial: String::new(), port: pad.id().to_string() }
    }
}

#[derive(Debug)]
struct KnownPad {
    pad: Pad,
    identity: PadIdentity,
    state: ControlState,
    latest: Instant,
}

#[derive(Debug, Default)]
struct Reader {
    listeners: Vec<Sender<PadNews>>,
    known: Vec<KnownPad>,
    plugged: HashMap<GamepadId, PadId>,
}

fn run(mut gilrs: Gilrs, reader: &Weak<Mutex<Reader>>, wake: impl Fn()) {
    wake();
    loop {
        let event = gilrs.next_event_blocking(Some(IDLE_CHECK)).filter_ev(&axis_dpad_to_button, &mut gilrs);
        let Some(reader) = reader.upgrade() else { return };
        if let Some(event) = event {
            // The filter releases only what gilrs knows to be pressed, so gilrs must see what it made.
            gilrs.update(&event);
            lock(&reader).take(event, &gilrs);
            wake();
        }
    }
}

impl Reader {
    fn take(&mut self, event: Event, gilrs: &Gilrs) {
        let at = instant_of(event.time);
        match (event.event, self.plugged.get(&event.id).copied()) {
            (EventType::Connected, None) => self.plug(&gilrs.gamepad(event.id), at),
            (EventType::Disconnected, Some(id)) => {
                self.plugged.remove(&event.id);
                self.known[id.0].state.held().into_iter().for_each(|held| self.emit(id, held, 0.0, at));
                self.set_connected(id, false, at);
            }
            (change, Some(id)) => {
                translate(change).into_iter().for_each(|(control, value)| self.emit(id, control, value, at));
            }
            (_, None) => {}
        }
    }

    fn tell(&mut self, news: &PadNews) {
        self.listeners.retain(|listener| listener.send(news.clone()).is_ok());
    }

    fn plug(&mut self, pad: &Gamepad<'_>, at: Instant) {
        let identity = PadIdentity::of(pad);
        let same = |known: &&KnownPad| {
            (known.identity.model, &known.identity.serial) == (identity.model, &identity.serial)
        };
        let away = self.known.iter().filter(|known| !known.pad.connected).filter(same);
        let returning = away.min_by_key(|known| known.identity.port != identity.port);
        let id = returning.map_or(PadId(self.known.len()), |known| known.pad.id);
        match self.known.get_mut(id.0) {
            Some(known) => known.identity = identity,
            None => {
                let pad = Pad { id, name: pad.name().into(), connected: false };
                self.known.push(KnownPad { pad, identity, state: ControlState::default(), latest: at });
            }
        }
        self.plugged.insert(pad.id(), id);
        self.set_connected(id, true, at);
    }

    fn set_connected(&mut self, id: PadId, connected: bool, at: Instant) {
        let pad = &mut self.known[id.0].pad;
        pad.connected = connected;
        let news = PadNews::Plugged(pad.clone());
        self.tell(&news);
        self.emit(id, CONNECTED, f32::from(connected), at);
    }

    fn emit(&mut self, id: PadId, control: Control, value: f32, at: Instant) {
        let known = &mut self.known[id.0];
        if known.state.change(control, value) {
            // Converting from the wall clock must not put a release before its press.
            known.latest = known.latest.max(at);
            let event = Captured { at: known.latest, source: EventSource::Pad(id), control, value };
            self.tell(&PadNews::Event(event));
        }
    }
}

fn instant_of(time: SystemTime) -> Instant {
    let age = time.elapsed().ok().filter(|&age| age < OLDEST_EVENT);
    let now = Instant::now();
    age.and_then(|age| now.checked_sub(age)).unwrap_or(now)
}

fn translate(event: EventType) -> Option<(Control, f32)> {
    let of_kind = |button, kind| button_control(button).filter(|control| control.kind() == kind);
    match event {
        EventType::ButtonPressed(button, _) => Some((of_kind(button, ControlKind::Button)?, 1.0)),
        EventType::ButtonReleased(button, _) => Some((of_kind(button, ControlKind::Button)?, 0.0)),
        EventType::ButtonChanged(button, value, _) => Some((of_kind(button, ControlKind::Trigger)?, value)),
        // Adding zero turns the -0.0 of a centred, inverted axis into 0.0.
        EventType::AxisChanged(axis, value, _) => Some((axis_control(axis)?, value + 0.0)),
        _ => None,
    }
}

fn button_control(button: Button) -> Option<Control> {
    controls! { button, Button, "gamepad.":
        South => "buttonSouth", East => "buttonEast", West => "buttonWest", North => "buttonNorth",
        DPadUp => "dpad.up", DPadDown => "dpad.down", DPadLeft => "dpad.left", DPadRight => "dpad.right",
        LeftTrigger => "leftShoulder", RightTrigger => "rightShoulder",
        LeftTrigger2 => "leftTrigger", RightTrigger2 => "rightTrigger",
        LeftThumb => "leftStickButton", RightThumb => "rightStickButton",
        Start => "start", Select => "select",
    }
}

fn axis_control(axis: Axis) -> Option<Control> {
    controls! { axis, Axis, "gamepad.":
        LeftStickX => "leftStick.x", LeftStickY => "leftStick.y",
        RightStickX => "rightStick.x", RightStickY => "rightStick.y",
    }
}
