//! Pressing and releasing keys so that no other window, and no shortcut, gets one.

use std::time::{Duration, Instant};

use netinput_formats::devices::{Control, ControlSet};
use x11rb::protocol::xinput::{self, ConnectionExt as _, GrabMode22, GrabOwner, GrabType};
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{
    AutoRepeatMode, ChangeKeyboardControlAux, ConnectionExt as _, EventMask, GrabMode, GrabStatus,
    KEY_PRESS_EVENT, KEY_RELEASE_EVENT, KeyPressEvent, ModMask,
};
use x11rb::{CURRENT_TIME, NONE};

use super::super::display::{key_of, lost};
use super::window::{Fault, GameWindow};
use crate::desktop::{DesktopError, Key};

pub(super) struct Keyboard {
    /// The keys that were left out because a program has them as a shortcut.
    pub withheld: ControlSet,
    /// Each control's key code, by [`Control::index`].
    codes: [Option<u8>; Control::COUNT],
    held: Vec<u8>,
    /// A bit for each key code that repeats.
    repeats: [u8; 32],
    repeat_delay: Duration,
    repeat_interval: Duration,
    /// The key that is repeating, and when it next does.
    repeating: Option<(u8, Instant)>,
}

impl Keyboard {
    pub fn new(window: &GameWindow) -> Result<Self, DesktopError> {
        let server = window.server();
        server.xkb_use_extension(1, 0).map_err(lost)?.reply().map_err(lost)?;
        let rate =
            server.xkb_get_controls(xkb::ID::USE_CORE_KBD.into()).map_err(lost)?.reply().map_err(lost)?;
        let control = server.get_keyboard_control().map_err(lost)?.reply().map_err(lost)?;
        let mut codes = [None; Control::COUNT];
        for code in (0..=u8::MAX).rev() {
            if let Some(Key::Control(control)) = key_of(code.into()) {
                codes[control.index()] = Some(code);
            }
        }
        Ok(Self {
            withheld: ControlSet::default(),
            codes,
            held: Vec::new(),
            repeats: if control.global_auto_repeat == AutoRepeatMode::ON {
                control.auto_repeats
            } else {
                [0; 32]
            },
            repeat_delay: Duration::from_millis(rate.repeat_delay.into()),
            repeat_interval: Duration::from_millis(rate.repeat_interval.into()),
            repeating: None,
        })
    }

    /// The server would repeat a held key into whichever window gets the focus next. It decides that
    /// as the key goes down, so repeating is off for that moment, and [`Self::repeat`] stands in.
    pub fn press(&mut self, window: &mut GameWindow, key: Control) -> Result<(), Fault> {
        let Some(code) = self.codes[key.index()] else { return Ok(()) };
        if is_shortcut(window, code)? {
            self.withheld.set(key, true);
            return Ok(());
        }
        self.held.push(code);
        if self.repeats[usize::from(code / 8)] >> (code % 8) & 1 == 0 {
            return window.send(KEY_PRESS_EVENT, code);
        }
        let repeating = |mode| ChangeKeyboardControlAux::new().key(u32::from(code)).auto_repeat_mode(mode);
        window.server().change_keyboard_control(&repeating(AutoRepeatMode::OFF))?;
        window.send(KEY_PRESS_EVENT, code)?;
        window.server().change_keyboard_control(&repeating(AutoRepeatMode::ON))?;
        self.repeating = Some((code, Instant::now() + self.repeat_delay));
        Ok(())
    }

    pub fn release(&mut self, window: &mut GameWindow, key: Control) -> Result<(), Fault> {
        let Some(code) = self.codes[key.index()].filter(|code| self.held.contains(code)) else {
            return Ok(());
        };
        self.held.retain(|&held| held != code);
        self.repeating.take_if(|(repeating, _)| *repeating == code);
        window.send(KEY_RELEASE_EVENT, code)
    }

    pub fn repeat_is_due(&self) -> bool {
        self.repeating.is_some_and(|(_, due)| due <= Instant::now())
    }

    /// Sends the window a held key's repeat, addressed to it by name.
    pub fn repeat(&mut self, window: &GameWindow) -> Result<(), Fault> {
        let Some((code, due)) = &mut self.repeating else { return Ok(()) };
        *due = (*due + self.repeat_interval).max(Instant::now());
        let server = window.server();
        let focus = server.get_input_focus()?.reply()?.focus;
        let pointer = server.query_pointer(focus)?.reply()?;
        let event = KeyPressEvent {
            response_type: KEY_PRESS_EVENT,
            detail: *code,
            sequence: 0,
            time: window.server_time(),
            root: pointer.root,
            event: focus,
            child: NONE,
            root_x: pointer.root_x,
            root_y: pointer.root_y,
            event_x: pointer.win_x,
            event_y: pointer.win_y,
            state: pointer.mask,
            same_screen: true,
        };
        server.send_event(false, focus, EventMask::KEY_PRESS, event)?;
        Ok(())
    }

    /// Releases what is held. If the window has lost the keys, a grab catches the releases, so that
    /// no window gets them. While another program has a grab it returns false, unless it `must`.
    pub fn release_all(&mut self, window: &mut GameWindow, must: bool) -> Result<bool, Fault> {
        if !self.held.is_empty() && !window.has_keys()? {
            let free = GrabMode::ASYNC;
            let grab = window.server().grab_keyboard(false, window.display.root, CURRENT_TIME, free, free)?;
            if grab.reply()?.status != GrabStatus::SUCCESS && !must {
                return Ok(false);
            }
        }
        self.held.drain(..).rev().try_for_each(|code| window.send(KEY_RELEASE_EVENT, code))?;
        window.server().ungrab_keyboard(CURRENT_TIME)?;
        Ok(true)
    }
}

/// Whether a program has claimed this key, with the modifiers that are down. Only one program can
/// claim a key, so trying to claim it tells. XInput's claims are kept apart from the core protocol's.
fn is_shortcut(window: &GameWindow, code: u8) -> Result<bool, Fault> {
    let server = window.server();
    let root = window.display.root;
    let modifiers = u16::from(server.query_pointer(root)?.reply()?.mask) & 0xff;
    let free = GrabMode::ASYNC;
    let mut claims = Vec::new();
    for claimed in window.display.key_route().into_iter().flat_map(|route| route.windows) {
        claims.push(server.grab_key(false, claimed, ModMask::from(modifiers), code, free, free)?);
        server.ungrab_key(code, claimed, ModMask::from(modifiers))?;
    }
    let device = xinput::Device::ALL_MASTER;
    let kind = GrabType::KEYCODE;
    let modifiers = [modifiers.into()];
    let key = code.into();
    let xinput_claim = server.xinput_xi_passive_grab_device(
        CURRENT_TIME,
        root,
        NONE,
        key,
        device,
        kind,
        GrabMode22::ASYNC,
        free,
        GrabOwner::NO_OWNER,
        &[0],
        &modifiers,
    )?;
    server.xinput_xi_passive_ungrab_device(root, key, device, kind, &modifiers)?;
    let is_refused = !xinput_claim.reply()?.modifiers.is_empty();
    Ok(is_refused || claims.into_iter().any(|claim| claim.check().is_err()))
}
