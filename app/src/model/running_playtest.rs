//! The window's hold on the thread that records another program, and what that leaves.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::thread::JoinHandle;
use std::time::Instant;

use netinput_runner::playtest::{Notice, Plan, Progress};

use super::recordings::Claim;

pub(super) enum Order {
    Pause(bool),
    Mark(Instant),
}

/// A recording of another program that is under way.
pub struct RunningPlaytest {
    /// What is being recorded, and where.
    pub plan: Plan,
    /// The recording's progress. There is none until the recording has started.
    pub progress: Option<Progress>,
    /// The latest notices, oldest first.
    pub notices: Vec<Notice>,
    /// Dropping this stops the recording.
    pub(super) orders: Option<Sender<Order>>,
    pub(super) reports: Receiver<(Progress, Vec<Notice>)>,
    pub(super) thread: JoinHandle<anyhow::Result<()>>,
    pub(super) _claim: Claim,
}

/// The last recording of another program, once it has ended.
#[derive(Clone, Debug)]
pub struct EndedPlaytest {
    /// Its trace.
    pub path: PathBuf,
    /// What it holds, and what it did not keep.
    pub progress: Progress,
}

impl RunningPlaytest {
    /// What is being stored at this moment, in a line.
    pub fn status(&self) -> String {
        match (&self.progress, &self.orders) {
            (_, None) => "Finishing the recording".into(),
            (None, _) => "Starting to record".into(),
            (Some(progress), _) => progress.status(self.plan.target.is_some()),
        }
    }

    /// Pauses, or carries on.
    pub fn set_paused(&self, paused: bool) {
        self.orders.iter().for_each(|orders| drop(orders.send(Order::Pause(paused))));
    }

    /// Drops a marker.
    pub fn mark(&self) {
        self.orders.iter().for_each(|orders| drop(orders.send(Order::Mark(Instant::now()))));
    }

    /// Asks the recording to finish its file.
    pub fn stop(&mut self) {
        self.orders = None;
    }
}
