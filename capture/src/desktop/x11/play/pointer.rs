//! Moving and clicking only where the window shows.

use netinput_formats::devices::Control;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::window::{Fault, GameWindow};
use crate::Viewport;
use crate::desktop::playback::Stop;
use crate::names::SCROLL;
use crate::play_script::Place;

/// X11's number for each button.
const BUTTONS: [(Control, u8); 5] = [
    (Control::named("mouse.left"), 1),
    (Control::named("mouse.middle"), 2),
    (Control::named("mouse.right"), 3),
    (Control::named("mouse.back"), 8),
    (Control::named("mouse.forward"), 9),
];
/// XTEST's detail for a movement that is not to a place.
const RELATIVE: u8 = 1;

/// A point on the desktop.
type Point = [i16; 2];

pub(super) struct Pointer {
    has_positions: bool,
    /// Where the script last put the pointer.
    place: Option<Place>,
    /// Whether the tester's pointer was outside the window, so that its movements were not for the game.
    is_outside: bool,
    /// Whether the game held the pointer when that could last be told.
    is_captured: bool,
    /// The part of a pixel that has yet to be moved.
    remainder: [f32; 2],
    held: Vec<u8>,
}

impl Pointer {
    pub fn new(has_positions: bool) -> Self {
        Self {
            has_positions,
            place: None,
            is_outside: has_positions,
            is_captured: false,
            remainder: [0.0; 2],
            held: Vec::new(),
        }
    }

    /// Whether another program holds the pointer, and would get its events wherever it is.
    pub fn is_taken(&self, window: &GameWindow) -> Result<bool, Fault> {
        if !self.held.is_empty() || !window.pointer_is_grabbed()? {
            return Ok(false);
        }
        Ok(window.pointer_is_away || !shows_at(window, position(window)?)?)
    }

    pub fn travel(&mut self, window: &GameWindow, by: [f32; 2], to: Option<Place>) -> Result<(), Fault> {
        if by != [0.0; 2] && !self.is_outside {
            self.nudge(window, by)?;
        }
        if let Some(place) = to {
            self.place = to;
            self.is_outside = !warp(window, point_of(place, area(window)?))?;
        }
        Ok(())
    }

    pub fn press(&mut self, window: &mut GameWindow, button: Control) -> Result<(), Fault> {
        let Some(number) = number_of(button) else { return Ok(()) };
        self.aim(window)?;
        self.held.push(number);
        window.send(BUTTON_PRESS_EVENT, number)
    }

    pub fn release(&mut self, window: &mut GameWindow, button: Control) -> Result<(), Fault> {
        let Some(number) = number_of(button) else { return Ok(()) };
        // A press makes its window hold the pointer, unless the game has let go of it since.
        if !window.pointer_is_grabbed()? && !shows_at(window, position(window)?)? {
            return Err(Stop::Covered.into());
        }
        self.held.retain(|&held| held != number);
        window.send(BUTTON_RELEASE_EVENT, number)
    }

    pub fn turn(&mut self, window: &mut GameWindow, axis: Control, forwards: bool) -> Result<(), Fault> {
        let [back, forward] = if axis == SCROLL[0] { [6, 7] } else { [5, 4] };
        let number = if forwards { forward } else { back };
        self.aim(window)?;
        window.send(BUTTON_PRESS_EVENT, number)?;
        window.send(BUTTON_RELEASE_EVENT, number)
    }

    /// The releases go to the window that the presses did, or else to a grab that drops them.
    pub fn release_all(&mut self, window: &mut GameWindow) -> Result<(), Fault> {
        if !self.held.is_empty() {
            window.grab_pointer(window.display.root)?;
            self.held.drain(..).try_for_each(|number| window.send(BUTTON_RELEASE_EVENT, number))?;
            window.server().ungrab_pointer(CURRENT_TIME)?;
        }
        Ok(())
    }

