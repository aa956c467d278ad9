//! The questions that Windows and macOS can answer, and the shortcuts that they keep for themselves.

use crate::Viewport;
use crate::desktop::{Key, OpenWindow};

/// A window and its place on the desktop, frame and all.
#[derive(Clone, Debug)]
pub struct Placed {
    pub window: OpenWindow,
    pub area: Viewport,
}

/// The modifier keys that are down.
#[derive(Clone, Copy, Debug, Default)]
pub struct Modifiers {
    /// The Windows key, or Command.
    pub system: bool,
    pub alt: bool,
    pub ctrl: bool,
}

/// A desktop as it is at the moment of asking.
pub trait Desk {
    /// The front window of the active program.
    fn active(&self) -> Option<Placed>;

    /// The part of the active window that its program draws in. It has none once it is no longer active.
    fn content(&self, active: &Placed) -> Option<Viewport>;

    /// The windows that are showing. On macOS they are in order, from the front.
    fn windows(&self) -> Vec<Placed>;

    /// Modifiers are asked for and not tracked, since a screen lock hides their release.
    fn modifiers(&self) -> Modifiers;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    Windows,
    MacOs,
}

impl Platform {
    /// Whether the system may take this press before the window in front gets it.
    pub fn takes(self, key: Key, held: Modifiers) -> bool {
        held.system
            || match (self, key.name()) {
                (Self::Windows, "tab") => held.alt,
                (Self::Windows, "escape") => held.alt || held.ctrl,
                (Self::Windows, "delete" | "numpadPeriod") => held.alt && held.ctrl,
                (Self::MacOs, "upArrow" | "downArrow" | "leftArrow" | "rightArrow") => held.ctrl,
                _ => false,
            }
    }
}

/// How macOS frames a window. It does not tell where another program's content starts.
#[cfg(any(test, target_os = "macos"))]
pub struct MacFrames {
    /// The height of the standard title bar.
    pub title_bar: f32,
    pub screen_widths: Vec<f32>,
}

#[cfg(any(test, target_os = "macos"))]
impl MacFrames {
    /// A window as wide as a screen is taken to be full-screen, and any other to have a title bar.
    pub fn content(&self, frame: Viewport) -> Viewport {
        let bar = if self.screen_widths.contains(&frame.width) { 0.0 } else { self.title_bar };
        Viewport { top: frame.top + bar, height: frame.height - bar, ..frame }
    }
}
