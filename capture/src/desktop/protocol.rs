//! What the parent and the child say to each other, a line of JSON at a time.

use std::io::{self, Write};

use netinput_formats::Micros;
use netinput_formats::devices::{Control, ControlSet};
use serde::{Deserialize, Serialize};

use super::{DesktopError, Key};

/// A window of another program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenWindow {
    /// The system's number for it.
    pub id: u32,
    /// The window's title.
    pub title: String,
    /// The process that it belongs to, where the system says.
    pub process: Option<u32>,
    /// What is known of its program's name. It is the same after a restart.
    pub program: String,
}

impl OpenWindow {
    /// Whether the two are one window, whatever their titles. A number alone can be given out again.
    pub fn is(&self, other: &Self) -> bool {
        self.id == other.id && self.process == other.process
    }
}

/// The game's window, while it has the focus.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FocusedWindow {
    /// The system's number for it.
    pub id: u32,
    /// The window's title.
    pub title: String,
}

/// A control that was used in the game's window and is not captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Unkept {
    /// One that types no text.
    Control(Control),
    /// Any key that types text. Which one is not told, since the keys of a password would give much away.
    TextKey,
}

impl Unkept {
    /// What may be told of a control's use.
    pub fn of(control: Control) -> Self {
        const SIGNS: [&str; 11] = [
            "minus",
            "equals",
            "leftBracket",
            "rightBracket",
            "backslash",
            "semicolon",
            "quote",
            "comma",
            "period",
            "slash",
            "backquote",
        ];
        let name = control.short_name();
        let is_number = name.starts_with("digit") || name.starts_with("numpad") && name != "numpadEnter";
        if name.len() == 1 || is_number || SIGNS.contains(&name) {
            Self::TextKey
        } else {
            Self::Control(control)
        }
    }
}

/// Whose keys and mouse to capture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// Any window whose title contains this, also one that opens later.
    Title(String),
    /// One window, whatever its title becomes, and then the one that its game opens in its place.
    Window(OpenWindow),
    /// Every window, password prompts included.
    Anywhere,
}

impl Target {
    /// Whether the target takes in this window.
    pub fn includes(&self, window: &OpenWindow) -> bool {
        match self {
            // A terminal shows the command that it runs in its title, and so the wanted title too.
            Self::Title(part) => {
                let is_our_terminal = window.title.contains("netinput")
                    && [" record ", " play "].iter().any(|command| window.title.contains(command));
                window.title.contains(part) && !is_our_terminal
            }
            Self::Window(picked) => picked.is(window),
            Self::Anywhere => true,
        }
    }
}

/// The keys that control a recording while the game has the focus. They are never stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hotkeys {
    /// The key that pauses the recording, and carries on with it.
    pub pause: Key,
    /// The key that drops a marker.
    pub marker: Key,
}

impl Default for Hotkeys {
    fn default() -> Self {
        Self { pause: Key::Pause, marker: Key::ScrollLock }
    }
}

/// What to capture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DesktopOptions {
    /// The window whose keys and mouse are captured.
    pub target: Target,
    /// The controls to capture. No other leaves the child process.
    pub controls: ControlSet,
    /// The keys that pause and mark.
    pub hotkeys: Hotkeys,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Order {
    Start { options: DesktopOptions, paused: bool },
    Pause(bool),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Report {
    Ready,
    Event(Control, f32),
    Focus(Option<FocusedWindow>),
    Unkept(Unkept),
    StillRecording,
    WindowGone,
    WindowBack(OpenWindow),
    Paused(bool),
    Marker,
    Failed(DesktopError),
}

/// A report, and the time from the child's start to what it reports.
pub(super) type Timed = (Micros, Report);

pub(super) fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *to, message)?;
    to.write_all(b"\n")
}