    /// Puts the pointer where a click belongs, since the user may have moved it.
    fn aim(&mut self, window: &GameWindow) -> Result<(), Fault> {
        let area = area(window)?;
        self.note_capture(window)?;
        let is_inside = shows_at(window, position(window)?)?;
        let is_aimed = match self.place.filter(|_| !self.is_captured || !is_inside) {
            Some(place) => warp(window, point_of(place, area))?,
            None => is_inside || warp(window, middle(area))?,
        };
        if is_aimed { Ok(()) } else { Err(Stop::Covered.into()) }
    }

    /// Moves the mouse itself. A game that holds the pointer gets the movement even at the window's edge.
    fn nudge(&mut self, window: &GameWindow, by: [f32; 2]) -> Result<(), Fault> {
        let wanted = [self.remainder[0] + by[0], self.remainder[1] - by[1]];
        self.remainder = wanted.map(|pixels| if pixels.is_finite() { pixels.fract() } else { 0.0 });
        let [across, down] = wanted.map(|pixels| pixels as i16);
        let moved = |[x, y]: Point| [x.saturating_add(across), y.saturating_add(down)];
        if !shows_at(window, moved(position(window)?))? {
            self.note_capture(window)?;
            self.is_outside = self.has_positions && !self.is_captured;
            let middle = middle(area(window)?);
            if self.is_outside || !shows_at(window, moved(middle))? || !warp(window, middle)? {
                return Ok(());
            }
        }
        window.server().xtest_fake_input(
            MOTION_NOTIFY_EVENT,
            RELATIVE,
            CURRENT_TIME,
            NONE,
            across,
            down,
            0,
        )?;
        Ok(())
    }

    /// While a button is down the pointer is always held, so that tells nothing.
    fn note_capture(&mut self, window: &GameWindow) -> Result<(), Fault> {
        if self.held.is_empty() {
            self.is_captured = window.pointer_is_grabbed()?;
        }
        Ok(())
    }
}

fn number_of(button: Control) -> Option<u8> {
    BUTTONS.into_iter().find(|&(known, _)| known == button).map(|(_, number)| number)
}

fn area(window: &GameWindow) -> Result<Viewport, Fault> {
    window.display.area(window.id).ok_or(Stop::FocusLost.into())
}

fn middle(area: Viewport) -> Point {
    [area.left + area.width / 2.0, area.top + area.height / 2.0].map(|pixels| pixels as i16)
}

fn point_of(place: Place, area: Viewport) -> Point {
    let [x, y] = place.within([area.width, area.height]);
    let inside = |pixels: f32, side: f32| pixels.round().min(side - 1.0).max(0.0);
    [area.left + inside(x, area.width), area.top + inside(y, area.height)].map(|pixels| pixels as i16)
}

fn position(window: &GameWindow) -> Result<Point, Fault> {
    let pointer = window.server().query_pointer(window.display.root)?.reply()?;
    Ok([pointer.root_x, pointer.root_y])
}

/// Puts the pointer at a point if the window shows there, and says whether it does.
fn warp(window: &GameWindow, point: Point) -> Result<bool, Fault> {
    let shows = shows_at(window, point)?;
    if shows && position(window)? != point {
        window.server().warp_pointer(NONE, window.display.root, 0, 0, 0, 0, point[0], point[1])?;
    }
    Ok(shows)
}

/// Whether a click at a point would go to the window: it is on the screen there, with nothing on top.
fn shows_at(window: &GameWindow, [x, y]: Point) -> Result<bool, Fault> {
    let root = window.display.root;
    let screen = window.server().get_geometry(root)?.reply()?;
    let is_within = |place: i16, side: u16| u16::try_from(place).is_ok_and(|place| place < side);
    let mut under = if is_within(x, screen.width) && is_within(y, screen.height) { root } else { NONE };
    while under != NONE && under != window.id {
        under = window.server().translate_coordinates(root, under, x, y)?.reply()?.child;
    }
    Ok(under == window.id)
}
