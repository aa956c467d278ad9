//! Listening with winit's device events and no window, on Windows.

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, DeviceEvents, EventLoop};
use winit::window::WindowId;

use super::Heard;
use crate::desktop::Key;
use crate::winit_controls;

/// In the order that Raw Input numbers them.
const BUTTONS: [MouseButton; 5] =
    [MouseButton::Left, MouseButton::Right, MouseButton::Middle, MouseButton::Back, MouseButton::Forward];

struct Listener<F>(F);

pub(super) fn listen(hear: impl FnMut(Heard)) -> Result<(), String> {
    let events = EventLoop::new().map_err(|error| error.to_string())?;
    events.listen_device_events(DeviceEvents::Always);
    events.run_app(&mut Listener(hear)).map_err(|error| error.to_string())
}

impl<F: FnMut(Heard)> ApplicationHandler for Listener<F> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        // Raw Input has no position, and a click must be known to be inside the game's window.
        #[cfg(windows)]
        if let DeviceEvent::MouseMotion { .. } | DeviceEvent::Button { .. } = event
            && let Ok(pointer) = winsafe::GetCursorPos()
        {
            self.0(Heard::Pointer([pointer.x as f32, pointer.y as f32]));
        }
        translate(event).into_iter().for_each(&mut self.0);
    }
}

fn translate(event: DeviceEvent) -> Option<Heard> {
    Some(match event {
        DeviceEvent::Key(key) => Heard::Key(Key::at(key.physical_key)?, key.state.is_pressed()),
        DeviceEvent::Button { button, state } => {
            Heard::Button(winit_controls::button(*BUTTONS.get(button as usize)?)?, state.is_pressed())
        }
        DeviceEvent::MouseMotion { delta: (x, y) } => Heard::Delta([x as f32, -y as f32]),
        DeviceEvent::MouseWheel { delta } => Heard::Scroll(winit_controls::notches(delta)),
        _ => return None,
    })
}
