//! The keyboard, mouse and gamepads, and whether the game or the interface has the keys.

use std::time::Instant;

use egui::{Rect, Vec2};
use netinput_capture::{Captured, Pad, Pads, PadsError, Pairing, Viewport, WindowCapture};
use netinput_formats::PlayerId;
use netinput_formats::devices::{Control, ControlSet, DeviceFrame};
use netinput_formats::game::Viewer;
use winit::event::{DeviceEvent, WindowEvent};
use winit::keyboard::{Key, KeyCode, NamedKey};

/// Some systems draw frames from inside one turn of the event loop, as while a window is dragged.
const MOST_FRAMES_IN_TURN: u32 = 4;

/// The viewer that a game draws for, in a picture of this size.
pub fn viewer(player: Option<PlayerId>, mut devices: DeviceFrame, size: Vec2) -> Viewer {
    devices.axes[const { Control::named("screen.width").index() }] = size.x;
    devices.axes[const { Control::named("screen.height").index() }] = size.y;
    Viewer { player, devices }
}

/// Gathers device events, and gives each to a player.
#[derive(Debug)]
pub struct Devices {
    /// Which player each device drives.
    pub pairing: Pairing,
    window: WindowCapture,
    pads: Option<Pads>,
    captured: Vec<Captured>,
    events: Vec<(PlayerId, Captured)>,
    game_has_keys: bool,
    game_reads_escape: bool,
    shift_is_down: bool,
    was_focused: bool,
    picture_size: Vec2,
    picture_was_drawn: bool,
    /// When the event loop's turn began, and how many frames it has had.
    turn: Option<(Instant, u32)>,
}

impl Default for Devices {
    fn default() -> Self {
        let mut window = WindowCapture::default();
        window.set_listening(false);
        Self {
            pairing: Pairing::default(),
            window,
            pads: None,
            captured: Vec::new(),
            events: Vec::new(),
            game_has_keys: false,
            game_reads_escape: false,
            shift_is_down: false,
            was_focused: false,
            picture_size: Vec2::new(640.0, 360.0),
            picture_was_drawn: false,
            turn: None,
        }
    }
}

impl Devices {
    /// The events since the last frame, oldest first, each with its player.
    pub fn events(&self) -> &[(PlayerId, Captured)] {
        &self.events
    }

    /// The events since the last frame as the devices gave them, paired or not.
    pub fn captured(&self) -> &[Captured] {
        &self.captured
    }

    /// The moment up to which every event has been read. A tick that ran past it could miss a press,
    /// which would then land in a later tick, and perhaps merge with the next.
    pub fn read_until(&self) -> Instant {
        self.turn.filter(|turn| turn.1 <= MOST_FRAMES_IN_TURN).map_or_else(Instant::now, |turn| turn.0)
    }

    /// Says that the event loop is about to deliver everything that has happened so far.
    pub(crate) fn begin_reading(&mut self) {
        self.turn = Some((Instant::now(), 0));
        self.window.begin_turn();
    }

    /// The gamepads that have been seen.
    pub fn pads(&self) -> &[Pad] {
        self.pads.as_ref().map_or(&[], Pads::list)
    }

    /// Whether keys are kept from the interface.
    pub fn game_has_keys(&self) -> bool {
        self.game_has_keys
    }

    /// Whether the game has the keys and the window has the focus.
    pub fn game_hears_keys(&self) -> bool {
        self.window.is_capturing()
    }

    /// Sends the keys and the mouse to the game, until Escape, a dialog or a text field takes them.
    pub fn give_keys_to_game(&mut self) {
        self.game_has_keys = true;
        self.window.set_listening(true);
    }

