//! The keyboard and mouse of a winit window.

use std::time::Instant;

use netinput_formats::devices::Control;
use winit::event::{DeviceEvent, ElementState, WindowEvent};

use super::names::{DELTA, POSITION, SCREEN, SCROLL};
use super::state::ControlState;
use super::{Captured, EventSource, winit_controls};

/// The part of a window that the game is drawn in, measured from the window's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// Its left edge.
    pub left: f32,
    /// Its top edge.
    pub top: f32,
    /// Its width, which the game reads as `screen.width`.
    pub width: f32,
    /// Its height, which the game reads as `screen.height`.
    pub height: f32,
    /// Physical pixels in one unit of the other fields and of `mouse.position`.
    pub scale: f32,
}

impl Viewport {
    /// A point in the window's physical pixels, as the game sees it: from the bottom left, with y up.
    pub(super) fn position_of(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        [x / self.scale - self.left, self.top + self.height - y / self.scale]
    }

    pub(super) fn contains(&self, point: [f32; 2]) -> bool {
        let [x, y] = self.position_of(point);
        (0.0..=self.width).contains(&x) && (0.0..=self.height).contains(&y)
    }
}

/// Turns winit's events into [`Captured`] ones.
///
/// Keys go by their position and repeats are dropped. A click or a turn of the wheel outside the
/// [`Viewport`] belongs to the interface. winit's events carry no time, so hand each one over as soon
/// as it arrives.
#[derive(Debug, Default)]
pub struct WindowCapture {
    state: ControlState,
    viewport: Option<Viewport>,
    pointer: Option<[f32; 2]>,
    deaf: bool,
    unfocused: bool,
    wheel_is_release: bool,
    events: Vec<Captured>,
    #[cfg(target_os = "linux")]
    key_times: Option<super::key_times::KeyTimes>,
}

impl WindowCapture {
    /// Times this X11 window's keys by the server's clock, so that a slow frame cannot merge taps.
    /// It needs [`WindowCapture::begin_turn`].
    #[cfg(target_os = "linux")]
    pub fn time_keys_by_x11(&mut self, window: winit::window::WindowId) {
        self.key_times = u64::from(window).try_into().ok().and_then(super::key_times::KeyTimes::of);
    }

    /// Says that the event loop has woken, and is about to deliver all that has happened so far.
    pub fn begin_turn(&mut self) {
        #[cfg(target_os = "linux")]
        self.key_times.iter_mut().for_each(super::key_times::KeyTimes::begin_turn);
    }

    /// Takes an event of the window.
    pub fn window_event(&mut self, event: &WindowEvent) {
        let at = self.time_of(event);
        match event {
            // On gaining the focus winit makes up presses for keys that went down in another window.
            WindowEvent::KeyboardInput { event, is_synthetic, .. }
                if !(event.state.is_pressed() && (event.repeat || *is_synthetic)) =>
            {
                self.button(winit_controls::key(event.physical_key), event.state, at);
            }
            WindowEvent::MouseInput { state, button, .. } if !state.is_pressed() || self.points_at_game() => {
                self.button(winit_controls::button(*button), *state, at);
            }
            WindowEvent::MouseWheel { .. } if self.wheel_is_release => self.wheel_is_release = false,
            WindowEvent::MouseWheel { delta, .. } if self.points_at_game() => {
                self.axes(SCROLL, winit_controls::notches(*delta), at);
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some([position.x as f32, position.y as f32]);
                self.place_pointer(at);
            }
            WindowEvent::Focused(focused) => self.set_gates(self.deaf, !focused, at),
            _ => {}
        }
    }

    /// Takes an event of a device, which is where the mouse's raw movement comes from.
    pub fn device_event(&mut self, event: &DeviceEvent) {
        match *event {
            DeviceEvent::MouseMotion { delta: (x, y) } => {
                self.axes(DELTA, [x as f32, -y as f32], Instant::now());
            }
            // Where X11 has a wheel as buttons 4 to 7, winit scrolls on the press and again on the release.
            DeviceEvent::Button { button: 4..=7, state } if cfg!(target_os = "linux") => {
                self.wheel_is_release = !state.is_pressed();
            }
            _ => {}
        }
    }

    /// Says where the game is drawn. There is no `mouse.position` until this is called.
    pub fn set_viewport(&mut self, viewport: Viewport) {
        if self.viewport.replace(viewport) != Some(viewport) {
            let at = Instant::now();
            self.emit(SCREEN[0], viewport.width, at);
            self.emit(SCREEN[1], viewport.height, at);
            self.place_pointer(at);
        }
    }

    /// Gives the keys and mouse to the game, as at the start, or takes them and releases what is held.
    pub fn set_listening(&mut self, listening: bool) {
        if self.deaf == listening {
            self.set_gates(!listening, self.unfocused, Instant::now());
        }
    }

    /// Whether the game has the keys and the window has the focus.
    pub fn is_capturing(&self) -> bool {
        !self.deaf && !self.unfocused
    }

    /// The events since the last call, oldest first.
    pub fn drain(&mut self) -> impl Iterator<Item = Captured> + '_ {
        self.events.drain(..)
    }

    #[cfg(not(target_os = "linux"))]
    fn time_of(&mut self, _: &WindowEvent) -> Instant {
        Instant::now()
    }

    #[cfg(target_os = "linux")]
    fn time_of(&mut self, event: &WindowEvent) -> Instant {
        let at = match (event, &mut self.key_times) {
            (WindowEvent::KeyboardInput { event, is_synthetic: false, .. }, Some(times)) => {
                times.time_of(event)
            }
            _ => None,
        };
        let at = at.unwrap_or_else(Instant::now);
        // Whatever came before this event happened no later than it did.
        self.events
            .iter_mut()
            .rev()
            .take_while(|earlier| earlier.at > at)
            .for_each(|earlier| earlier.at = at);
        at
    }

    fn set_gates(&mut self, deaf: bool, unfocused: bool, at: Instant) {
        self.deaf = deaf;
        self.unfocused = unfocused;
        if self.is_capturing() {
            self.place_pointer(at);
        } else {
            self.state.held().into_iter().for_each(|control| self.emit(control, 0.0, at));
        }
    }

    fn points_at_game(&self) -> bool {
        self.viewport.zip(self.pointer).is_none_or(|(viewport, pointer)| viewport.contains(pointer))
    }

    fn place_pointer(&mut self, at: Instant) {
        if let Some((viewport, pointer)) = self.viewport.zip(self.pointer) {
            self.axes(POSITION, viewport.position_of(pointer), at);
        }
    }

    fn button(&mut self, control: Option<Control>, state: ElementState, at: Instant) {
        if let Some(control) = control.filter(|_| self.is_capturing()) {
            self.emit(control, f32::from(state.is_pressed()), at);
        }
    }

    fn axes(&mut self, controls: [Control; 2], values: [f32; 2], at: Instant) {
        if self.is_capturing() {
            controls.into_iter().zip(values).for_each(|(control, value)| self.emit(control, value, at));
        }
    }

    fn emit(&mut self, control: Control, value: f32, at: Instant) {
        if self.state.change(control, value) {
            self.events.push(Captured { at, source: EventSource::of_desk(control), control, value });
        }
    }
}
