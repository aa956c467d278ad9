//! Playing a script into one window, through XTEST.
//!
//! XTEST's events go wherever a real device's would. So each is sent with the server grabbed, after
//! a look at where it will go: no other program can move the focus or raise a window in between.

mod keyboard;
mod pointer;
mod window;

use std::thread::sleep;
use std::time::{Duration, Instant};

use keyboard::Keyboard;
use netinput_formats::Micros;
use pointer::Pointer;
use window::{Fault, GameWindow};

use crate::desktop::playback::{Played, Stop};
use crate::desktop::{DesktopError, OpenWindow, Target};
use crate::play_script::{Action, PlayScript};

/// The longest that a reason to stop goes unnoticed while nothing is due.
const LOOK_EVERY: Duration = Duration::from_millis(4);
/// How long the window has to get the focus, and the user to let go of the keys.
const PATIENCE: Duration = Duration::from_secs(10);
/// A game needs a moment to notice that it has the focus.
const SETTLE: Duration = Duration::from_millis(300);
/// How long another program may hold the pointer, as a window manager does over a click.
const POINTER_PATIENCE: Duration = Duration::from_secs(2);
/// How long releases wait for another program's grab of the keyboard to end. A key must not stay down.
const RELEASE_PATIENCE: Duration = Duration::from_secs(2);

struct Player<F> {
    window: GameWindow,
    keyboard: Keyboard,
    pointer: Pointer,
    go_on: F,
    time: Micros,
}

/// Gives a window the focus and plays a script into it, for as long as it is `target`'s.
///
/// `go_on` is told how far the script has come, every few milliseconds, and stops it by returning
/// false. However it ends, all that it pressed has been released.
pub fn play(
    script: &PlayScript,
    window: &OpenWindow,
    target: Target,
    go_on: impl FnMut(Micros) -> bool,
) -> Result<Played, DesktopError> {
    let window = GameWindow::open(window, target)?;
    let keyboard = Keyboard::new(&window)?;
    let pointer = Pointer::new(script.has_positions);
    let mut player = Player { window, keyboard, pointer, go_on, time: Micros(0) };
    let played = player.wait_for_focus().and_then(|()| player.run(script));
    let stop = match player.release_everything().and(played) {
        Ok(()) => None,
        Err(Fault::Stopped(stop)) => Some(stop),
        Err(Fault::Failed(error)) => return Err(error),
    };
    Ok(Played { time: player.time, stop, withheld: player.keyboard.withheld })
}

impl<F: FnMut(Micros) -> bool> Player<F> {
    fn wait_for_focus(&mut self) -> Result<(), Fault> {
        self.window.ask_for_focus()?;
        let asked = Instant::now();
        let mut ready_since = asked;
        while ready_since.elapsed() < SETTLE {
            if !(self.go_on)(Micros(0)) {
                return Err(Stop::Cancelled.into());
            } else if asked.elapsed() > PATIENCE {
                return Err(Stop::NeverBegan.into());
            }
            sleep(LOOK_EVERY);
            if !self.window.is_ready()? {
                ready_since = Instant::now();
            }
        }
        Ok(())
    }

    fn run(&mut self, script: &PlayScript) -> Result<(), Fault> {
        let start = Instant::now();
        for &(time, action) in &script.steps {
            self.wait(start, Duration::from_micros(time.0))?;
            self.time = time;
            let due = Instant::now();
            while !self.send(action)? {
                if due.elapsed() > POINTER_PATIENCE {
                    return Err(Stop::Covered.into());
                }
                sleep(LOOK_EVERY / 8);
            }
        }
        Ok(())
    }

    fn wait(&mut self, start: Instant, until: Duration) -> Result<(), Fault> {
        loop {
            if !(self.go_on)(self.time) {
                return Err(Stop::Cancelled.into());
            }
            let left = until.saturating_sub(start.elapsed());
            if left <= LOOK_EVERY {
                sleep(left);
                return Ok(());
            }
            self.time = start.elapsed().into();
            self.window.check()?;
            if self.keyboard.repeat_is_due() {
                self.window.alone(|window| window.check().and_then(|()| self.keyboard.repeat(window)))?;
            }
            sleep(LOOK_EVERY.min(until.saturating_sub(start.elapsed())));
        }
    }

    /// Returns false, having sent nothing, while another program holds the pointer.
    fn send(&mut self, action: Action) -> Result<bool, Fault> {
        let Self { window, keyboard, pointer, .. } = self;
        window.alone(|window| {
            window.check()?;
            match action {
                _ if window.has_click_on_the_way() => return Ok(false),
                Action::Key(key, true) => keyboard.press(window, key),
                Action::Key(key, false) => keyboard.release(window, key),
                Action::Button(button, false) => pointer.release(window, button),
                _ if pointer.is_taken(window)? => return Ok(false),
                Action::Button(button, true) => pointer.press(window, button),
                Action::Notch(axis, forwards) => pointer.turn(window, axis, forwards),
                Action::Move { by, to } => pointer.travel(window, by, to),
            }?;
            Ok(true)
        })
    }

    fn release_everything(&mut self) -> Result<(), Fault> {
        self.window.alone(|window| self.pointer.release_all(window))?;
        let began = Instant::now();
        while !self
            .window
            .alone(|window| self.keyboard.release_all(window, began.elapsed() > RELEASE_PATIENCE))?
        {
            sleep(LOOK_EVERY);
        }
        Ok(())
    }
}
