//! Taking pictures of the game's window, on a thread of its own.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Instant;

use netinput_formats::trace::pictures::Picture;

use super::system::WindowPixels;
use super::{DesktopError, Target};
use crate::pictures::{Encoder, Frame, INTERVAL};

/// A picture with no time yet and when it was taken, or why no more will come.
type Taken = Result<(Instant, Picture), DesktopError>;

enum Order {
    Aim(Option<u32>),
    Confirm(Instant),
}

/// Takes pictures of one window at a time, until it is dropped.
#[derive(Debug)]
pub struct WindowCamera {
    orders: Sender<Order>,
    taken: Receiver<Taken>,
}

impl WindowCamera {
    /// Starts a camera that is aimed at nothing. It fails where another window could get into a picture.
    pub fn start(target: Target) -> Result<Self, DesktopError> {
        let pixels = WindowPixels::open(target)?;
        let (orders, ordered) = mpsc::channel();
        let (send, taken) = mpsc::channel();
        std::thread::spawn(move || {
            if let Err(error) = take_pictures(pixels, &ordered, &send) {
                send.send(Err(error)).ok();
            }
        });
        Ok(Self { orders, taken })
    }

    /// Says which window has the focus and is being recorded, if any.
    pub fn aim(&self, window: Option<u32>) {
        self.orders.send(Order::Aim(window)).ok();
    }

    /// Says that the aim held until this instant. No picture is kept before that has been said of it.
    pub fn confirm(&self, until: Instant) {
        self.orders.send(Order::Confirm(until)).ok();
    }

    /// The pictures since the last call.
    pub fn drain(&mut self) -> impl Iterator<Item = Taken> + '_ {
        self.taken.try_iter()
    }
}

/// News of a pause comes a little after the pause, so each frame waits to be confirmed.
fn take_pictures(
    mut pixels: WindowPixels,
    orders: &Receiver<Order>,
    taken: &Sender<Taken>,
) -> Result<(), DesktopError> {
    let mut encoder = Encoder::default();
    let mut frame = Frame::default();
    let mut waiting_since = None;
    let mut window = None;
    let mut due = Instant::now();
    loop {
        match orders.recv_timeout(due.saturating_duration_since(Instant::now())) {
            Ok(Order::Aim(aim)) => {
                window = aim;
                waiting_since = None;
                encoder.start_over();
                continue;
            }
            Ok(Order::Confirm(until)) => {
                if let Some(at) = waiting_since.take_if(|at| *at <= until)
                    && let Some(picture) = encoder.encode(&mut frame)
                {
                    taken.send(Ok((at, picture))).ok();
                }
                continue;
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Some(window) = window.filter(|_| waiting_since.is_none()) {
            waiting_since = pixels.read(window, &mut frame)?.then(Instant::now);
        }
        due = (due + INTERVAL).max(Instant::now() + INTERVAL / 2);
    }
}
