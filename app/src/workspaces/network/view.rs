//! The Network tab's state.

use egui::{Ui, Vec2};
use netinput_analysis::netcode::Outcome;
use netinput_formats::text::counted;
use netinput_formats::{PlayerId, PlayerIds, PlayerSet, Tick};

use super::live::LiveRun;
use super::recorded::TraceRun;
use super::setup::Setup;
use super::transport::Transport;
use super::tuner::Tuner;
use super::{findings, hostile, links};
use crate::model::{Model, Revision};
use crate::widgets::empty;

/// The match whose inputs go over the link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MatchSource {
    Live(Revision),
    Trace(Revision),
}

/// The Network tab.
#[derive(Default)]
pub struct NetworkView {
    /// Whether the user chose the live match though a trace is open.
    pub(super) prefers_live: bool,
    pub(super) source: Option<MatchSource>,
    pub(super) document: Option<Revision>,
    pub(super) setup: Setup,
    pub(super) live: LiveRun,
    pub(super) recorded: TraceRun,
    /// The machine whose match is drawn, if the user has chosen one.
    pub(super) peer: Option<PlayerId>,
    pub(super) picture_size: Vec2,
    pub(super) transport: Transport,
    pub(super) links: links::Form,
    pub(super) findings: findings::Filter,
    pub(super) hostile: hostile::Form,
    pub(super) tuner: Tuner,
}

impl NetworkView {
    /// What the simulation that is on show has found so far.
    pub fn outcome(&self) -> Option<&Outcome> {
        if self.is_live() { self.live.outcome() } else { self.recorded.outcome() }
    }

    pub(super) fn is_live(&self) -> bool {
        !matches!(self.source, Some(MatchSource::Trace(_)))
    }

    pub(super) fn players(&self, model: &Model) -> PlayerSet {
        match &model.document {
            Some(document) if !self.is_live() => document.trace().players(),
            _ => model.live.players(),
        }
    }

    pub(super) fn ids(&self, model: &Model) -> PlayerIds {
        let document = model.document.as_ref().filter(|_| !self.is_live());
        document.map(|document| document.trace().header.player_ids.clone()).unwrap_or_default()
    }

    /// The tick on which a forged value or a stretch of link trouble begins.
    pub(super) fn here(&self, model: &Model) -> Tick {
        match &model.document {
            Some(document) if !self.is_live() => document.cursor(),
            _ => model.live.session().map(|session| session.next_tick()).unwrap_or_default(),
        }
    }

    pub(super) fn peer(&self, players: PlayerSet) -> PlayerId {
        let settings = &self.setup.settings;
        self.peer.filter(|&peer| settings.peers(players).contains(peer)).unwrap_or(settings.witness(players))
    }

    pub(super) fn nothing_yet(&self, ui: &mut Ui) {
        let failure = if self.is_live() { self.live.failure() } else { self.recorded.failure() };
        match failure {
            Some(failure) => empty(ui, "Nothing to simulate", failure, |_| {}),
            None if self.is_live() => {
                empty(ui, "No ticks yet", "Play the live match, or open a trace.", |_| {})
            }
            None => {
                let so_far = self.tuner.figures(self.setup.settings.input_delay).map(|figures| {
                    let stalls = counted(figures.stalls, "stalled tick");
                    format!(
                        "{stalls} and {}. The rest is on its way.",
                        counted(figures.rollbacks, "rollback")
                    )
                });
                let advice = so_far.as_deref().unwrap_or("The trace's inputs are crossing the link.");
                empty(ui, "Simulating", advice, |_| {});
            }
        }
    }
}
