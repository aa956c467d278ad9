//! The filter between the desktop and the trace.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use netinput_formats::devices::{Control, ControlKind};

use super::follower::{Change, Follower};
use super::listen::Heard;
use super::protocol::Report;
use super::{DesktopError, DesktopOptions, FocusedWindow, Key, OpenWindow, Target, Unkept};
use crate::Viewport;
use crate::names::{DELTA, POSITION, SCREEN, SCROLL};
use crate::state::ControlState;

/// How often the open windows are listed, while a picked one does not have the focus.
const LIST_EVERY: Duration = Duration::from_millis(100);
/// How often the parent is told that the window is still being recorded.
const CONFIRM_EVERY: Duration = Duration::from_millis(20);

/// The game's window, while it has the focus.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Focused {
    pub window: FocusedWindow,
    /// Its place on the desktop. Without one, a click anywhere counts.
    pub area: Option<Viewport>,
}

/// What a system can tell about the focus.
pub(super) trait Focus {
    /// Whether [`Focus::nudge`] makes an event that the listener hears.
    const CAN_NUDGE: bool = false;

    /// Makes a harmless event, which shows whether the listener hears anything.
    fn nudge(&mut self) -> Result<(), DesktopError> {
        Ok(())
    }

    /// Called once, when the listener is known to work.
    fn begin(&mut self) -> Result<(), DesktopError> {
        Ok(())
    }

    /// Catches up with the system. It gives the mouse's own movements, where the listener has none.
    fn refresh(&mut self) -> Result<Vec<[f32; 2]>, DesktopError>;

    /// The game's window, if it had the focus at the last refresh.
    fn focused(&self) -> Option<Focused>;

    /// Whether a press went to the game, however late it is heard. Each press is asked about once, in order.
    fn went_to_game(&mut self, key: Key, heard: Instant) -> Result<bool, DesktopError>;

    /// Whether this key is known to have been pressed, and the listener has yet to say so.
    fn is_unheard(&self, _key: Key) -> bool {
        false
    }

    /// Called for each click, in any window.
    fn clicked(&mut self, _pointer: [f32; 2]) {}

    /// The windows that are open.
    fn windows(&self) -> Vec<OpenWindow>;

    /// Whether the picked window is known to have been destroyed.
    fn lost_target(&self) -> bool {
        false
    }

    /// Makes this window the game's.
    fn retarget(&mut self, window: OpenWindow);
}

/// Lets through the wanted controls of the game's window, and turns hotkeys into reports.
pub(super) struct Gate<F> {
    pub focus: F,
    pub reports: Vec<(Instant, Report)>,
    options: DesktopOptions,
    paused: bool,
    focused: Option<Focused>,
    pointer: Option<[f32; 2]>,
    /// Every key that is down, in any window: a repeat looks like a press.
    down: HashSet<Key>,
    passed: ControlState,
    /// What the parent has been told was used and not captured. Each is told once.
    unkept: HashSet<Unkept>,
    /// Only a picked window needs following. A title matches whatever opens.
    follower: Option<Follower>,
    listed: Instant,
    /// The instant to confirm next. It lags, so that the system has told of all that came before it.
    unconfirmed: Instant,
}

impl<F: Focus> Gate<F> {
    pub fn new(focus: F, options: DesktopOptions, paused: bool) -> Self {
        Self {
            focus,
            reports: Vec::new(),
            options,
            paused,
            focused: None,
            pointer: None,
            down: HashSet::new(),
            passed: ControlState::default(),
            unkept: HashSet::new(),
            follower: None,
            listed: Instant::now(),
            unconfirmed: Instant::now(),
        }
    }

    /// Called once, when the listener is known to work.
    pub fn begin(&mut self) -> Result<(), DesktopError> {
        if let Target::Window(picked) = &self.options.target {
            self.follower = Some(Follower::new(picked.clone(), self.focus.windows()));
        }
        self.focus.begin()
    }

    /// Filters what was heard since the last call, which may be nothing.
    pub fn filter(&mut self, batch: &[(Instant, Heard)]) -> Result<(), DesktopError> {
        let first = batch.first().map_or_else(Instant::now, |&(at, _)| at);
        let deltas = self.focus.refresh()?;
        let was_focused = self.focused.is_some();
        self.follow_focus(first);
        deltas.into_iter().for_each(|delta| self.axes(DELTA, delta, first));
        for &(at, heard) in batch {
            self.hear(heard, at)?;
        }
        if self.focused.is_none() {
            // The loss and the releases that it forces have one time, by which a trace tells them from the tester's.
            let last = batch.last().map_or(first, |&(at, _)| at);
            let is_still_away = self.focus.focused().is_none();
            if was_focused || is_still_away && !self.passed.held().is_empty() {
                self.release(last);
                self.reports.push((last, Report::Focus(None)));
            }
            if is_still_away {
                self.follow_game();
            }
        } else if self.unconfirmed.elapsed() >= CONFIRM_EVERY
            && !self.focus.is_unheard(self.options.hotkeys.pause)
        {
            self.reports
                .push((std::mem::replace(&mut self.unconfirmed, Instant::now()), Report::StillRecording));
        }
        Ok(())
    }

