//! The file that the live match is written to.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use netinput_formats::output::Existing;

use super::{Live, history};
use crate::model::recordings::Claim;

#[derive(Default)]
pub(super) struct Recording {
    current: Option<(PathBuf, Option<Claim>)>,
    last: Option<PathBuf>,
    lost: bool,
}

impl Live {
    /// The file that is being recorded to.
    pub fn recording(&self) -> Option<&Path> {
        self.recording.current.as_ref().map(|current| current.0.as_path())
    }

    /// The last recording that was finished.
    pub fn last_recording(&self) -> Option<&Path> {
        self.recording.last.as_deref()
    }

    /// Starts the match again, since a trace starts with its match, and records it.
    pub(crate) fn record_to(&mut self, path: PathBuf, existing: Existing) -> anyhow::Result<()> {
        self.record(path, existing, None)
    }

    pub(in crate::model) fn record(
        &mut self,
        path: PathBuf,
        existing: Existing,
        claim: Option<Claim>,
    ) -> anyhow::Result<()> {
        self.restart();
        let failure = || self.failure.clone().unwrap_or_else(|| "there is no game to record".into());
        self.session.as_mut().with_context(failure)?.record_to(&path, existing)?;
        (self.recording.current, self.paused) = (Some((path, claim)), false);
        Ok(())
    }

    pub(in crate::model) fn recording_must_end(&self) -> bool {
        let cannot_write = self.session.as_ref().is_some_and(|session| session.recording_failure().is_some());
        self.recording().is_some() && (cannot_write || self.failure.is_some())
    }

    pub(in crate::model) fn stop_recording(&mut self) -> Option<(PathBuf, anyhow::Result<()>)> {
        let (path, _claim) = self.recording.current.take()?;
        let (session, now) = (self.session.as_mut()?, self.clock.now());
        // The tick that is still open runs too, or a press in it would be lost.
        let last = self.rate.tick_at(now);
        while self.failure.is_none() && session.next_tick() <= last {
            match session.step() {
                Ok(()) => history::keep_last_tick(&mut self.history, session),
                Err(failure) => self.failure = Some(failure.to_string()),
            }
        }
        let finished = session.stop_recording().map(drop);
        self.note_recording(path.clone(), finished.is_ok());
        let stopped =
            |error| anyhow::anyhow!("recording has stopped: {error}. What was written before can be opened.");
        Some((path, finished.map_err(stopped)))
    }

    pub(in crate::model) fn note_recording(&mut self, path: PathBuf, whole: bool) {
        self.recording.lost |= !whole;
        self.recording.last = Some(path);
    }

    pub(in crate::model) fn rename_last_recording(&mut self, from: &Path, to: Option<&Path>) {
        if self.last_recording() == Some(from) {
            self.recording.last = to.map(Into::into);
        }
    }

    pub(in crate::model) fn lost_a_recording(&self) -> bool {
        self.recording.lost
    }
}
