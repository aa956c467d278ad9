//! The keys that desktop capture knows: the controls, and two that no game reads.

use std::fmt;
use std::str::FromStr;

use netinput_formats::devices::{Control, Device};
use netinput_formats::text;
use serde::{Deserialize, Serialize};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::winit_controls;

/// A key that can be a hotkey. It is written as in a game, without `keyboard.`: `f9`, `pause`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Key {
    /// A key that a game could read.
    Control(Control),
    /// Pause/Break, or F15 on a Mac.
    Pause,
    /// Scroll Lock, or F14 on a Mac.
    ScrollLock,
}

/// A name that no key has.
#[derive(Debug, thiserror::Error)]
#[error("there is no key `{}`{}", text::printable(.0), text::suggestion(.0, Key::all().map(Key::name)))]
pub struct UnknownKey(String);

impl Key {
    pub(super) fn at(position: PhysicalKey) -> Option<Self> {
        match position {
            PhysicalKey::Code(KeyCode::Pause | KeyCode::F15) => Some(Self::Pause),
            PhysicalKey::Code(KeyCode::ScrollLock | KeyCode::F14) => Some(Self::ScrollLock),
            _ => winit_controls::key(position).map(Self::Control),
        }
    }

    fn all() -> impl Iterator<Item = Self> {
        let keys = Control::all().filter(|control| control.device() == Device::Keyboard);
        keys.map(Self::Control).chain([Self::Pause, Self::ScrollLock])
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Control(control) => control.name().trim_start_matches("keyboard."),
            Self::Pause => "pause",
            Self::ScrollLock => "scrollLock",
        }
    }
}

impl FromStr for Key {
    type Err = UnknownKey;
    fn from_str(name: &str) -> Result<Self, UnknownKey> {
        let short = name.trim_start_matches("keyboard.");
        Self::all().find(|key| key.name().eq_ignore_ascii_case(short)).ok_or_else(|| UnknownKey(name.into()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