    pub fn set_paused(&mut self, paused: bool, at: Instant) {
        self.release(at);
        self.paused = paused;
        self.reports.push((at, Report::Paused(paused)));
    }

    fn follow_game(&mut self) {
        let Some(follower) = self.follower.as_mut().filter(|_| self.listed.elapsed() >= LIST_EVERY) else {
            return;
        };
        self.listed = Instant::now();
        match follower.update(&self.focus.windows(), self.focus.lost_target()) {
            Some(Change::Gone) => self.reports.push((self.listed, Report::WindowGone)),
            Some(Change::Back(window)) => {
                self.focus.retarget(window.clone());
                self.reports.push((self.listed, Report::WindowBack(window)));
            }
            None => {}
        }
    }

    fn follow_focus(&mut self, at: Instant) {
        let focused = self.focus.focused();
        let last = self.focused.as_ref().map(|last| last.window.id);
        if let Some(gained) = focused.as_ref().filter(|now| Some(now.window.id) != last) {
            self.reports.push((at, Report::Focus(Some(gained.window.clone()))));
        }
        self.focused = focused;
        if let Some(area) = self.area() {
            self.axes(SCREEN, [area.width, area.height], at);
        }
        self.place_pointer(at);
    }

    fn hear(&mut self, heard: Heard, at: Instant) -> Result<(), DesktopError> {
        if let (Heard::Button(_, true), Some(pointer)) = (heard, self.pointer) {
            self.focus.clicked(pointer);
        }
        match heard {
            Heard::Key(key, true) => {
                if self.down.insert(key) && self.focus.went_to_game(key, at)? {
                    self.press(key, at);
                }
            }
            Heard::Key(key, false) => {
                self.down.remove(&key);
                if let Key::Control(control) = key {
                    self.pass(control, 0.0, at);
                }
            }
            Heard::Button(control, false) => self.pass(control, 0.0, at),
            Heard::Button(control, true) if self.points_at_game() => self.pass(control, 1.0, at),
            Heard::Scroll(notches) if self.points_at_game() => self.axes(SCROLL, notches, at),
            Heard::Button(..) | Heard::Scroll(_) => {}
            Heard::Delta(delta) => self.axes(DELTA, delta, at),
            Heard::Pointer(pointer) => {
                self.pointer = Some(pointer);
                self.place_pointer(at);
            }
        }
        Ok(())
    }

    fn press(&mut self, key: Key, at: Instant) {
        match key {
            _ if key == self.options.hotkeys.pause => self.set_paused(!self.paused, at),
            _ if key == self.options.hotkeys.marker => self.reports.push((at, Report::Marker)),
            Key::Control(control) => self.pass(control, 1.0, at),
            Key::Pause | Key::ScrollLock => {}
        }
    }

    fn area(&self) -> Option<Viewport> {
        self.focused.as_ref()?.area
    }

    fn points_at_game(&self) -> bool {
        self.focused.is_some() && self.area().zip(self.pointer).is_none_or(|(area, at)| area.contains(at))
    }

    fn place_pointer(&mut self, at: Instant) {
        if let Some((area, pointer)) = self.area().zip(self.pointer).filter(|_| self.points_at_game()) {
            self.axes(POSITION, area.position_of(pointer), at);
        }
    }

    fn release(&mut self, at: Instant) {
        self.passed.held().into_iter().for_each(|control| self.pass(control, 0.0, at));
    }

    fn axes(&mut self, controls: [Control; 2], values: [f32; 2], at: Instant) {
        if self.focused.is_some() {
            controls.into_iter().zip(values).for_each(|(control, value)| self.pass(control, value, at));
        }
    }

    fn pass(&mut self, control: Control, value: f32, at: Instant) {
        if self.paused {
            return;
        }
        let is_use = value != 0.0 && (control.kind() == ControlKind::Button || SCROLL.contains(&control));
        if self.options.controls.contains(control) {
            if self.passed.change(control, value) {
                self.reports.push((at, Report::Event(control, value)));
            }
        } else if is_use && self.unkept.insert(Unkept::of(control)) {
            self.reports.push((at, Report::Unkept(Unkept::of(control))));
        }
    }
}
