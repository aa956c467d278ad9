//! Reading gamepads with gilrs, on Linux and macOS.

use std::collections::HashMap;
use std::time::{Duration, Instant, SystemTime};

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, Button, Event, EventType, Gamepad, GamepadId, Gilrs, GilrsBuilder};
use netinput_formats::devices::{Control, ControlKind};

use super::roster::{Feed, PadIdentity, Roster};
use crate::PadId;
use crate::names::controls;

/// An event's own time is believed up to this age. Past it the clock was set, or a buffer overflowed.
const OLDEST_EVENT: Duration = Duration::from_millis(500);
/// How often an idle thread looks whether it is still wanted.
const IDLE_CHECK: Duration = Duration::from_millis(500);

pub(super) struct Reader {
    gilrs: Gilrs,
    plugged: HashMap<GamepadId, PadId>,
    feed: Feed,
}

impl Reader {
    /// Tells of the pads that are plugged in already.
    pub fn open(feed: Feed) -> Result<Self, String> {
        let builder = GilrsBuilder::new()
            .with_default_filters(false)
            .set_update_state(false)
            .with_force_feedback(false);
        let gilrs = builder.build().map_err(|error| error.to_string())?;
        let plugged = feed.update(|roster| {
            gilrs.gamepads().map(|(id, pad)| (id, roster.plug(identity(&pad), Instant::now()))).collect()
        });
        Ok(Self { plugged: plugged.unwrap_or_default(), gilrs, feed })
    }

    /// Reads until nobody listens.
    pub fn run(mut self) {
        let feed = self.feed.clone();
        loop {
            let event = self.gilrs.next_event_blocking(Some(IDLE_CHECK));
            let event = event.filter_ev(&axis_dpad_to_button, &mut self.gilrs);
            if feed.update(|roster| event.map(|event| self.take(event, roster))).is_none() {
                return;
            }
        }
    }

    fn take(&mut self, event: Event, roster: &mut Roster) {
        // The filter releases only what gilrs knows to be pressed, so gilrs must see what it made.
        self.gilrs.update(&event);
        let at = instant_of(event.time);
        match (event.event, self.plugged.get(&event.id).copied()) {
            (EventType::Connected, None) => {
                self.plugged.insert(event.id, roster.plug(identity(&self.gilrs.gamepad(event.id)), at));
            }
            (EventType::Disconnected, Some(id)) => {
                self.plugged.remove(&event.id);
                roster.unplug(id, at);
            }
            (change, Some(id)) => {
                translate(change)
                    .into_iter()
                    .for_each(|(control, value)| roster.emit(id, control, value, at));
            }
            (_, None) => {}
        }
    }
}

/// gilrs goes by the model alone, so two of a kind could swap.
fn identity(pad: &Gamepad<'_>) -> PadIdentity {
    let (serial, port) = serial_and_port(pad);
    PadIdentity { name: pad.name().into(), model: pad.uuid().into(), serial, port, polled: false }
}

#[cfg(target_os = "linux")]
fn serial_and_port(pad: &Gamepad<'_>) -> (String, String) {
    use gilrs::LinuxGamepadExt;
    let node = pad.devpath().file_name().unwrap_or_default();
    let folder = std::path::Path::new("/sys/class/input").join(node).join("device");
    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap_or_default();
    (read("uniq"), read("phys"))
}

#[cfg(not(target_os = "linux"))]
fn serial_and_port(pad: &Gamepad<'_>) -> (String, String) {
    (String::new(), pad.id().to_string())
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
