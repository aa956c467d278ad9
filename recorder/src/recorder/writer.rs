//! The thread that turns a game's calls into a trace file, so that the game never waits for either.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use netinput_formats::TickRate;
use netinput_formats::trace::TraceFile;

use super::RecordError;
use super::event::{Calls, Event};
use super::ledger::Ledger;

/// How often the file grows. With the quarter of a second that the ledger may hold back, and the
/// eighth that the game's thread may, the file is less than a second behind.
const PERIOD: Duration = Duration::from_millis(500);
/// Events that wake the thread early, when a game runs much faster than real time.
const BATCH: usize = 1 << 13;

pub(super) struct Writer {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    /// The ticks in an eighth of a second, and how many of them have passed.
    stride: u32,
    passed: u32,
}

/// The thread fetches the events itself, so they are written even if the game then hangs.
struct Shared {
    /// None once the thread has gone. It is locked only to add to the list or to swap it.
    inbox: Mutex<Option<Calls>>,
    error: OnceLock<RecordError>,
}

impl Shared {
    fn inbox(&self) -> MutexGuard<'_, Option<Calls>> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Writer {
    pub fn start(file: TraceFile, rate: TickRate, ledger: Ledger) -> io::Result<Self> {
        let shared = Arc::new(Shared { inbox: Mutex::new(Some(Calls::default())), error: OnceLock::new() });
        let theirs = Arc::clone(&shared);
        let thread = thread::Builder::new().name("netinput recorder".into()).spawn(move || {
            if let Err(error) = write_all(file, ledger, &theirs) {
                let _ = theirs.error.set(error);
            }
            theirs.inbox().take();
        })?;
        Ok(Self { shared, thread: Some(thread), stride: rate.rounded() / 8, passed: 0 })
    }

    /// Called once a tick. Memory that another core has read is slow to write, so it takes
    /// `calls` only every few ticks.
    #[inline]
    pub fn send_soon(&mut self, calls: &mut Calls) {
        self.passed += 1;
        if self.passed >= self.stride {
            self.send(calls);
        }
    }

    /// Takes all of `calls`.
    pub fn send(&mut self, calls: &mut Calls) {
        self.passed = 0;
        let mut inbox = self.shared.inbox();
        let Some(waiting) = &mut *inbox else { return *calls = Calls::default() };
        let had_room = waiting.events.len() < BATCH;
        waiting.append(calls);
        if had_room && waiting.events.len() >= BATCH {
            drop(inbox);
            self.wake();
        }
    }

    /// Has the thread write what it was sent without waiting for its period.
    pub fn wake(&self) {
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }

    /// Keeps the first error.
    #[cold]
    pub fn report(&self, error: RecordError) {
        let _ = self.shared.error.set(error);
    }

    pub fn error(&self) -> Option<&RecordError> {
        self.shared.error.get()
    }

    /// Waits for the thread, which must have been sent [`Event::End`].
    pub fn join(&mut self) {
        self.wake();
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join)
            && !thread::panicking()
        {
            std::panic::resume_unwind(panic);
        }
    }
}

fn write_all(mut file: TraceFile, mut ledger: Ledger, shared: &Shared) -> Result<(), RecordError> {
    let (mut calls, mut due) = (Calls::default(), Instant::now() + PERIOD);
    loop {
        if let Some(waiting) = &mut *shared.inbox() {
            std::mem::swap(waiting, &mut calls);
        }
        for (event, changes) in calls.drain() {
            let end = if let Event::End { complete } = event { Some(complete) } else { None };
            let taken = ledger.take(event, changes);
            if end.is_some() || taken.is_err() {
                ledger.settle(true).map_or(Ok(()), |body| file.append(body))?;
                if end == Some(true) { file.finish() } else { file.sync() }?;
                return taken;
            }
            if ledger.is_full() {
                ledger.settle(false).map_or(Ok(()), |body| file.append(body))?;
            }
        }
        let on_time = Instant::now() >= due;
        if on_time || ledger.is_urgent() {
            due = Instant::now() + PERIOD;
            ledger.settle(false).map_or(Ok(()), |body| file.append(body).and_then(|()| file.sync()))?;
        }
        thread::park_timeout(due.saturating_duration_since(Instant::now()));
    }
}
