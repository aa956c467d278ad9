//! The window that is played into: whether it has the keys, and whether the user has stepped in.

use std::collections::VecDeque;
use std::time::Instant;

use x11rb::connection::{Connection, SequenceNumber};
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::Event;
use x11rb::protocol::xinput::XIEventMask;
use x11rb::protocol::xproto::{
    self, ChangeWindowAttributesAux, ConnectionExt as _, EventMask, GrabMode, GrabStatus, NotifyDetail,
    NotifyMode, Window, WindowClass,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::super::display::{Display, lost};
use super::super::keyboard_focus::KeyboardFocus;
use crate::desktop::playback::Stop;
use crate::desktop::{DesktopError, OpenWindow, Target};

/// Why a script does not go on.
pub(super) enum Fault {
    Stopped(Stop),
    Failed(DesktopError),
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<ConnectionError> for Fault {
    fn from(error: ConnectionError) -> Self {
        Self::Failed(lost(error))
    }
}

impl From<ReplyError> for Fault {
    fn from(error: ReplyError) -> Self {
        Self::Failed(DesktopError::Playback(error.to_string()))
    }
}

pub(super) struct GameWindow {
    pub display: Display,
    pub id: Window,
    /// Whether a grab has taken the pointer away from the window.
    pub pointer_is_away: bool,
    target: Target,
    /// A window that is never shown. Grabbing with it always fails, and tells whether a grab exists.
    hidden: Window,
    focus: KeyboardFocus,
    /// The number of the first event that `focus` takes account of.
    since: SequenceNumber,
    is_the_game: bool,
    /// The first reason to stop since playing began.
    stop: Option<Stop>,
    /// The presses that were sent and that the server has yet to report. Any other is the user's.
    sent: VecDeque<(u8, u32)>,
    /// How many releases of a button were sent that the server has yet to report.
    releases_on_the_way: u32,
    /// The server's time of the last press, and when that was heard.
    clock: (u32, Instant),
}

impl GameWindow {
    pub fn open(window: &OpenWindow, target: Target) -> Result<Self, DesktopError> {
        let display = Display::open()?;
        if display.server.xtest_get_version(2, 1).ok().and_then(|version| version.reply().ok()).is_none() {
            return Err(DesktopError::Playback("the display has no XTEST extension".into()));
        }
        display.select_raw(
            XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_BUTTON_PRESS | XIEventMask::RAW_BUTTON_RELEASE,
        )?;
        let closed = || DesktopError::Playback("the window has closed".into());
        let hidden = watch(&display, window.id).map_err(|_| closed())?;
        // A closed window's number is given to the next program.
        let now = display.describe(window.id).filter(|now| now.is(window) && now.program == window.program);
        let is_the_game = target.includes(&now.ok_or_else(closed)?);
        let route = display.key_route().ok_or_else(closed)?;
        let free = GrabMode::ASYNC;
        let grab = display.server.grab_keyboard(false, hidden, CURRENT_TIME, free, free).map_err(lost)?;
        let is_grabbed = grab.reply().map_err(lost)?.status == GrabStatus::ALREADY_GRABBED;
        // A grab that is older than the watch could be anyone's, so only a change of focus is believed then.
        let has_keys = route.windows.contains(&window.id) && !route.by_pointer && !is_grabbed;
        Ok(Self {
            display,
            id: window.id,
            pointer_is_away: false,
            target,
            hidden,
            focus: if has_keys { KeyboardFocus::held(false) } else { KeyboardFocus::default() },
            since: route.as_of,
            is_the_game,
            stop: None,
            sent: VecDeque::new(),
            releases_on_the_way: 0,
            clock: (CURRENT_TIME, Instant::now()),
        })
    }

    pub fn server(&self) -> &RustConnection {
        &self.display.server
    }

    pub fn ask_for_focus(&self) -> Result<(), Fault> {
        Ok(self.display.activate(self.id)?)
    }

    /// Whether playing could begin: the window has the keys, and the user is holding none.
    pub fn is_ready(&mut self) -> Result<bool, Fault> {
        let keys = self.server().query_keymap()?.reply()?.keys;
        let has_keys = self.has_keys()?;
        Ok(self.stop.take().is_none() && has_keys && keys == [0; 32])
    }

    /// Fails if the window does not have the keys, or has been without them, or the user has pressed one.
    pub fn check(&mut self) -> Result<(), Fault> {
        let lacks_keys = !self.has_keys()?;
        self.stop.or(lacks_keys.then_some(Stop::FocusLost)).map_or(Ok(()), |stop| Err(stop.into()))
    }

    /// Catches up with the server, and says whether a key would go to the window now.
    pub fn has_keys(&mut self) -> Result<bool, Fault> {
        self.server().sync()?;
        while let Some((event, number)) = self.server().poll_for_event_with_sequence()? {
            if number >= self.since {
                self.follow(&event);
            }
        }
        Ok(self.is_the_game && self.focus.has_keys_directly())
    }

    /// Does something while the server listens to no other program.
    pub fn alone<T>(&mut self, act: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        self.server().grab_server()?;
        let result = act(self);
        self.server().ungrab_server()?;
        self.server().sync()?;
        result
    }

    /// Sends a press or a release of a key or a button.
    pub fn send(&mut self, kind: u8, code: u8) -> Result<(), Fault> {
        if kind == xproto::KEY_PRESS_EVENT || kind == xproto::BUTTON_PRESS_EVENT {
            self.sent.push_back((kind, code.into()));
        }
        self.releases_on_the_way += u32::from(kind == xproto::BUTTON_RELEASE_EVENT);
        self.server().xtest_fake_input(kind, code, CURRENT_TIME, NONE, 0, 0, 0)?;
        Ok(())
    }

    /// Whether a click is still held up. A window manager freezes the pointer while it looks at one,
    /// and a key or a movement that was sent meanwhile would overtake it.
    pub fn has_click_on_the_way(&self) -> bool {
        self.releases_on_the_way > 0
    }

    /// Tries to grab the pointer for a window, with no events to come of it.
    pub fn grab_pointer(&self, window: Window) -> Result<GrabStatus, Fault> {
        let free = GrabMode::ASYNC;
        let no_events = EventMask::NO_EVENT;
        let grab =
            self.server().grab_pointer(false, window, no_events, free, free, NONE, NONE, CURRENT_TIME)?;
        Ok(grab.reply()?.status)
    }

    /// Whether any program, the game included, holds the pointer.
    pub fn pointer_is_grabbed(&self) -> Result<bool, Fault> {
        Ok(self.grab_pointer(self.hidden)? == GrabStatus::ALREADY_GRABBED)
    }

    /// The server's time now, in milliseconds.
    pub fn server_time(&self) -> u32 {
        self.clock.0.wrapping_add(self.clock.1.elapsed().as_millis() as u32)
    }

    fn follow(&mut self, event: &Event) {
        match event {
            Event::XinputRawKeyPress(press) => self.heard(xproto::KEY_PRESS_EVENT, press.detail, press.time),
            Event::XinputRawButtonPress(press) => {
                self.heard(xproto::BUTTON_PRESS_EVENT, press.detail, press.time)
            }
            Event::XinputRawButtonRelease(_) => {
                self.releases_on_the_way = self.releases_on_the_way.saturating_sub(1)
            }
            Event::FocusIn(focus) => self.focus.focus(focus, true),
            Event::FocusOut(focus) => {
                self.focus.focus(focus, false);
                // The game's own grab takes the focus and gives it straight back.
                let is_grab = focus.mode == NotifyMode::GRAB || focus.mode == NotifyMode::UNGRAB;
                if !is_grab && !self.focus.has_keys_directly() {
                    self.stop.get_or_insert(Stop::FocusLost);
                }
            }
            Event::EnterNotify(_) => self.pointer_is_away = false,
            Event::LeaveNotify(left) if left.detail != NotifyDetail::INFERIOR => {
                self.pointer_is_away = left.mode == NotifyMode::GRAB;
            }
            Event::PropertyNotify(change) if self.display.is_title(change.atom) => {
                self.is_the_game &=
                    self.display.describe(self.id).is_some_and(|now| self.target.includes(&now));
            }
            Event::DestroyNotify(_) => self.is_the_game = false,
            _ => {}
        }
    }

    fn heard(&mut self, kind: u8, code: u32, time: u32) {
        self.clock = (time, Instant::now());
        match self.sent.iter().position(|&sent| sent == (kind, code)) {
            Some(place) => drop(self.sent.remove(place)),
            None => drop(self.stop.get_or_insert(Stop::UserPressed)),
        }
    }
}

/// Asks for a window's events. Returns a new window that is never shown.
fn watch(display: &Display, window: Window) -> Result<Window, ReplyOrIdError> {
    let server = &display.server;
    let events = EventMask::FOCUS_CHANGE
        | EventMask::ENTER_WINDOW
        | EventMask::LEAVE_WINDOW
        | EventMask::PROPERTY_CHANGE
        | EventMask::STRUCTURE_NOTIFY;
    server.change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(events))?.check()?;
    let hidden = server.generate_id()?;
    server.create_window(
        0,
        hidden,
        display.root,
        0,
        0,
        1,
        1,
        0,
        WindowClass::INPUT_ONLY,
        0,
        &Default::default(),
    )?;
    Ok(hidden)
}
