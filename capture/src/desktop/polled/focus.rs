//! Whether the game has the keys, where the system can only be asked again and again.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::desk::{Desk, Placed, Platform};
use crate::desktop::gate::{Focus, Focused};
use crate::desktop::{DesktopError, FocusedWindow, Key, OpenWindow, Target};

const POLL: Duration = Duration::from_millis(25);
/// A press heard this soon after the game was first seen in front may have been typed before that.
const GUARD: Duration = Duration::from_millis(100);
/// What a system's shortcut opens, such as Spotlight, takes keys before it can be seen.
const AFTER_SHORTCUT: Duration = Duration::from_millis(500);

pub struct PolledFocus<D> {
    desk: D,
    platform: Platform,
    target: Target,
    polled: Instant,
    /// The game's window, and since when it has had the keys without a break.
    game: Option<(Focused, Instant)>,
    last_shortcut: Option<Instant>,
    /// Other programs' windows in front of the game's. On macOS such a panel can take the keys
    /// while the game stays the active program.
    panels: Vec<Placed>,
    /// The panels that the game has since taken the keys from, by being activated or clicked.
    idle_panels: HashSet<u32>,
    was_inactive: bool,
}

impl<D: Desk> PolledFocus<D> {
    pub fn new(desk: D, platform: Platform, target: Target) -> Self {
        Self {
            desk,
            platform,
            target,
            polled: Instant::now(),
            game: None,
            last_shortcut: None,
            panels: Vec::new(),
            idle_panels: HashSet::new(),
            was_inactive: false,
        }
    }

    pub(super) fn poll(&mut self, now: Instant) {
        self.polled = now;
        let since = self.game.take().map_or(now, |(_, since)| since);
        let active = self.desk.active().filter(|active| self.target.includes(&active.window));
        let was_inactive = std::mem::replace(&mut self.was_inactive, active.is_none());
        self.panels = active.as_ref().map(|game| self.panels_over(&game.window)).unwrap_or_default();
        let ids = self.panels.iter().map(|panel| panel.window.id);
        self.idle_panels = ids.filter(|id| was_inactive || self.idle_panels.contains(id)).collect();
        let focused = match active {
            Some(game) if self.panels.iter().all(|panel| self.idle_panels.contains(&panel.window.id)) => {
                let area = self.desk.content(&game);
                let window = FocusedWindow { id: game.window.id, title: game.window.title };
                (area.is_some() || self.target == Target::Anywhere).then_some(Focused { window, area })
            }
            None if self.target == Target::Anywhere => {
                Some(Focused { window: FocusedWindow { id: 0, title: String::new() }, area: None })
            }
            _ => None,
        };
        self.game = focused.map(|focused| (focused, since));
    }

    fn panels_over(&self, game: &OpenWindow) -> Vec<Placed> {
        if self.platform != Platform::MacOs || self.target == Target::Anywhere {
            return Vec::new();
        }
        self.desk.windows().into_iter().take_while(|placed| placed.window.process != game.process).collect()
    }
}

impl<D: Desk> Focus for PolledFocus<D> {
    fn refresh(&mut self) -> Result<Vec<[f32; 2]>, DesktopError> {
        if self.polled.elapsed() >= POLL {
            self.poll(Instant::now());
        }
        Ok(Vec::new())
    }

    fn focused(&self) -> Option<Focused> {
        self.game.as_ref().map(|(window, _)| window.clone())
    }

    /// The game must have had the keys both before the press and after it.
    fn went_to_game(&mut self, key: Key, heard: Instant) -> Result<bool, DesktopError> {
        if self.target != Target::Anywhere && self.platform.takes(key, self.desk.modifiers()) {
            self.last_shortcut = Some(heard);
        }
        if self.polled <= heard {
            self.poll(Instant::now().max(heard));
        }
        let follows_shortcut = self.last_shortcut.is_some_and(|at| heard < at + AFTER_SHORTCUT);
        Ok(!follows_shortcut && self.game.as_ref().is_some_and(|&(_, since)| since + GUARD <= heard))
    }

    fn clicked(&mut self, pointer: [f32; 2]) {
        let missed = self.panels.iter().filter(|panel| !panel.area.contains(pointer));
        self.idle_panels = missed.map(|panel| panel.window.id).collect();
    }

    fn windows(&self) -> Vec<OpenWindow> {
        self.desk.windows().into_iter().map(|placed| placed.window).collect()
    }

    fn retarget(&mut self, window: OpenWindow) {
        self.target = Target::Window(window);
    }
}
