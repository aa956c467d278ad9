//! Taking pictures of the game's window, on a thread of its own.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Instant;

use netinput_formats::trace::pictures::Picture;

use super::system::WindowPixels;
use super::{DesktopError, Target};
use crate::pictures::{Encoder, Frame, INTERVAL};

/// A picture with no time yet and when it was taken, or why no more will come.
type Taken = Result<(Instant, Picture), DesktopError>;

/// Takes pictures of one window at a time, until it is dropped.
#[derive(Debug)]
pub struct WindowCamera {
    aims: Sender<Option<u32>>,
    taken: Receiver<Taken>,
}

impl WindowCamera {
    /// Starts a camera that is aimed at nothing. It fails where another window could get into a picture.
    pub fn start(target: Target) -> Result<Self, DesktopError> {
        let pixels = WindowPixels::open(target)?;
        let (aims, aimed) = mpsc::channel();
        let (send, taken) = mpsc::channel();
        std::thread::spawn(move || {
            if let Err(error) = take_pictures(pixels, &aimed, &send) {
                send.send(Err(error)).ok();
            }
        });
        Ok(Self { aims, taken })
    }

    /// Says which window has the focus and is being recorded, if any.
    pub fn aim(&self, window: Option<u32>) {
        self.aims.send(window).ok();
    }

    /// The pictures since the last call.
    pub fn drain(&mut self) -> impl Iterator<Item = Taken> + '_ {
        self.taken.try_iter()
    }
}

/// News of a pause comes a little after the pause, so each frame waits an interval before it is kept.
fn take_pictures(
    mut pixels: WindowPixels,
    aims: &Receiver<Option<u32>>,
    taken: &Sender<Taken>,
) -> Result<(), DesktopError> {
    let mut encoder = Encoder::default();
    let mut frame = Frame::default();
    let mut waiting_since = None;
    let mut window = None;
    let mut due = Instant::now();
    loop {
        match aims.recv_timeout(due.saturating_duration_since(Instant::now())) {
            Ok(aim) => {
                window = aim;
                waiting_since = None;
                encoder.start_over();
                continue;
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Some(at) = waiting_since.take()
            && let Some(picture) = encoder.encode(&mut frame)
        {
            taken.send(Ok((at, picture))).ok();
        }
        let now = Instant::now();
        if let Some(window) = window {
            waiting_since = pixels.read(window, &mut frame)?.then_some(now);
        }
        due = (due + INTERVAL).max(Instant::now() + INTERVAL / 2);
    }
}
