//! Gamepads, read on threads of their own: a slow reader would lose events.

#[cfg(not(windows))]
mod gilrs_events;
#[cfg(any(test, windows))]
mod reports;
mod roster;
#[cfg(windows)]
mod windows;

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

#[cfg(not(windows))]
use gilrs_events as system;
pub use roster::Pad;
use roster::{Feed, PadNews, Roster};
#[cfg(windows)]
use windows as system;

use super::{Captured, lock};

/// The system's gamepad service did not start.
#[derive(Debug, thiserror::Error)]
#[error("gamepads cannot be read: {0}")]
pub struct PadsError(String);

/// Every gamepad, those plugged in later too, with no dead zone or smoothing.
///
/// A pad's first event sets `gamepad.connected`. Unplugging releases what it held, then clears that.
#[derive(Debug)]
pub struct Pads {
    news: Receiver<PadNews>,
    pads: Vec<Pad>,
    /// The threads end once no `Pads` holds this.
    roster: Arc<Mutex<Roster>>,
}

impl Pads {
    /// Starts reading. `wake` is called from another thread whenever there is something to drain.
    pub fn start(wake: impl Fn() + Send + 'static) -> Result<Self, PadsError> {
        let pads = Self::listening_to(Arc::default());
        let feed = Feed::new(&pads.roster, wake);
        let (report, started) = std::sync::mpsc::channel();
        let read = move || match system::Reader::open(feed) {
            Ok(reader) => {
                report.send(Ok(())).ok();
                reader.run();
            }
            Err(error) => drop(report.send(Err(error))),
        };
        let thread = std::thread::Builder::new().name("gamepads".into());
        thread.spawn(read).map_err(|error| PadsError(error.to_string()))?;
        started.recv().unwrap_or_else(|_| Err("their thread stopped".into())).map_err(PadsError)?;
        Ok(pads)
    }

    /// The same pads under the same ids, for a second reader. It first learns where the sticks are.
    pub fn share(&self) -> Self {
        Self::listening_to(Arc::clone(&self.roster))
    }

    fn listening_to(roster: Arc<Mutex<Roster>>) -> Self {
        let news = lock(&roster).listen();
        Self { news, pads: Vec::new(), roster }
    }

    /// The events since the last call, oldest first.
    pub fn drain(&mut self) -> impl Iterator<Item = Captured> + '_ {
        self.news.try_iter().filter_map(|news| {
            match news {
                PadNews::Event(event) => return Some(event),
                PadNews::Plugged(pad) => match self.pads.get_mut(pad.id.0) {
                    Some(known) => *known = pad,
                    None => self.pads.push(pad),
                },
            }
            None
        })
    }

    /// The pads seen up to the last [`Pads::drain`], in the order of their ids.
    pub fn list(&self) -> &[Pad] {
        &self.pads
    }
}
