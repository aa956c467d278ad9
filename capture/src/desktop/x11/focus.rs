//! Which window each press went to, exactly.
//!
//! rdev's events carry neither a window nor the server's time, and can be read well after a change of
//! focus. So a second connection gets the game's focus events and every raw press in one stream, which
//! the server keeps in order, and each of rdev's presses is looked up there.
//!
//! A window manager's shortcut is a grab that the press itself sets off. The game's loss of the focus
//! then follows the raw press at once, and the press is not the game's.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use x11rb::connection::{Connection, SequenceNumber};
use x11rb::protocol::Event;
use x11rb::protocol::xinput::RawMotionEvent;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask, NotifyMode, Window};
use x11rb::wrapper::ConnectionExt as _;

use super::display::{Display, key_of, keys_and_motion, lost};
use super::flusher;
use super::keyboard_focus::KeyboardFocus;
use crate::Viewport;
use crate::desktop::gate::{Focus, Focused};
use crate::desktop::{DesktopError, FocusedWindow, Key, OpenWindow, Target};

/// How often to look for a game's window that has opened since the start.
const SEARCH: Duration = Duration::from_millis(40);

pub struct SystemFocus {
    display: Display,
    target: Target,
    watched: HashMap<Window, WatchedWindow>,
    searched: Instant,
    down: HashSet<Key>,
    /// Presses that rdev has yet to report.
    presses: VecDeque<Press>,
    /// Whether the newest raw event is the last of `presses`, so that a grab now is that press's doing.
    press_is_newest: bool,
    deltas: Vec<[f32; 2]>,
}

struct Press {
    key: Key,
    game_had_keys: bool,
    /// Whether it set off a grab that took the keys from the game.
    grabbed: bool,
}

struct WatchedWindow {
    /// The window, while its title makes it the game's.
    game: Option<OpenWindow>,
    area: Option<Viewport>,
    focus: KeyboardFocus,
    /// The number of the first event that `focus` takes account of.
    since: SequenceNumber,
}

impl SystemFocus {
    pub fn new(target: Target) -> Result<Self, DesktopError> {
        let display = Display::open()?;
        Ok(Self {
            display,
            target,
            watched: HashMap::new(),
            searched: Instant::now(),
            down: HashSet::new(),
            presses: VecDeque::new(),
            press_is_newest: false,
            deltas: Vec::new(),
        })
    }

    fn watch(&mut self, window: OpenWindow) {
        let id = window.id;
        if id == self.display.root || self.watched.contains_key(&id) || !self.target.includes(&window) {
            return;
        }
        let events = EventMask::FOCUS_CHANGE
            | EventMask::ENTER_WINDOW
            | EventMask::LEAVE_WINDOW
            | EventMask::PROPERTY_CHANGE
            | EventMask::STRUCTURE_NOTIFY;
        let attributes = ChangeWindowAttributesAux::new().event_mask(events);
        let selected = self.display.server.change_window_attributes(id, &attributes);
        if selected.is_ok_and(|request| request.check().is_ok())
            && let Some(route) = self.display.key_route()
        {
            let held = route.windows.contains(&id).then(|| KeyboardFocus::held(route.by_pointer));
            let focus = held.unwrap_or_default();
            let area = self.display.area(id);
            // The title may have changed before its changes were asked for.
            let game = self.display.describe(id).filter(|window| self.target.includes(window));
            self.watched.insert(id, WatchedWindow { game, area, focus, since: route.as_of });
        }
    }

    /// A picked window is never searched for: once it has gone, its number can be another program's.
    fn search(&mut self) {
        if matches!(self.target, Target::Window(_)) {
            return;
        }
        let route = self.display.key_route().map(|route| route.windows).unwrap_or_default();
        for id in route {
            self.display.describe(id).into_iter().for_each(|window| self.watch(window));
        }
    }

    fn read_events(&mut self) -> Result<(), DesktopError> {
        while let Some((event, number)) = self.display.server.poll_for_event_with_sequence().map_err(lost)? {
            if let Event::XinputRawKeyPress(_) | Event::XinputRawKeyRelease(_) | Event::XinputRawMotion(_) =
                event
            {
                self.press_is_newest = false;
            }
            match event {
                Event::XinputRawKeyPress(press) => {
                    if let Some(key) = key_of(press.detail).filter(|&key| self.down.insert(key)) {
                        self.presses.push_back(Press {
                            key,
                            game_had_keys: self.game_has_keys(number),
                            grabbed: false,
                        });
                        self.press_is_newest = true;
                    }
                }
                Event::XinputRawKeyRelease(release) => {
                    key_of(release.detail).map(|key| self.down.remove(&key));
                }
                Event::XinputRawMotion(motion) if self.game_has_keys(number) => {
                    self.deltas.push(delta_of(&motion));
                }
                Event::DestroyNotify(gone) => drop(self.watched.remove(&gone.window)),
                Event::FocusIn(focus) | Event::FocusOut(focus) if focus.mode == NotifyMode::GRAB => {
                    self.follow(&event, number);
                    let grabbed = !self.game_has_keys(number);
                    if let Some(press) = self.presses.back_mut().filter(|_| self.press_is_newest) {
                        press.grabbed = grabbed;
                    }
                }
                event => drop(self.follow(&event, number)),
            }
        }
        Ok(())
    }

