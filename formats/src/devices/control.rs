//! Every control, under the name that games, scripts and traces use for it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text;

const AXES: [(&str, ControlKind); 15] = [
    ("mouse.position.x", ControlKind::Position),
    ("mouse.position.y", ControlKind::Position),
    ("mouse.delta.x", ControlKind::Motion),
    ("mouse.delta.y", ControlKind::Motion),
    ("mouse.scroll.x", ControlKind::Motion),
    ("mouse.scroll.y", ControlKind::Motion),
    ("gamepad.leftStick.x", ControlKind::Stick),
    ("gamepad.leftStick.y", ControlKind::Stick),
    ("gamepad.rightStick.x", ControlKind::Stick),
    ("gamepad.rightStick.y", ControlKind::Stick),
    ("gamepad.leftTrigger", ControlKind::Trigger),
    ("gamepad.rightTrigger", ControlKind::Trigger),
    ("screen.width", ControlKind::Position),
    ("screen.height", ControlKind::Position),
    ("gamepad.connected", ControlKind::Flag),
];

#[rustfmt::skip]
const BUTTONS: [&str; 116] = [
    "keyboard.a", "keyboard.b", "keyboard.c", "keyboard.d", "keyboard.e", "keyboard.f",
    "keyboard.g", "keyboard.h", "keyboard.i", "keyboard.j", "keyboard.k", "keyboard.l",
    "keyboard.m", "keyboard.n", "keyboard.o", "keyboard.p", "keyboard.q", "keyboard.r",
    "keyboard.s", "keyboard.t", "keyboard.u", "keyboard.v", "keyboard.w", "keyboard.x",
    "keyboard.y", "keyboard.z", "keyboard.digit0", "keyboard.digit1", "keyboard.digit2",
    "keyboard.digit3", "keyboard.digit4", "keyboard.digit5", "keyboard.digit6", "keyboard.digit7",
    "keyboard.digit8", "keyboard.digit9", "keyboard.space", "keyboard.enter", "keyboard.escape",
    "keyboard.tab", "keyboard.backspace", "keyboard.insert", "keyboard.delete", "keyboard.home",
    "keyboard.end", "keyboard.pageUp", "keyboard.pageDown", "keyboard.upArrow",
    "keyboard.downArrow", "keyboard.leftArrow", "keyboard.rightArrow", "keyboard.leftShift",
    "keyboard.rightShift", "keyboard.leftCtrl", "keyboard.rightCtrl", "keyboard.leftAlt",
    "keyboard.rightAlt", "keyboard.capsLock", "keyboard.f1", "keyboard.f2", "keyboard.f3",
    "keyboard.f4", "keyboard.f5", "keyboard.f6", "keyboard.f7", "keyboard.f8", "keyboard.f9",
    "keyboard.f10", "keyboard.f11", "keyboard.f12", "keyboard.minus", "keyboard.equals",
    "keyboard.leftBracket", "keyboard.rightBracket", "keyboard.backslash", "keyboard.semicolon",
    "keyboard.quote", "keyboard.comma", "keyboard.period", "keyboard.slash", "keyboard.backquote",
    "keyboard.numpad0", "keyboard.numpad1", "keyboard.numpad2", "keyboard.numpad3",
    "keyboard.numpad4", "keyboard.numpad5", "keyboard.numpad6", "keyboard.numpad7",
    "keyboard.numpad8", "keyboard.numpad9", "keyboard.numpadEnter", "keyboard.numpadPlus",
    "keyboard.numpadMinus", "keyboard.numpadMultiply", "keyboard.numpadDivide",
    "keyboard.numpadPeriod", "mouse.left", "mouse.right", "mouse.middle", "mouse.back",
    "mouse.forward", "gamepad.buttonSouth", "gamepad.buttonEast", "gamepad.buttonWest",
    "gamepad.buttonNorth", "gamepad.dpad.up", "gamepad.dpad.down", "gamepad.dpad.left",
    "gamepad.dpad.right", "gamepad.leftShoulder", "gamepad.rightShoulder",
    "gamepad.leftStickButton", "gamepad.rightStickButton", "gamepad.start", "gamepad.select",
];

/// A key, a button or one axis. Keys are named for their place on a US keyboard, and y is up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub struct Control(u8);

/// How a control's events become one tick's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlKind {
    /// 1 when it goes down and 0 when it comes up. A tick sees pressed, down and up.
    Button,
    /// From -1 to 1. A tick sees the last value.
    Stick,
    /// From 0 to 1. A tick sees the last value.
    Trigger,
    /// Window pixels, from the bottom left. A tick sees the last value, and the match never does.
    Position,
    /// A movement. A tick sees the sum.
    Motion,
    /// 0 or 1, with no edges. A tick sees the last value.
    Flag,
}

