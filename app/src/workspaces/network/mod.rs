//! The Network workspace: what a link does to the live match, or to the open trace.

mod bandwidth;
mod findings;
mod hostile;
mod links;
mod live;
mod picture;
mod plots;
mod recorded;
mod setup;
mod strip;
mod toolbar;

use std::ops::Range;

use egui::{Ui, Vec2};
use live::LiveRun;
use netinput_analysis::findings::Finding;
use netinput_analysis::netcode::{Outcome, PeerView};
use netinput_formats::{PlayerId, PlayerIds, PlayerSet, Tick};
use recorded::TraceRun;
use setup::Setup;

use super::{Cx, Layout, Shortcut, Workspace};
use crate::model::{Model, Revision, Tab};
use crate::widgets::empty;

const LINK: &str = "Link";
const MATCH: &str = "Match";
const FINDINGS: &str = "Findings";
const BANDWIDTH: &str = "Bandwidth";
const HOSTILE: &str = "Hostile values";
const STRIP: &str = "Sent and used";
const PLOTS: &str = "Plots";

/// Whose inputs go over the link.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MatchSource {
    Live(Revision),
    Trace(Revision),
}

/// The Network tab.
#[derive(Default)]
pub struct NetworkView {
    /// Whether the user chose the live match though a trace is open.
    prefers_live: bool,
    source: Option<MatchSource>,
    document: Option<Revision>,
    setup: Setup,
    live: LiveRun,
    recorded: TraceRun,
    /// The machine whose match is drawn, if the user has chosen one.
    peer: Option<PlayerId>,
    picture_size: Vec2,
    transport: toolbar::Transport,
    links: links::Form,
    findings: findings::Filter,
    hostile: hostile::Form,
}

/// A simulation's results, as the panels draw them.
struct Shown<'a> {
    outcome: &'a Outcome,
    findings: &'a [Finding],
    peer_view: Option<&'a PeerView>,
    /// The ticks that the strip and the plots span.
    ticks: Range<Tick>,
    /// The trace's cursor. The live match has none.
    cursor: Option<Tick>,
}

impl NetworkView {
    /// What the simulation that is on show has found so far.
    pub fn outcome(&self) -> Option<&Outcome> {
        if self.is_live() { self.live.outcome() } else { self.recorded.outcome() }
    }

    fn is_live(&self) -> bool {
        !matches!(self.source, Some(MatchSource::Trace(_)))
    }

    fn players(&self, model: &Model) -> PlayerSet {
        match &model.document {
            Some(document) if !self.is_live() => document.trace().players(),
            _ => model.live.players(),
        }
    }

    fn ids(&self, model: &Model) -> PlayerIds {
        let document = model.document.as_ref().filter(|_| !self.is_live());
        document.map(|document| document.trace().header.player_ids.clone()).unwrap_or_default()
    }

    /// Where something that is done by hand begins.
    fn here(&self, model: &Model) -> Tick {
        match &model.document {
            Some(document) if !self.is_live() => document.cursor(),
            _ => model.live.session().map(|session| session.next_tick()).unwrap_or_default(),
        }
    }

    fn peer(&self, players: PlayerSet) -> PlayerId {
        let settings = &self.setup.settings;
        self.peer.filter(|&peer| settings.peers(players).contains(peer)).unwrap_or(settings.witness(players))
    }

    fn nothing_yet(&self, ui: &mut Ui) {
        let failure = if self.is_live() { self.live.failure() } else { self.recorded.failure() };
        match failure {
            Some(failure) => empty(ui, "Nothing to simulate", failure, |_| {}),
            None if self.is_live() => {
                empty(ui, "No ticks yet", "Play the live match, or open a trace.", |_| {})
            }
            None => empty(ui, "Simulating", "The trace's inputs are crossing the link.", |_| {}),
        }
    }
}

impl Workspace for NetworkView {
    fn tab(&self) -> Tab {
        Tab::Network
    }

    fn layout(&self) -> Layout {
        let top =
            vec![(0.46, Layout::Panels(&[MATCH])), (0.54, Layout::Panels(&[FINDINGS, BANDWIDTH, HOSTILE]))];
        let results = vec![
            (0.39, Layout::Row(top)),
            (0.395, Layout::Panels(&[STRIP])),
            (0.215, Layout::Panels(&[PLOTS])),
        ];
        Layout::Row(vec![(0.22, Layout::Panels(&[LINK])), (0.78, Layout::Column(results))])
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        toolbar::show(self, ui, cx);
    }

    fn panel(&mut self, title: &str, ui: &mut Ui, cx: &mut Cx<'_>) {
        let (players, here, is_live) = (self.players(cx.model), self.here(cx.model), self.is_live());
        let peer = self.peer(players);
        if title == LINK {
            let ids = self.ids(cx.model);
            return self.links.show(ui, cx, &mut self.setup.settings, &ids, players, here);
        }
        let results = if is_live { self.live.results() } else { self.recorded.results() };
        let Some((outcome, findings, peer_view)) = results else { return self.nothing_yet(ui) };
        let cursor = (!is_live).then_some(here);
        let ticks = self.transport.visible(outcome.confirmed.ticks(), cursor);
        let shown = Shown { outcome, findings, peer_view, ticks, cursor };
        match title {
            MATCH => {
                let failure = self.recorded.picture_failure().filter(|_| !is_live);
                let (size, picked) = picture::show(ui, cx, &shown, peer, failure);
                (self.picture_size, self.peer) = (size, picked.or(self.peer));
            }
            FINDINGS => self.findings.show(ui, cx, &shown),
            BANDWIDTH => bandwidth::show(ui, outcome),
            HOSTILE => self.hostile.show(ui, cx, &shown, &mut self.setup.forged, here),
            STRIP => strip::show(ui, cx, &shown),
            _ => plots::show(ui, cx, &shown),
        }
    }

    fn update(&mut self, model: &mut Model) {
        let document = model.document.as_ref().map(|document| document.id());
        self.prefers_live &= std::mem::replace(&mut self.document, document) == document;
        let source = document
            .filter(|_| !self.prefers_live)
            .map_or(MatchSource::Live(model.live.id()), MatchSource::Trace);
        if self.source.replace(source) != Some(source) {
            self.setup.forget_ticks();
            (self.live, self.recorded, self.hostile) = Default::default();
        }
        if model.tab != Tab::Network {
            self.transport.pause();
            return self.recorded.rest();
        }
        let players = self.players(model);
        if !players.contains(model.player) {
            model.player = players.iter().next().unwrap_or_default();
        }
        let peer = self.peer(players);
        if self.is_live() {
            self.live.update(model, &self.setup, peer, self.picture_size);
        } else {
            self.transport.update(model);
            self.recorded.update(model, &self.setup, peer, self.picture_size);
        }
    }

    fn shows_live(&self, _: &Model) -> bool {
        self.is_live()
    }

    fn shortcuts(&self) -> &'static [Shortcut] {
        toolbar::SHORTCUTS
    }
}
