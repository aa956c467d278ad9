//! The choices that a recording of another program starts with.

use std::path::PathBuf;

use netinput_capture::Pairing;
use netinput_capture::desktop::{Hotkeys, Key, Target};
use netinput_formats::devices::Control;
use netinput_formats::output::Existing;
use netinput_formats::{Micros, TickRate};

use crate::game::{LoadError, SharedGame, load_bundled};

/// What to record, and where.
#[derive(Clone)]
pub struct Plan {
    /// The trace to write.
    pub path: PathBuf,
    /// What to do if it exists.
    pub existing: Existing,
    /// The game whose input is sampled.
    pub game: SharedGame,
    /// Ticks a second.
    pub tick_rate: TickRate,
    /// The length at which the recording stops by itself.
    pub length: Option<Micros>,
    /// The window whose keyboard and mouse are recorded. With none, only gamepads are.
    pub target: Option<Target>,
    /// Whether to store the controls that the game does not read.
    pub all_controls: bool,
    /// Whether to keep pictures of the window, in a file beside the trace.
    pub pictures: bool,
    /// The keys that pause and mark.
    pub hotkeys: Hotkeys,
    /// Which player each device belongs to.
    pub pairing: Pairing,
}

impl Plan {
    /// The controls that are hotkeys, and so are never stored.
    pub fn taken_keys(&self) -> impl Iterator<Item = Control> {
        [self.hotkeys.pause, self.hotkeys.marker].into_iter().filter_map(|key| match key {
            Key::Control(control) => Some(control),
            Key::Pause | Key::ScrollLock => None,
        })
    }
}

/// The bundled game for a program that has no declaration: the usual controls, and no match.
pub fn general_controls() -> Result<SharedGame, LoadError> {
    load_bundled("controls")
}
