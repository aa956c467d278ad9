//! The processes of one program that are waiting for a match.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::link::Link;

#[derive(Clone, Default)]
pub(super) struct IdleProcesses(Arc<Mutex<Vec<Link>>>);

impl IdleProcesses {
    pub fn lock(&self) -> MutexGuard<'_, Vec<Link>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
