//! Slow work on a worker, which shows its progress and can be cancelled.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use netinput_runner::progress::{Cancelled, Progress, Watch};

/// How far a job has come, and whether it is still wanted.
#[derive(Debug)]
pub struct JobStatus {
    label: String,
    started: Instant,
    fraction: Mutex<Option<f32>>,
    cancelled: AtomicBool,
    ended: AtomicBool,
}

impl Watch for JobStatus {
    fn report(&self, progress: Progress<'_>) -> Result<(), Cancelled> {
        *self.fraction.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress.fraction());
        self.check()
    }
}

impl JobStatus {
    /// Fails if the job should stop.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// A writer that fails once the job should stop.
    pub fn stopping(&self, out: impl Write) -> impl Write {
        Stopping(self, out)
    }

    /// Asks the job to stop. What it returns is still delivered.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// What the job is doing.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// How much is done, if the job has said.
    pub fn fraction(&self) -> Option<f32> {
        *self.fraction.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How long the job has run.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }
}

struct Stopping<'a, W>(&'a JobStatus, W);

impl<W: Write> Write for Stopping<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.check().map_err(io::Error::other)?;
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}

/// Work that is under way. Dropping it cancels the work.
#[derive(Debug)]
pub struct Job<T> {
    progress: Arc<JobStatus>,
    result: Option<Receiver<anyhow::Result<T>>>,
}

impl<T> Job<T> {
    /// Gives the result once, when the work has ended.
    pub fn poll(&mut self) -> Option<anyhow::Result<T>> {
        let result = match self.result.as_ref()?.try_recv() {
            Ok(result) => result,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(anyhow!("{} stopped unexpectedly", self.progress.label)),
        };
        self.result = None;
        Some(result)
    }

    /// Polls a job that may not be there, and clears its place once it has ended.
    pub fn take_result(job: &mut Option<Self>) -> Option<anyhow::Result<T>> {
        job.as_mut()?.poll().inspect(|_| *job = None)
    }

    /// How far it has come.
    pub fn progress(&self) -> &JobStatus {
        &self.progress
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Starts jobs, and lists them for the status bar.
#[derive(Debug)]
pub struct Jobs {
    ctx: egui::Context,
    started: RefCell<Vec<Weak<JobStatus>>>,
}

impl Jobs {
    pub(super) fn new(ctx: &egui::Context) -> Self {
        Self { ctx: ctx.clone(), started: RefCell::default() }
    }

    /// Starts work on a thread of its own. The window draws a frame when it ends.
    ///
    /// Work that fails after it was cancelled gives [`Cancelled`], which is never shown.
    pub fn spawn<T: Send + 'static>(
        &self,
        label: impl Into<String>,
        work: impl FnOnce(&JobStatus) -> anyhow::Result<T> + Send + 'static,
    ) -> Job<T> {
        let progress = Arc::new(JobStatus {
            label: label.into(),
            started: Instant::now(),
            fraction: Mutex::default(),
            cancelled: AtomicBool::new(false),
            ended: AtomicBool::new(false),
        });
        self.started.borrow_mut().push(Arc::downgrade(&progress));
        let (sender, result) = mpsc::channel();
        let shared = Arc::clone(&progress);
        let ctx = self.ctx.clone();
        let work = |status: &JobStatus| {
            work(status).or_else(|error| status.check().map_err(Into::into).and(Err(error)))
        };
        std::thread::spawn(move || {
            // After a panic the channel closes with nothing in it, which `poll` reports.
            let made = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&shared)));
            drop(made.map(move |made| sender.send(made)));
            shared.ended.store(true, Ordering::Release);
            ctx.request_repaint();
        });
        self.ctx.request_repaint();
        Job { progress, result: Some(result) }
    }

    /// The jobs that have neither ended nor been cancelled, oldest first.
    pub fn running(&self) -> Vec<Arc<JobStatus>> {
        let mut started = self.started.borrow_mut();
        started.retain(|job| job.upgrade().is_some_and(|job| !job.ended.load(Ordering::Acquire)));
        started.iter().filter_map(Weak::upgrade).filter(|job| job.check().is_ok()).collect()
    }
}
