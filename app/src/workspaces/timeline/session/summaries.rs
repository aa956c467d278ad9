//! Summaries of the lanes, each made when it is first drawn.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::{Duration, Instant};

use netinput_analysis::edit::Track;
use netinput_analysis::findings::{Finding, findings, findings_in_game};
use netinput_analysis::summary::{Series, Signal, Summary, mended};
use netinput_formats::devices::{Control, ControlSet};
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Slot};
use netinput_runner::progress::{Progress, Watch as _};

use crate::model::{Document, Job, Jobs};

/// How long a frame may spend on making summaries. The lanes of a long trace fill in over a few.
const ALLOWANCE: Duration = Duration::from_millis(12);

/// A row of marks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Marks {
    Activity,
    Rollbacks,
    Findings,
    Present(PlayerId),
    Commands(PlayerId),
    Late(PlayerId),
    Guessed(PlayerId),
    Edited(Slot),
    Control(PlayerId, Control),
}

#[derive(Default)]
pub struct Summaries {
    tracks: HashMap<Track, Summary>,
    marks: HashMap<Marks, Series>,
    controls: HashMap<PlayerId, ControlSet>,
    mended: HashMap<Slot, Vec<Series>>,
    findings: Vec<Finding>,
    /// Finds what needs the game or the whole trace.
    survey: Option<Job<Survey>>,
    surveyed: bool,
    spent: Duration,
}

struct Survey {
    mended: Vec<(Slot, Vec<Series>)>,
    findings: Vec<Finding>,
}

impl Summaries {
    /// Gives a new frame its allowance.
    pub(super) fn begin_frame(&mut self) {
        self.spent = Duration::ZERO;
    }

    pub(super) fn update(&mut self, document: &Document, jobs: &Jobs) {
        self.begin_frame();
        if let Some(Ok(survey)) = Job::take_result(&mut self.survey) {
            self.mended.extend(survey.mended);
            self.findings = survey.findings;
            self.marks.remove(&Marks::Findings);
        }
        if !std::mem::replace(&mut self.surveyed, true) {
            let slots: Vec<Slot> =
                Self::slots(document.trace()).filter(|slot| !self.mended.contains_key(slot)).collect();
            let document = document.clone();
            self.survey = Some(jobs.spawn("Marking the lanes", move |progress| {
                let trace = document.trace();
                // A game's failure is reported in the Match panel, and most findings can do without a game.
                let mut game = document.open_game().ok();
                let in_game =
                    game.as_mut().and_then(|game| findings_in_game(trace, &mut **game, progress).ok());
                progress.check()?;
                let mut survey =
                    Survey { mended: Vec::new(), findings: in_game.unwrap_or_else(|| findings(trace)) };
                let Some(mut game) = game else { return Ok(survey) };
                let started = game.start(&trace.header).is_ok();
                for &slot in slots.iter().filter(|_| started) {
                    progress.report(Progress {
                        stage: "marking",
                        done: survey.mended.len() as u64,
                        total: slots.len() as u64,
                    })?;
                    survey.mended.extend(mended(&mut *game, trace, slot).ok().map(|lanes| (slot, lanes)));
                }
                Ok(survey)
            }));
        }
    }

    pub(super) fn edited(&mut self, old: &Trace, trace: &Trace, columns: &[(Slot, usize)]) {
        if old.ticks() != trace.ticks() {
            return *self = Self::default();
        }
        let touched = |slot: Slot| columns.iter().any(|column| column.0 == slot);
        self.tracks.retain(|track, _| !columns.contains(&(track.slot, track.lane(trace).field)));
        self.mended.retain(|&slot, _| !touched(slot));
        self.marks.retain(|marks, _| matches!(marks, Marks::Present(_) | Marks::Control(..)));
        self.survey = None;
        self.surveyed = false;
    }

    /// The slots that have lanes: each player's, and the server's if it has an input of its own.
    pub fn slots(trace: &Trace) -> impl Iterator<Item = Slot> {
        let mut slots = trace.slots();
        slots.server &= trace.header.host.is_none();
        slots.iter()
    }

    /// Whether this frame left something out, to be made by the next.
    pub fn is_behind(&self) -> bool {
        self.spent > ALLOWANCE
    }

    pub(super) fn is_settled(&self) -> bool {
        self.surveyed && self.survey.is_none() && !self.is_behind()
    }

    pub fn track(&mut self, trace: &Trace, track: Track) -> Option<&Summary> {
        let make =
            || Summary::new(Signal::of(trace, track), trace.body.ticks.start.0..trace.body.ticks.end.0);
        made(&mut self.tracks, track, &mut self.spent, make)
    }

    pub fn marks(&mut self, trace: &Trace, marks: Marks) -> Option<&Series> {
        let make = || match marks {
            Marks::Activity => Series::activity(trace),
            Marks::Rollbacks => Series::rollbacks(trace),
            Marks::Findings => Series::of_ticks(trace, self.findings.iter().map(|finding| finding.tick)),
            Marks::Present(player) => Series::present(trace, player),
            Marks::Commands(player) => Series::commands(trace, player),
            Marks::Late(player) => Series::late(trace, player),
            Marks::Guessed(player) => Series::guessed(trace, player),
            Marks::Edited(slot) => Series::edited(trace, slot),
            Marks::Control(player, control) => Series::control(trace, player, control),
        };
        made(&mut self.marks, marks, &mut self.spent, make).filter(|series| !series.is_empty())
    }

    /// The controls that a player has events of.
    pub fn controls(&mut self, trace: &Trace, player: PlayerId) -> ControlSet {
        let make = || trace.body.events[player.index()].iter().map(|latched| latched.event.control).collect();
        *self.controls.entry(player).or_insert_with(make)
    }

    /// Where repair, bounds or `Sanitize` changed a track.
    pub fn mended(&self, track: Track) -> Option<&Series> {
        self.mended.get(&track.slot)?.get(track.lane).filter(|series| !series.is_empty())
    }

    /// The findings, in tick order.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

fn made<'a, K: Hash + Eq + Copy, V>(
    cache: &'a mut HashMap<K, V>,
    key: K,
    spent: &mut Duration,
    make: impl FnOnce() -> V,
) -> Option<&'a V> {
    if *spent <= ALLOWANCE && !cache.contains_key(&key) {
        let start = Instant::now();
        cache.insert(key, make());
        *spent += start.elapsed();
    }
    cache.get(&key)
}