/// What a control is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Device {
    /// The keyboard.
    Keyboard,
    /// The mouse.
    Mouse,
    /// A gamepad.
    Gamepad,
    /// The area that the game is drawn in. Its size is recorded like any other control.
    Screen,
}

/// A name that no control has.
#[derive(Debug, thiserror::Error)]
#[error("there is no control `{}`{}", text::printable(.0), text::suggestion(.0, Control::all().map(Control::name)))]
pub struct UnknownControl(String);

impl Control {
    /// How many controls there are.
    pub const COUNT: usize = AXES.len() + BUTTONS.len();
    /// How many controls are not buttons. They have the lowest indexes.
    pub const AXES: usize = AXES.len();

    /// The control with this name, for constants.
    ///
    /// # Panics
    /// If there is none, which in a `const` is a compile error. Parse a name that a user gave.
    pub const fn named(name: &str) -> Self {
        let mut control = Self(0);
        while !control.name().eq_ignore_ascii_case(name) {
            control.0 += 1;
            assert!((control.0 as usize) < Self::COUNT, "no control has this name");
        }
        control
    }

    /// Every control, in the order of [`Control::index`].
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// A number below [`Control::COUNT`]. It may change between releases: store the name.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The name, such as `keyboard.space` or `gamepad.leftStick.x`.
    pub const fn name(self) -> &'static str {
        match self.index().checked_sub(Self::AXES) {
            Some(button) => BUTTONS[button],
            None => AXES[self.index()].0,
        }
    }

    /// The name without its device, such as `space` or `leftStick.x`.
    pub fn short_name(self) -> &'static str {
        self.name().split_once('.').map_or(self.name(), |(_, short)| short)
    }

    /// How its events become a tick's value.
    pub fn kind(self) -> ControlKind {
        AXES.get(self.index()).map_or(ControlKind::Button, |axis| axis.1)
    }

    /// What it is a part of.
    pub fn device(self) -> Device {
        match self.name().as_bytes()[0] {
            b'k' => Device::Keyboard,
            b'm' => Device::Mouse,
            b'g' => Device::Gamepad,
            _ => Device::Screen,
        }
    }
}

impl FromStr for Control {
    type Err = UnknownControl;
    fn from_str(name: &str) -> Result<Self, UnknownControl> {
        Self::all().find(|control| control.name() == name).ok_or_else(|| UnknownControl(name.into()))
    }
}

impl TryFrom<String> for Control {
    type Error = UnknownControl;
    fn try_from(name: String) -> Result<Self, UnknownControl> {
        name.parse()
    }
}

impl From<Control> for &'static str {
    fn from(control: Control) -> Self {
        control.name()
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Some of the controls.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Control>", into = "Vec<Control>")]
pub struct ControlSet([u64; Control::COUNT.div_ceil(64)]);

impl ControlSet {
    /// Whether the control is in the set.
    #[inline]
    pub fn contains(&self, control: Control) -> bool {
        self.0[control.index() / 64] >> (control.index() % 64) & 1 == 1
    }

    /// Adds or removes a control.
    #[inline]
    pub fn set(&mut self, control: Control, member: bool) {
        let word = &mut self.0[control.index() / 64];
        let bit = control.index() % 64;
        *word = *word & !(1 << bit) | u64::from(member) << bit;
    }

    /// Whether the set has nothing in it.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The controls, in the order of [`Control::index`].
    pub fn iter(&self) -> impl Iterator<Item = Control> + Clone + use<> {
        let set = *self;
        Control::all().filter(move |&control| set.contains(control))
    }

    /// The set as bits: control `i` is bit `i % 64` of word `i / 64`.
    pub fn words(&self) -> &[u64] {
        &self.0
    }
}

impl std::ops::BitAnd for ControlSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl FromIterator<Control> for ControlSet {
    fn from_iter<I: IntoIterator<Item = Control>>(controls: I) -> Self {
        let mut set = Self::default();
        controls.into_iter().for_each(|control| set.set(control, true));
        set
    }
}

impl From<Vec<Control>> for ControlSet {
    fn from(controls: Vec<Control>) -> Self {
        controls.into_iter().collect()
    }
}

impl From<ControlSet> for Vec<Control> {
    fn from(controls: ControlSet) -> Self {
        controls.iter().collect()
    }
}

impl fmt::Debug for ControlSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
