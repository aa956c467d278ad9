//! Following the trace that the open one is compared with, and picking a rollback of either.

use std::collections::HashMap;
use std::sync::Arc;

use netinput_analysis::rollback::Rollback;
use netinput_analysis::seek::Seeker;
use netinput_formats::Tick;
use netinput_formats::trace::Trace;

use super::{Heading, OtherPeer, PickedRollback, Session, Summaries};
use crate::model::{Document, Job, Model, Tab};

/// Bytes of saved states for getting to a rollback.
const SEEK_BUDGET: usize = 64 << 20;

impl Session {
    /// The open trace for peer 0, and the one that it is compared with for peer 1.
    pub fn peer_trace(&self, peer: usize) -> Option<&Arc<Trace>> {
        if peer == 0 {
            Some(self.trace())
        } else {
            self.other_peer.as_ref().map(|other| other.document.trace())
        }
    }

    /// Drops what was worked out from the open trace's old inputs, or in its old game.
    pub(super) fn forget_comparisons(&mut self) {
        self.rollback = None;
        self.other_peer.iter_mut().for_each(|other| other.differing.clear());
    }

    pub(super) fn follow_peers(&mut self, model: &mut Model) {
        let shown = self.other_peer.as_ref().map(|other| other.document.id());
        if model.tab == Tab::Timeline && shown != model.compared.as_ref().map(Document::id) {
            self.rollback = None;
            self.other_peer = model.compared.clone().map(|document| OtherPeer {
                document,
                summaries: Summaries::default(),
                differing: HashMap::new(),
            });
            model.show_panel(
                Tab::Timeline,
                if self.other_peer.is_some() { "Both peers" } else { "Piano roll" },
            );
        }
        self.other_peer.iter_mut().for_each(|other| other.summaries.begin_frame());
        let Some(picked) = &mut self.rollback else { return };
        match Job::take_result(&mut picked.job) {
            Some(Ok((seeker, changes))) => {
                picked.seeker = Some(seeker);
                picked.changes = Some(Ok(changes));
            }
            Some(Err(failure)) => {
                picked.changes = Some(Err(format!("The game did not get there: {failure:#}.")))
            }
            None => {}
        }
    }

    /// Shows the next rollback of the peer whose rollback is on show, or else of the open trace's.
    pub(super) fn go_to_rollback(&mut self, cursor: Tick, heading: Heading, model: &mut Model) {
        let peer = self.rollback.as_ref().map_or(0, |picked| picked.peer);
        // Several rollbacks can end on one tick.
        let shown =
            self.rollback.as_ref().map(|picked| picked.rollback).filter(|it| it.last_tick() == cursor);
        let side =
            |it: &Rollback| shown.map_or(it.last_tick().cmp(&cursor), |shown| it.index.cmp(&shown.index));
        let mut all = self.peer_trace(peer).into_iter().flat_map(|trace| Rollback::all(trace));
        let (found, word) = match heading {
            Heading::Forward => (all.find(|it| side(it).is_gt()), "after"),
            Heading::Back => (all.by_ref().filter(|it| side(it).is_lt()).last(), "before"),
        };
        drop(all);
        match found {
            Some(rollback) => self.show_rollback(peer, rollback, model),
            None => model.messages.info(format!("There is no rollback {word} the cursor.")),
        }
    }

    pub(super) fn show_rollback(&mut self, peer: usize, rollback: Rollback, model: &mut Model) {
        let Some(trace) = self.peer_trace(peer).cloned() else { return };
        let guesses = rollback.wrong_guesses(&trace);
        let seeker = self.rollback.take().filter(|last| last.peer == peer).and_then(|last| last.seeker);
        let job = self.replay.game().ok().cloned().map(|game| {
            model.jobs.spawn("Running the rollback again", move |status| {
                let mut seeker = seeker.map_or_else(|| Seeker::new(game, trace, SEEK_BUDGET), Ok)?;
                while !seeker.approach(rollback.ticks().start, 1024)? {
                    status.check()?;
                }
                let changes = rollback.changes(&mut seeker)?;
                Ok((seeker, changes))
            })
        });
        let changes = job.is_none().then(|| Err("Attach the game to see what changed in the state.".into()));
        self.rollback = Some(PickedRollback { peer, rollback, guesses, changes, seeker: None, job });
        model.seek(rollback.last_tick());
        model.show_panel(Tab::Timeline, "Rollback");
    }
}