    fn follow(&mut self, event: &Event, number: SequenceNumber) -> Option<()> {
        let id = match event {
            Event::FocusIn(focus) | Event::FocusOut(focus) => focus.event,
            Event::EnterNotify(crossing) | Event::LeaveNotify(crossing) => crossing.event,
            Event::PropertyNotify(change) if self.display.is_title(change.atom) => change.window,
            Event::ConfigureNotify(change) => change.window,
            _ => return None,
        };
        let watched = self.watched.get_mut(&id).filter(|watched| number >= watched.since)?;
        match event {
            Event::FocusIn(focus) => watched.focus.focus(focus, true),
            Event::FocusOut(focus) => watched.focus.focus(focus, false),
            Event::EnterNotify(crossing) => watched.focus.cross(crossing, true),
            Event::LeaveNotify(crossing) => watched.focus.cross(crossing, false),
            // A browser's window is the game's only while the game's tab is in front.
            Event::PropertyNotify(_) => {
                watched.game = self.display.describe(id).filter(|window| self.target.includes(window));
            }
            _ => watched.area = self.display.area(id),
        }
        Some(())
    }

    fn with_keys(&self, as_of: SequenceNumber) -> Option<&WatchedWindow> {
        let has_keys = |watched: &&WatchedWindow| watched.game.is_some() && watched.focus.has_keys();
        self.watched.values().filter(|watched| as_of >= watched.since).find(has_keys)
    }

    fn game_has_keys(&self, as_of: SequenceNumber) -> bool {
        self.with_keys(as_of).is_some()
    }

    fn claim(&mut self, key: Key) -> Option<bool> {
        let place = self.presses.iter().position(|press| press.key == key)?;
        self.presses.drain(..=place).next_back().map(|press| press.game_had_keys && !press.grabbed)
    }
}

impl Focus for SystemFocus {
    const CAN_NUDGE: bool = true;

    /// Moves the pointer by zero pixels, which the listener still hears.
    fn nudge(&mut self) -> Result<(), DesktopError> {
        let server = &self.display.server;
        server.warp_pointer(x11rb::NONE, x11rb::NONE, 0, 0, 0, 0, 0, 0).map_err(lost)?;
        server.sync().map_err(lost)
    }

    /// Raw presses are asked for only once rdev listens, or one that it missed would be matched to a later one.
    fn begin(&mut self) -> Result<(), DesktopError> {
        self.display.select_raw(keys_and_motion())?;
        flusher::start()?;

        if self.target == Target::Anywhere {
            let root = self.display.root;
            let game = Some(OpenWindow {
                id: root,
                title: "any window".into(),
                process: None,
                program: String::new(),
            });
            let area = self.display.area(root);
            let focus = KeyboardFocus::held(false);
            self.watched.insert(root, WatchedWindow { game, area, focus, since: 0 });
        } else {
            self.display.windows().into_iter().for_each(|window| self.watch(window));
            self.search();
        }
        Ok(())
    }

    fn refresh(&mut self) -> Result<Vec<[f32; 2]>, DesktopError> {
        self.read_events()?;
        if self.searched.elapsed() >= SEARCH {
            self.searched = Instant::now();
            if self.with_keys(SequenceNumber::MAX).is_none() {
                self.search();
            }
            // A pointer that a program moved makes no raw event, so the flusher does not see it.
            self.display.server.sync().map_err(lost)?;
        }
        Ok(std::mem::take(&mut self.deltas))
    }

    fn focused(&self) -> Option<Focused> {
        let watched = self.with_keys(SequenceNumber::MAX)?;
        let game = watched.game.as_ref()?;
        Some(Focused { window: FocusedWindow { id: game.id, title: game.title.clone() }, area: watched.area })
    }

    fn went_to_game(&mut self, key: Key, _: Instant) -> Result<bool, DesktopError> {
        // The press, or the grab that it set off, may still be on its way.
        if !self.presses.iter().rev().skip(1).any(|press| press.key == key) {
            self.display.server.sync().map_err(lost)?;
            self.read_events()?;
        }
        Ok(self.claim(key).unwrap_or(false))
    }

    fn is_unheard(&self, key: Key) -> bool {
        self.presses.iter().any(|press| press.key == key)
    }

    fn windows(&self) -> Vec<OpenWindow> {
        self.display.windows()
    }

    fn lost_target(&self) -> bool {
        self.watched.is_empty()
    }

    fn retarget(&mut self, window: OpenWindow) {
        self.target = Target::Window(window.clone());
        self.watched.clear();
        self.watch(window);
    }
}

/// The first two valuators are x and y. An event lists only those that moved.
fn delta_of(motion: &RawMotionEvent) -> [f32; 2] {
    let moved = motion.valuator_mask.first().copied().unwrap_or(0);
    let mut values =
        motion.axisvalues_raw.iter().map(|v| f64::from(v.integral) + f64::from(v.frac) / 2f64.powi(32));
    let [x, y] = [1, 2].map(|bit| if moved & bit == 0 { 0.0 } else { values.next().unwrap_or(0.0) as f32 });
    [x, -y]
}
