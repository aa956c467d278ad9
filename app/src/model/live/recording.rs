//! The file that the live match is written to.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context as _;
use netinput_capture::PlayClock;
use netinput_formats::output::Existing;
use netinput_formats::{Micros, Tick};
use netinput_runner::playtest::RecordingError;

use super::{Live, history, seat_players};
use crate::model::Devices;
use crate::model::recordings::Claim;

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
    pub(crate) fn record_to(
        &mut self,
        path: PathBuf,
        existing: Existing,
        devices: &mut Devices,
    ) -> anyhow::Result<()> {
        self.record(path, existing, None, devices)
    }

    pub(crate) fn record(
        &mut self,
        path: PathBuf,
        existing: Existing,
        claim: Option<Claim>,
        devices: &mut Devices,
    ) -> anyhow::Result<()> {
        self.restart();
        let failure = || self.failure.clone().unwrap_or_else(|| "there is no game to record".into());
        let session = self.session.as_mut().with_context(failure)?;
        // The file starts with a tick in it, so there is no moment at which a kill leaves nothing to verify.
        session.record_in_memory();
        seat_players(session, &mut self.bots, devices);
        let now = Instant::now();
        devices.restate(now);
        for (player, event) in devices.events() {
            session.push_event(*player, event.timed(Micros(0)));
        }
        devices.forget_events();
        match session.step() {
            Ok(()) => history::keep_last_tick(&mut self.history, session),
            Err(failure) => self.failure = Some(failure.to_string()),
        }
        let first_tick = session.header().tick_rate.start_of(Tick(1));
        self.clock = PlayClock::starting(now - Duration::from_micros(first_tick.0));
        if let Err(error) = session.record_to(&path, existing) {
            self.restart();
            return Err(error.into());
        }
        self.recording.current = Some((path, claim));
        self.paused = false;
        Ok(())
    }

    pub(crate) fn recording_must_end(&self) -> bool {
        let cannot_write = self.session.as_ref().is_some_and(|session| session.recording_failure().is_some());
        self.recording().is_some() && (cannot_write || self.failure.is_some())
    }

    pub(crate) fn stop_recording(&mut self) -> Option<(PathBuf, anyhow::Result<()>)> {
        let (path, _claim) = self.recording.current.take()?;
        let session = self.session.as_mut()?;
        // The tick that is still open runs too, or a press in it would be lost.
        let last = session.header().tick_rate.tick_at(self.clock.now());
        while self.failure.is_none() && session.next_tick() <= last {
            match session.step() {
                Ok(()) => history::keep_last_tick(&mut self.history, session),
                Err(failure) => self.failure = Some(failure.to_string()),
            }
        }
        let finished = session.stop_recording().map(drop);
        self.note_recording(path.clone(), finished.is_ok());
        Some((path, finished.map_err(|error| RecordingError::unfinished(error).into())))
    }

    pub(crate) fn note_recording(&mut self, path: PathBuf, whole: bool) {
        self.recording.lost |= !whole;
        self.recording.last = Some(path);
    }

    pub(crate) fn rename_last_recording(&mut self, from: &Path, to: Option<&Path>) {
        if self.last_recording() == Some(from) {
            self.recording.last = to.map(Into::into);
        }
    }

    pub(crate) fn lost_a_recording(&self) -> bool {
        self.recording.lost
    }
}