    /// The key that takes the keys from the game. A game that reads Escape keeps the plain one.
    pub fn way_out(&self) -> &'static str {
        if self.game_reads_escape { "Shift+Esc" } else { "Esc" }
    }

    pub(super) fn serve_game(&mut self, reads: &ControlSet) {
        self.game_reads_escape = reads.contains(const { Control::named("keyboard.escape") });
    }

    /// Takes the keys and the mouse from the game, and releases what is held.
    pub fn give_keys_to_interface(&mut self) {
        self.game_has_keys = false;
        self.window.set_listening(false);
    }

    /// The size of the picture that is played in.
    pub fn picture_size(&self) -> Vec2 {
        self.picture_size
    }

    /// Takes an event from any other source.
    pub fn push(&mut self, event: Captured) {
        self.captured.push(event);
        self.pairing.push(event);
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn time_keys_by_x11(&mut self, window: winit::window::WindowId) {
        self.window.time_keys_by_x11(window);
    }

    pub(super) fn share_pads(&self) -> Option<Pads> {
        self.pads.as_ref().map(Pads::share)
    }

    pub(crate) fn start_pads(&mut self, ctx: &egui::Context) -> Result<(), PadsError> {
        let ctx = ctx.clone();
        self.pads = Some(Pads::start(move || ctx.request_repaint())?);
        Ok(())
    }

    /// Takes an event as it arrives. Returns whether the interface may see it too.
    pub(crate) fn window_event(&mut self, event: &WindowEvent) -> bool {
        let mut for_interface = true;
        match event {
            // Releases pass, or the interface would think that the key which started play is still down.
            WindowEvent::KeyboardInput { event: key, is_synthetic, .. }
                if self.game_has_keys && key.state.is_pressed() =>
            {
                for_interface = false;
                let escape =
                    key.physical_key == KeyCode::Escape || key.logical_key == Key::Named(NamedKey::Escape);
                // With the focus, winit makes up presses for the keys that are down as it reads the
                // event. They come ahead of real presses that were made earlier.
                if escape && !is_synthetic && (self.shift_is_down || !self.game_reads_escape) {
                    self.give_keys_to_interface();
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => self.shift_is_down = modifiers.state().shift_key(),
            // A desktop with no window manager may never give the focus. Gamepads still work there.
            &WindowEvent::Focused(focused) if focused || self.was_focused => {
                self.was_focused = true;
                self.pair_waiting();
                self.pairing.set_muted(!focused, Instant::now());
            }
            _ => {}
        }
        self.window.window_event(event);
        for_interface
    }

    pub(crate) fn device_event(&mut self, event: &DeviceEvent) {
        self.window.device_event(event);
    }

    pub(crate) fn show_game_in(&mut self, rect: Rect, scale: f32) {
        self.picture_size = rect.size();
        self.picture_was_drawn = true;
        let (width, height) = rect.size().into();
        self.window.set_viewport(Viewport { left: rect.left(), top: rect.top(), width, height, scale });
    }

    /// Keys never go to a game that cannot be seen, nor to one behind a menu or a text field.
    pub(crate) fn end_frame(&mut self, interface_needs_keys: bool) {
        if !std::mem::take(&mut self.picture_was_drawn) || interface_needs_keys {
            self.give_keys_to_interface();
        }
    }

    /// Forgets the last frame's events.
    pub(crate) fn forget_events(&mut self) {
        self.captured.clear();
        self.events.clear();
    }

    pub(super) fn collect(&mut self) {
        self.turn.iter_mut().for_each(|turn| turn.1 += 1);
        self.pair_waiting();
        self.events.extend(self.pairing.drain());
    }

    /// Replaces this frame's events with those that tell a match, whose devices are all at rest,
    /// where the sticks and the pointer are.
    pub fn restate(&mut self, at: Instant) {
        self.events.clear();
        self.pairing.restart(at);
        self.events.extend(self.pairing.drain());
    }

    fn pair_waiting(&mut self) {
        let first = self.captured.len();
        self.captured.extend(self.window.drain().chain(self.pads.iter_mut().flat_map(Pads::drain)));
        self.captured[first..].sort_by_key(|event| event.at);
        self.captured[first..].iter().for_each(|&event| self.pairing.push(event));
    }
}
