//! The choices that a recording of another program starts with.

use std::path::PathBuf;

use netinput_capture::Pairing;
use netinput_capture::desktop::{Hotkeys, Key, Target};
use netinput_formats::devices::Control;
use netinput_formats::output::Existing;
use netinput_formats::{Micros, TickRate};
use netinput_runner::game::SharedGame;

/// What to record, and where.
#[derive(Clone)]
pub struct Plan {
    /// The trace.
    pub path: PathBuf,
    /// What to do if it exists.
    pub existing: Existing,
    /// The game whose input is sampled.
    pub game: SharedGame,
    /// Ticks a second.
    pub tick_rate: TickRate,
    /// When to stop unasked.
    pub length: Option<Micros>,
    /// Whose keyboard and mouse. With none, only gamepads are recorded.
    pub target: Option<Target>,
    /// Whether to store the controls that the game does not read.
    pub all_controls: bool,
    /// The keys that pause and mark.
    pub hotkeys: Hotkeys,
    /// Whose devices are whose.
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
