//! A trace file on a thread of its own, so that play never waits for the disk.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::recording::TraceFile;
use crate::output::{Existing, WriteError};
use crate::trace::body::Body;
use crate::trace::header::Header;

/// How a recording ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The file is marked as complete.
    Finished,
    /// The file is left as a recording that was cut short.
    CutShort,
}

/// The work that turns what a game's thread sends into chunks. It runs on the writer's thread.
pub trait Chunker: Send + 'static {
    /// What has been sent and not yet taken.
    type Batch: Default + Send;
    /// Why writing can stop.
    type Error: From<WriteError> + Clone + Send + Sync;

    /// Takes all of the batch, which is the last if there is an `ending`. Returns how long the thread
    /// may then sleep. It fetches the next batch itself, so that is written even if the game hangs.
    fn take(
        &mut self,
        batch: &mut Self::Batch,
        ending: Option<Ending>,
        file: &mut TraceFile,
    ) -> Result<Duration, Self::Error>;
}

/// The [`Chunker`] for a sender that makes its own chunks.
pub struct WholeChunks;

impl Chunker for WholeChunks {
    type Batch = Vec<Body>;
    type Error = Arc<WriteError>;

    fn take(
        &mut self,
        bodies: &mut Vec<Body>,
        _: Option<Ending>,
        file: &mut TraceFile,
    ) -> Result<Duration, Self::Error> {
        if !bodies.is_empty() {
            bodies.drain(..).try_for_each(|body| file.append(body))?;
            file.sync()?;
        }
        Ok(Duration::from_secs(60))
    }
}

/// Writes a trace in the background. Dropping it finishes the file, unless the thread is panicking.
pub struct TraceWriter<C: Chunker = WholeChunks> {
    shared: Arc<Shared<C>>,
    thread: Option<JoinHandle<()>>,
}

struct Shared<C: Chunker> {
    /// It is locked only to add to the batch or to swap it.
    inbox: Mutex<Inbox<C::Batch>>,
    failure: OnceLock<C::Error>,
}

#[derive(Default)]
struct Inbox<B> {
    batch: B,
    /// Nothing more is taken once this is set.
    ending: Option<Ending>,
}

impl<C: Chunker> Shared<C> {
    fn inbox(&self) -> MutexGuard<'_, Inbox<C::Batch>> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_all(&self, mut chunker: C, mut file: TraceFile) -> Result<(), C::Error> {
        let mut batch = C::Batch::default();
        loop {
            let mut inbox = self.inbox();
            std::mem::swap(&mut inbox.batch, &mut batch);
            let ending = inbox.ending;
            drop(inbox);
            let pause = chunker.take(&mut batch, ending, &mut file)?;
            match ending {
                Some(Ending::Finished) => return Ok(file.finish()?),
                Some(Ending::CutShort) => return Ok(file.sync()?),
                None => thread::park_timeout(pause),
            }
        }
    }
}

impl TraceWriter {
    /// Creates the file with its header in it.
    pub fn create(path: &Path, header: Header, existing: Existing) -> Result<Self, WriteError> {
        Self::holding(path, header, None, existing)
    }

    /// Creates the file with its header and its `first` ticks in it, so that it is never seen without them.
    pub fn holding(
        path: &Path,
        header: Header,
        first: Option<Body>,
        existing: Existing,
    ) -> Result<Self, WriteError> {
        let file = TraceFile::holding(path, header, first, existing)?;
        Self::start(file, WholeChunks).map_err(|cause| WriteError::io(path, cause))
    }

    /// Hands over the next ticks, and returns at once.
    pub fn append(&self, body: Body) {
        self.send(|bodies| bodies.push(body));
        self.wake();
    }
}

impl<C: Chunker> TraceWriter<C> {
    /// Starts the thread.
    pub fn start(file: TraceFile, chunker: C) -> std::io::Result<Self> {
        let shared = Arc::new(Shared { inbox: Mutex::default(), failure: OnceLock::new() });
        let theirs = Arc::clone(&shared);
        let thread = thread::Builder::new().name("netinput writer".into()).spawn(move || {
            if let Err(error) = theirs.write_all(chunker, file) {
                theirs.failure.get_or_init(|| error);
                theirs.inbox().ending = Some(Ending::CutShort);
            }
        })?;
        Ok(Self { shared, thread: Some(thread) })
    }

    /// Adds to the batch that the thread takes next. None, with nothing added, once the recording has ended.
    pub fn send<T>(&self, add: impl FnOnce(&mut C::Batch) -> T) -> Option<T> {
        let mut inbox = self.shared.inbox();
        inbox.ending.is_none().then(|| add(&mut inbox.batch))
    }

    /// Has the thread take its batch now.
    pub fn wake(&self) {
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }

    /// Keeps an error of the sender's, unless there has been one already.
    #[cold]
    pub fn report(&self, error: C::Error) {
        self.shared.failure.get_or_init(|| error);
    }

    /// The first thing that went wrong, if anything has.
    pub fn failure(&self) -> Option<&C::Error> {
        self.shared.failure.get()
    }

    /// Ends the recording with what has been sent, unless it has ended already. It does not wait.
    pub fn end(&self, ending: Ending) {
        self.shared.inbox().ending.get_or_insert(ending);
        self.wake();
    }

    /// Ends the recording as dropping the writer would, and waits for the file to be closed.
    pub fn close(&mut self) {
        self.end(if thread::panicking() { Ending::CutShort } else { Ending::Finished });
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join)
            && !thread::panicking()
        {
            std::panic::resume_unwind(panic);
        }
    }

    /// Writes what is left, marks the recording as complete and repacks it.
    pub fn finish(mut self) -> Result<(), C::Error> {
        self.close();
        self.failure().cloned().map_or(Ok(()), Err)
    }
}

impl<C: Chunker> Drop for TraceWriter<C> {
    fn drop(&mut self) {
        self.close();
    }
}
