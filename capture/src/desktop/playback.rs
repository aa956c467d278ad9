//! Choosing the window to play back into, and saying how playing ended.

use std::fmt;

use netinput_formats::Micros;
use netinput_formats::devices::{Control, ControlSet};
use netinput_formats::text::printable;

use super::{DesktopError, OpenWindow, Target};

/// What to tell the user before every playback, after what it will press.
pub const PLAYBACK_CAUTION: &str = "\
Put the game in the state that it had at the start. It gets the same input at the same times, so a game \
that is not deterministic, or that has random numbers, may drift from what the tester saw. \
Press any key or click to stop. Playback also stops when the window loses the focus.";

/// Why playing back ended before the script did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The window did not get the focus, or a key stayed down, so nothing was sent.
    NeverBegan,
    /// The window lost the focus, closed, or no longer has the title that was asked for.
    FocusLost,
    /// The user pressed a key or a button.
    UserPressed,
    /// Another window would have got a click, or has taken the pointer.
    Covered,
    /// The caller asked, as on Ctrl+C.
    Cancelled,
}

/// How playing back went. Whatever it pressed has been released.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Played {
    /// How far into the script it came.
    pub time: Micros,
    /// Why it ended early, if it did.
    pub stop: Option<Stop>,
    /// The keys that were left out where a program on this desktop has them as a shortcut.
    pub withheld: ControlSet,
}

/// The one window with `title` in its title. Of several, only one whose whole title it is will do.
pub fn only_window(mut open: Vec<OpenWindow>, title: &str) -> Result<OpenWindow, DesktopError> {
    let target = Target::Title(title.into());
    // A terminal names its own window to the programs that it starts.
    let terminal = std::env::var("WINDOWID").ok().and_then(|id| id.parse().ok());
    open.retain(|window| target.includes(window) && Some(window.id) != terminal);
    if open.iter().any(|window| window.title == title) {
        open.retain(|window| window.title == title);
    }
    let titles = || open.iter().map(|window| format!("\n  {}", printable(&window.title))).collect();
    match &open[..] {
        [] => Err(DesktopError::NoWindow(printable(title).into())),
        [only] => Ok(only.clone()),
        _ => Err(DesktopError::SeveralWindows(titles())),
    }
}

impl fmt::Display for Played {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = self.time;
        let mut stopped = |why| write!(f, "Stopped at {time}: {why}. Everything was released.");
        match self.stop {
            Some(Stop::FocusLost) => stopped("the window lost the focus"),
            Some(Stop::UserPressed) => stopped("you pressed a key or a button"),
            Some(Stop::Covered) => stopped("another window would have got the mouse"),
            Some(Stop::Cancelled) => stopped("playback was cancelled"),
            Some(Stop::NeverBegan) => write!(
                f,
                "Nothing was played: the window did not get the focus, or a key stayed down. \
                 Try again, and switch to the window yourself."
            ),
            None => write!(f, "Played to the end, at {time}."),
        }?;
        if !self.withheld.is_empty() {
            let keys: Vec<_> = self.withheld.iter().map(Control::short_name).collect();
            write!(f, " Left out as shortcuts of this desktop: {}.", keys.join(", "))?;
        }
        Ok(())
    }
}
