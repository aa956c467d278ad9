//! The focus on Windows and macOS, where it is asked for again and again.

use std::time::{Duration, Instant};

use x_win::WindowInfo;

use super::gate::{Focus, Focused};
use super::{DesktopError, Key, OpenWindow, Target};
use crate::capture::Viewport;

const POLL: Duration = Duration::from_millis(25);
/// A press heard this soon after the game was first seen in front may have been typed before that.
const GUARD: Duration = Duration::from_millis(100);

pub(super) fn open_windows() -> Result<Vec<OpenWindow>, DesktopError> {
    let windows = x_win::get_open_windows().map_err(|error| DesktopError::Focus(error.to_string()))?;
    Ok(windows.iter().map(describe).filter(|window| !window.title.is_empty()).collect())
}

/// macOS hides titles without the Screen Recording permission. The program's name stands in.
fn describe(window: &WindowInfo) -> OpenWindow {
    let title = if window.title.is_empty() { &window.info.name } else { &window.title };
    OpenWindow { id: window.id, title: title.clone() }
}

pub(super) struct SystemFocus {
    target: Target,
    polled: Instant,
    /// The game's window, and since when it has been in front without a break.
    game: Option<(Focused, Instant)>,
}

impl SystemFocus {
    pub fn new(target: Target) -> Result<Self, DesktopError> {
        // Without the permission the listener starts and hears no keys. Asking shows the system's prompt.
        #[cfg(target_os = "macos")]
        if !objc2_core_graphics::CGRequestListenEventAccess() {
            return Err(DesktopError::Permission);
        }
        if target != Target::Anywhere {
            x_win::get_active_window().map_err(|error| DesktopError::Focus(error.to_string()))?;
        }
        Ok(Self { target, polled: Instant::now(), game: None })
    }

    fn poll(&mut self) {
        self.polled = Instant::now();
        let since = self.game.take().map_or(self.polled, |(_, since)| since);
        if let Ok(window) = x_win::get_active_window()
            && self.target.includes(&describe(&window))
        {
            let place = &window.position;
            let [left, top, width, height] = [place.x, place.y, place.width, place.height].map(|n| n as f32);
            let area = Some(Viewport { left, top, width, height, scale: 1.0 });
            self.game = Some((Focused { title: describe(&window).title, area }, since));
        } else if self.target == Target::Anywhere {
            self.game = Some((Focused { title: String::new(), area: None }, since));
        }
    }
}

impl Focus for SystemFocus {
    fn refresh(&mut self) -> Result<Vec<[f32; 2]>, DesktopError> {
        if self.polled.elapsed() >= POLL {
            self.poll();
        }
        Ok(Vec::new())
    }

    fn focused(&self) -> Option<Focused> {
        self.game.as_ref().map(|(window, _)| window.clone())
    }

    /// The game must have been in front both before the press and after it.
    fn went_to_game(&mut self, _: Key, heard: Instant) -> Result<bool, DesktopError> {
        if self.polled <= heard {
            self.poll();
        }
        Ok(self.game.as_ref().is_some_and(|&(_, since)| since + GUARD <= heard))
    }
}
