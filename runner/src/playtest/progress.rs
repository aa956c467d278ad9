//! What a recording tells the person who is making it.

use std::collections::BTreeSet;
use std::fmt;

use netinput_capture::desktop::Unkept;
use netinput_formats::text::counted;
use netinput_formats::{Micros, PlayerId, PlayerSet, text};

/// How a recording is going.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// Its length so far.
    pub time: Micros,
    /// The players in it.
    pub players: PlayerSet,
    /// Presses stored.
    pub presses: u64,
    /// Markers dropped.
    pub markers: u64,
    /// The title of the window that keys are being recorded from.
    pub window: Option<String>,
    /// Whether the game's window has ever had the focus.
    pub ever_focused: bool,
    /// Whether the picked window has gone, and its game has yet to open another.
    pub window_gone: bool,
    /// Gamepads that are plugged in.
    pub pads: usize,
    /// Whether the user has paused it.
    pub paused: bool,
    /// Pictures stored.
    pub pictures: u64,
    /// The bytes that the pictures take.
    pub picture_bytes: u64,
    /// What was used and not stored. The trace holds nothing of it.
    pub unkept: BTreeSet<Unkept>,
}

/// Something that the person recording should be told.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// A window that was not recorded from before now is.
    Window(String),
    /// A gamepad was plugged in or unplugged.
    Pad {
        /// Its number and model.
        name: String,
        /// Its player, unless all have pads.
        player: Option<PlayerId>,
        /// Whether it was plugged in.
        connected: bool,
    },
    /// A marker went into the trace, with this note.
    Marked(Micros, String),
    /// Gamepads cannot be read, for this reason.
    NoPads(String),
    /// No more pictures are taken, for this reason. The recording goes on.
    NoPictures(String),
}

impl Progress {
    /// What is being stored at this moment, in a line.
    pub fn status(&self, has_target: bool) -> String {
        match &self.window {
            _ if self.paused => "Paused, storing nothing".into(),
            Some(title) => format!("Recording {}", text::printable(title)),
            None if self.window_gone => "Recording gamepads only, until the game's window is back".into(),
            None if has_target => "Recording gamepads only, until the game has the focus".into(),
            None => "Recording gamepads".into(),
        }
    }

    /// Its length, and what it holds.
    pub fn summary(&self) -> String {
        let seconds = self.time.0 / 1_000_000;
        let players = counted(self.players.len() as u64, "player");
        let presses = counted(self.presses, "press");
        let markers = counted(self.markers, "marker");
        let summary = format!("{}:{:02}, {players}, {presses}, {markers}", seconds / 60, seconds % 60);
        match self.pictures {
            0 => summary,
            pictures => {
                let megabytes = self.picture_bytes as f64 / 1e6;
                format!("{summary}, {} ({megabytes:.1} MB)", counted(pictures, "picture"))
            }
        }
    }

    /// Tells the tester of the controls that they used and that were not stored, if there are any.
    pub fn unkept_warning(&self) -> Option<String> {
        let name = |unkept: &Unkept| match unkept {
            Unkept::Control(control) => control.name(),
            Unkept::TextKey => "keys that type text",
        };
        let names: Vec<_> = self.unkept.iter().map(name).collect();
        (!names.is_empty()).then(|| {
            format!(
                "You used controls that were not kept: {}. The trace holds nothing of them.",
                names.join(", ")
            )
        })
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Window(title) => write!(f, "Recording the keys and mouse of: {}", text::printable(title)),
            Self::Pad { name, player: None, .. } => write!(f, "{name} has no player, and is not recorded"),
            Self::Pad { name, player: Some(player), connected: true } => {
                write!(f, "{name} is player {player}")
            }
            Self::Pad { name, .. } => write!(f, "{name} was unplugged"),
            Self::Marked(time, note) => write!(f, "{time} {note}"),
            Self::NoPads(reason) => write!(f, "warning: {reason}"),
            Self::NoPictures(reason) => {
                write!(f, "warning: the recording goes on without pictures: {reason}")
            }
        }
    }
}
