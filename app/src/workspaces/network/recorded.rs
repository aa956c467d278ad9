//! The open trace, played over the link on workers.
//!
//! Every figure comes from the inputs alone, which is quick. The peers' copies of the game run
//! afterwards, to see that they agree.

use std::sync::Arc;

use egui::Vec2;
use netinput_analysis::edit::{Edit, Editor, Track};
use netinput_analysis::netcode::{Outcome, PeerView, Settings, simulate_watched};
use netinput_analysis::seek::Seeker;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, PlayerSet, Tick};
use netinput_runner::game::SharedGame;

use super::finding_list::FindingList;
use super::setup::Setup;
use crate::model::{Document, Job, JobStatus, Model, Revision, viewer};

/// Bytes of saved states for seeking.
const SEEK_BUDGET: usize = 64 << 20;

#[derive(Default)]
pub struct TraceRun {
    pub save_wanted: bool,
    asked: Option<(Revision, Setup, PlayerId)>,
    job: Option<Job<Simulated>>,
    done: Option<Simulated>,
    failure: Option<String>,
    /// The seeker goes to the worker and comes back with each picture.
    seeker: Option<Seeker>,
    drawing: Option<Job<(Seeker, PeerView)>>,
    drawn: Option<(Tick, Vec2)>,
    peer_view: Option<PeerView>,
    picture_failure: Option<String>,
}

struct Simulated {
    outcome: Outcome,
    /// The confirmed match, with the history of the peer that is on show.
    trace: Arc<Trace>,
    findings: FindingList,
    with_game: bool,
}

impl TraceRun {
    pub fn outcome(&self) -> Option<&Outcome> {
        self.done.as_ref().map(|done| &done.outcome)
    }

    pub fn results(&self) -> Option<(&Outcome, &FindingList, Option<&PeerView>)> {
        self.done.as_ref().map(|done| (&done.outcome, &done.findings, self.peer_view.as_ref()))
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    pub fn picture_failure(&self) -> Option<&str> {
        self.picture_failure.as_deref()
    }

    /// The simulated match, if the user wants it saved and it has every checksum that it can have.
    pub fn take_trace_to_save(&mut self, setup: &Setup) -> Option<Arc<Trace>> {
        let finished = self.job.is_none() && self.asked.as_ref().is_some_and(|asked| asked.1 == *setup);
        let wanted = finished && std::mem::take(&mut self.save_wanted);
        self.done.as_ref().filter(|_| wanted).map(|done| Arc::clone(&done.trace))
    }

    /// Stops work that nobody is looking at. It starts again with the next update.
    pub fn rest(&mut self) {
        if self.job.take().is_some() {
            self.asked = None;
        }
    }

    pub fn update(&mut self, model: &mut Model, setup: &Setup, peer: PlayerId, size: Vec2) {
        let Some(document) = &model.document else { return };
        let start = |label, game: Option<SharedGame>| {
            let trace = Arc::clone(document.trace());
            let setup = setup.clone();
            model.jobs.spawn(label, move |progress| simulate(trace, game, &setup, peer, progress))
        };
        let asked = Some((document.revision(), setup.clone(), peer));
        if self.asked != asked {
            self.asked = asked;
            self.job = Some(start("Simulating the link", None));
        }
        match Job::take_result(&mut self.job) {
            Some(Ok(done)) => {
                let game = document.game().ok().filter(|_| !done.with_game);
                self.job = game.map(|game| start("Comparing the peers' matches", Some(game.clone())));
                self.done = Some(done);
                self.failure = None;
                self.drawn = None;
            }
            Some(Err(failure)) => {
                let advice = "Change a setting to try again.";
                self.done = None;
                self.failure = Some(format!("The simulation stopped: {failure:#}. {advice}"));
            }
            None => {}
        }
        self.draw(model, document, peer, size);
    }

    fn draw(&mut self, model: &Model, document: &Document, peer: PlayerId, size: Vec2) {
        match Job::take_result(&mut self.drawing) {
            Some(Ok((seeker, peer_view))) => {
                self.seeker = Some(seeker);
                self.peer_view = Some(peer_view);
                self.picture_failure = None;
            }
            Some(Err(failure)) => {
                self.peer_view = None;
                self.picture_failure = Some(format!("{failure:#}"));
            }
            None => {}
        }
        let (Some(done), None, Ok(game)) = (&self.done, &self.drawing, document.game()) else { return };
        let tick = document.cursor();
        if self.drawn.replace((tick, size)) == Some((tick, size)) {
            return;
        }
        let game = game.clone();
        let trace = Arc::clone(&done.trace);
        let seeker = self.seeker.take();
        self.drawing = Some(model.jobs.spawn("Finding the tick", move |progress| {
            let mut seeker =
                match seeker.filter(|it| Arc::ptr_eq(it.source(), &game) && same_match(it.trace(), &trace)) {
                    Some(seeker) => seeker,
                    None => Seeker::new(game, Arc::clone(&trace), SEEK_BUDGET)?,
                };
            seeker.replace_trace(trace, Tick(u64::MAX));
            while !seeker.approach(tick + 1, 1024)? {
                progress.check()?;
            }
            let peer_view = PeerView::of(&mut seeker, tick, &viewer(Some(peer), Default::default(), size))?;
            Ok((seeker, peer_view))
        }));
    }
}

/// Whether states saved from one trace are good for the other, as they are across links in `rollback`.
fn same_match(a: &Arc<Trace>, b: &Arc<Trace>) -> bool {
    let ours = &a.body;
    let theirs = &b.body;
    Arc::ptr_eq(a, b)
        || (&ours.ticks, &ours.inputs, &ours.presence, &ours.commands)
            == (&theirs.ticks, &theirs.inputs, &theirs.presence, &theirs.commands)
}

fn simulate(
    trace: Arc<Trace>,
    game: Option<SharedGame>,
    setup: &Setup,
    peer: PlayerId,
    progress: &JobStatus,
) -> anyhow::Result<Simulated> {
    let settings =
        Settings { keep: PlayerSet::from_iter([peer]), ..setup.settings_for(trace.players(), trace.ticks()) };
    let mut editor = Editor::new(trace);
    for forged in &setup.forged {
        let lanes = editor.trace().header.input.lanes();
        let lane = lanes.iter().position(|lane| lane.field == forged.field).unwrap_or_default();
        let track = Track { slot: forged.player.into(), lane };
        editor.apply(&Edit::Paint { track, ticks: forged.ticks.clone(), word: forged.word });
    }
    let outcome = simulate_watched(editor.trace(), game.as_deref(), &settings, progress)?;
    let trace = outcome.trace_of(peer).unwrap_or_else(|| outcome.confirmed.clone());
    Ok(Simulated {
        findings: FindingList::new(&outcome, &trace),
        trace: trace.into(),
        outcome,
        with_game: game.is_some(),
    })
}
