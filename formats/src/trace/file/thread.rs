//! A trace file on a thread of its own, so that play never waits for the disk.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

use super::recording::TraceFile;
use crate::output::{Existing, WriteError};
use crate::trace::body::Body;
use crate::trace::header::Header;

/// Writes a trace in the background. Dropping it finishes the file, unless the thread is panicking.
pub struct TraceWriter {
    running: Option<(Sender<Option<Body>>, JoinHandle<()>)>,
    failure: Arc<OnceLock<Arc<WriteError>>>,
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
        let (sender, bodies) = mpsc::channel();
        let failure = Arc::new(OnceLock::new());
        let reported = Arc::clone(&failure);
        let thread = std::thread::Builder::new().name("trace writer".into()).spawn(move || {
            if let Err(error) = write_all(file, &bodies) {
                let _ = reported.set(Arc::new(error));
            }
        });
        let thread = thread.map_err(|cause| WriteError::io(path, cause))?;
        Ok(Self { running: Some((sender, thread)), failure })
    }

    /// Hands over the next ticks, and returns at once.
    pub fn append(&self, body: Body) {
        if let Some((sender, _)) = &self.running {
            // The thread only goes after a failure, which `failure` and `finish` report.
            let _ = sender.send(Some(body));
        }
    }

    /// Why writing has stopped, if it has.
    pub fn failure(&self) -> Option<Arc<WriteError>> {
        self.failure.get().cloned()
    }

    /// Writes what is left, marks the recording as complete and repacks it.
    pub fn finish(mut self) -> Result<(), Arc<WriteError>> {
        self.stop(true);
        self.failure().map_or(Ok(()), Err)
    }

    fn stop(&mut self, complete: bool) {
        if let Some((sender, thread)) = self.running.take() {
            if complete {
                let _ = sender.send(None);
            }
            drop(sender);
            if let Err(panic) = thread.join()
                && complete
            {
                std::panic::resume_unwind(panic);
            }
        }
    }
}

impl Drop for TraceWriter {
    fn drop(&mut self) {
        self.stop(!std::thread::panicking());
    }
}

/// `None` finishes the file. Without it the file is left as a recording that was cut short.
fn write_all(mut file: TraceFile, bodies: &Receiver<Option<Body>>) -> Result<(), WriteError> {
    while let Ok(first) = bodies.recv() {
        for message in [first].into_iter().chain(bodies.try_iter()) {
            match message {
                Some(body) => file.append(body)?,
                None => return file.finish(),
            }
        }
        file.sync()?;
    }
    Ok(())
}
