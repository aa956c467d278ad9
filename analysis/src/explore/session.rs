//! What all the searches of one exploration share: its clock, its counts and its notes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fastrand::Rng;
use netinput_formats::text::{abridged, counted};
use netinput_runner::progress::{Cancelled, Progress, UNWATCHED, Watcher};

use super::confirm::{Confirmed, Examiner};
use super::fresh::Fresh;
use super::outcome::Counts;
use super::settings::{Settings, Start};
use super::worker::{Knowledge, Report, Suspicion};
use crate::desync::SearchError;

/// The least time that shrinking is allowed, unless the settings say.
const SHRINKING_TIME: Duration = Duration::from_secs(30);

pub(super) struct Session<'a> {
    pub starts: &'a [Start],
    pub settings: &'a Settings,
    pub rng: Rng,
    pub counts: Counts,
    /// How many of the stretches that passed their checks were invented.
    pub invented: u64,
    pub saw_change: bool,
    pub notes: Vec<String>,
    /// How long it had been searching when something last looked wrong.
    pub time_of_suspicion: Duration,
    first_doubt: Option<String>,
    watcher: Watcher<'a>,
    began: Instant,
    interrupted: AtomicBool,
    shrinking_stopped: AtomicBool,
}

impl<'a> Session<'a> {
    pub fn new(starts: &'a [Start], settings: &'a Settings, watcher: Watcher<'a>) -> Self {
        Self {
            starts,
            settings,
            rng: Rng::with_seed(settings.seed),
            counts: Counts::default(),
            invented: 0,
            saw_change: false,
            notes: Vec::new(),
            time_of_suspicion: Duration::ZERO,
            first_doubt: None,
            watcher,
            began: Instant::now(),
            interrupted: false.into(),
            shrinking_stopped: false.into(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn stop_clock(&mut self) {
        self.time_of_suspicion = self.elapsed();
    }

    pub fn was_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    pub fn was_shrinking_stopped(&self) -> bool {
        self.shrinking_stopped.load(Ordering::Relaxed)
    }

    pub fn stretches_left(&self) -> u64 {
        self.settings.stretches.map_or(u64::MAX, |most| most.saturating_sub(self.counts.stretches))
    }

    /// Whether to play no more. A game that is slow to start still gets a first stretch.
    pub fn is_over(&self) -> bool {
        let is_late = self.elapsed() >= self.settings.time && self.invented + self.counts.unconfirmed > 0;
        is_late || self.stretches_left() == 0 || self.was_interrupted()
    }

    /// Tells the watcher how far it has come, and hears whether to stop.
    pub fn report(&self) {
        let Counts { ticks, states, .. } = self.counts;
        let stage = format!("{} played, {} kept; seconds", counted(ticks, "tick"), counted(states, "state"));
        let total = self.settings.time.as_secs().max(1);
        let progress = Progress { stage: &stage, done: self.elapsed().as_secs().min(total), total };
        self.interrupted.fetch_or(self.watcher.report(progress).is_err(), Ordering::Relaxed);
    }

    /// Counts a stretch that passed its checks.
    pub fn count(&mut self, report: &Report, is_given: bool) {
        self.counts.stretches += 1;
        self.counts.ticks +=
            report.moves.iter().map(|played| played.ticks.end - played.ticks.start).sum::<u64>();
        self.invented += u64::from(!is_given);
        self.saw_change |= report.saw_change;
    }

    /// Counts a suspicion that came to nothing.
    pub fn doubt(&mut self, suspicion: &Suspicion) {
        self.counts.unconfirmed += 1;
        self.first_doubt.get_or_insert_with(|| match suspicion {
            Suspicion::Stopped(error) => {
                abridged(error.to_string().lines().next().unwrap_or_default(), 300).into()
            }
            Suspicion::StartDiffers => "a kept state was not the same when it was reached again".into(),
            Suspicion::RerunDiffers(_) => "a stretch was not the same when it ran again".into(),
            Suspicion::BuildsDiffer => "the builds differed".into(),
            Suspicion::Nan(names) => format!("{} turned NaN", crate::desync::listed(names)),
        });
    }

    /// Notes the suspicions that came to nothing, if there were any.
    pub fn note_doubts(&mut self) {
        if let Some(first) = self.first_doubt.take() {
            self.note(&format!(
                "{} of the stretches looked wrong, and no fresh run of its trace did. The game may keep something \
                 that a load does not restore. In the first, {first}.",
                self.counts.unconfirmed
            ));
        }
    }

    pub fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.into());
        }
    }

    /// Looks into a suspicion. That is seen through even if the time is up.
    pub fn examine(
        &self,
        known: &Knowledge<'_>,
        check: impl FnOnce(&Examiner<'_>) -> Confirmed,
    ) -> Confirmed {
        self.with_examiner(known, UNWATCHED, check)
    }

    /// Makes a check that nothing called for, and gives it up when the session is over.
    pub fn audit(&self, known: &Knowledge<'_>, check: impl FnOnce(&Examiner<'_>) -> Confirmed) -> Confirmed {
        let searching = |_: Progress<'_>| {
            self.report();
            if self.is_over() { Err(Cancelled) } else { Ok(()) }
        };
        match self.with_examiner(known, &searching, check) {
            Err(SearchError::Cancelled(_)) => Ok(None),
            found => found,
        }
    }

    fn with_examiner(
        &self,
        known: &Knowledge<'_>,
        searching: Watcher<'_>,
        check: impl FnOnce(&Examiner<'_>) -> Confirmed,
    ) -> Confirmed {
        let began = std::sync::OnceLock::new();
        let left = self.settings.time.saturating_sub(self.elapsed());
        let allowed = self.settings.shrinking_time.unwrap_or(SHRINKING_TIME.max(left / 2));
        let shrinking = |progress: Progress<'_>| {
            let stops =
                self.watcher.report(progress).is_err() || began.get_or_init(Instant::now).elapsed() > allowed;
            self.shrinking_stopped.fetch_or(stops, Ordering::Relaxed);
            if stops { Err(Cancelled) } else { Ok(()) }
        };
        check(&Examiner {
            game: Fresh(known.game),
            second: known.second.map(Fresh),
            searching,
            shrinking: &shrinking,
        })
    }
}
